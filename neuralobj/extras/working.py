"""The working of a trace: each number's formula, and the numbers that went into it.

No formula is written here. They are read off a record of the net's own rule.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from neuralobj.engine import Recorded, operations
from neuralobj.kernel import Matrix, Vector, Weights
from neuralobj.net import Net
from neuralobj.scheme.printer import format_number

SYMBOLS = {
    "hidden sums": "hsum",
    "hidden outputs": "h",
    "output sums": "osum",
    "outputs": "o",
    "output deltas": "odelta",
    "hidden deltas": "hdelta",
    "new W": "new w",
    "new V": "new v",
}
SYMBOL = re.compile("<(.*?)>")  # in a formula
PLAIN, PRODUCT, SUM = range(3)  # how loosely a formula holds together


class Formulas:
    """Those of `update`, a function like a rule that gives all the numbers of a trace."""

    def __init__(self, net: Net, update: Callable[..., dict[str, Matrix]]) -> None:
        self._net = net
        named = self._inputs(net.matrices, net.weights[0][0], [0.0] * len(net.weights[-1]))
        *matrices, [i], [c] = (
            [[Recorded(f"<{symbol}>") for symbol, _ in row] for row in rows] for rows in named
        )
        quantities = update(matrices, i, c, Recorded("<rate>"))
        symbols: dict[Any, str] = {
            number: symbol for name in quantities for symbol, number in self._of(name, quantities)
        }
        self._formulas = _written(symbols)

    def filled(
        self, matrices: Weights, i: Vector, c: Vector, rate: float, numbers: dict[str, Matrix]
    ) -> dict[str, list[str]]:
        """For each quantity of one update, two lines for each of its numbers."""
        values = {"rate": rate}
        for rows in self._inputs(matrices, i, c):
            values.update(pair for row in rows for pair in row)
        for name in numbers:
            values.update(self._of(name, numbers))

        def worked(symbol: str, result: float) -> Iterator[str]:
            formula = self._formulas[symbol]
            with_numbers = SYMBOL.sub(lambda found: _as_factor(values[found[1]]), formula)
            yield f"    {symbol} = " + SYMBOL.sub(r"\1", formula)
            yield f"    {' ' * len(symbol)} = {with_numbers} = {format_number(result)}"

        return {
            name: [line for pair in self._of(name, numbers) for line in worked(*pair)]
            for name in numbers
        }

    def _inputs(self, matrices: Weights, i: Vector, c: Vector) -> list[list[list[tuple[str, Any]]]]:
        """What an update starts from, with each number's symbol."""
        letters = ["w"] if len(matrices) == 1 else ["v", "w", "vchange", "wchange"]
        named = [self._matrix(letter, w) for letter, w in zip(letters, matrices)]
        return [
            *named,
            [_numbered("i", i, self._net.settings["n_in"])],
            [_numbered("c", c, len(c))],
        ]

    def _of(self, name: str, numbers: dict[str, Matrix]) -> list[tuple[str, Any]]:
        symbol, rows = SYMBOLS[name], numbers[name]
        if name.startswith("new"):
            return [pair for row in self._matrix(symbol, rows) for pair in row]
        return _numbered(symbol, rows[0], len(rows[0]))

    def _matrix(self, symbol: str, rows: Matrix) -> list[list[tuple[str, Any]]]:
        settings = self._net.settings
        is_v = symbol in ("v", "new v", "vchange")
        last: int = settings["n_in"] if is_v else settings.get("n_hidden") or settings["n_in"]
        return [_numbered(f"{symbol}[{j}]", row, last) for j, row in enumerate(rows, 1)]


def _numbered(symbol: str, vector: Vector, last: int) -> list[tuple[str, Any]]:
    """Up to `last`, so that they count from 1 and a bias is number 0."""
    return [(f"{symbol}[{k}]", x) for k, x in enumerate(vector, last + 1 - len(vector))]


def _written(symbols: dict[Any, str]) -> dict[str, str]:
    """Each symbol's formula, in which any earlier symbol's formula is replaced by that symbol."""
    texts: dict[Recorded, tuple[str, int]] = {}
    known: dict[str, str] = {}  # symbols, by formula

    def operand(number: Any, loosest: int) -> str:
        if not isinstance(number, Recorded):
            return _as_factor(number)
        text, looseness = texts.get(number, (number.operation, PLAIN))
        return text if looseness <= loosest else f"({text})"

    for step in operations(symbols):
        first, last, sign = step.operands[0], step.operands[-1], step.operation
        if sign == "exp":
            text, looseness = f"exp({operand(first, SUM)})", PLAIN
        elif sign == "negate":
            text, looseness = f"-{operand(first, PLAIN)}", PRODUCT
        elif sign in "+-":
            text, looseness = f"{operand(first, SUM)} {sign} {operand(last, PRODUCT)}", SUM
        else:
            text, looseness = f"{operand(first, PLAIN)} {sign} {operand(last, PLAIN)}", PRODUCT
        if step in symbols:
            known[text] = symbols[step]
        texts[step] = (f"<{known[text]}>", PLAIN) if text in known else (text, looseness)
    return {symbol: text for text, symbol in known.items()}


def _as_factor(number: Any) -> str:
    text = format_number(number)
    return f"({text})" if text[0] in "+-" or "/" in text else text
