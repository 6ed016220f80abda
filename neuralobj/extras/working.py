"""The working of a trace: each number's formula, and the numbers that went into it.

No formula is written here. They are read off a record of the net's own rule.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from neuralobj.engine import Recorded, operations
from neuralobj.kernel import Matrix, Vector, Weights
from neuralobj.net import Net
from neuralobj.options import inner_bias
from neuralobj.scheme.printer import format_number

Start = tuple[Weights, Vector, Vector, float]  # a rule's arguments
Quantities = dict[str, Matrix]  # an update's numbers, by their names in the trace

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
    """Those of `update`, which takes a rule's arguments and gives a trace's numbers first."""

    def __init__(self, net: Net, update: Callable[..., tuple[Quantities, Weights]]) -> None:
        def variables(like: Vector | Matrix) -> list[Any]:
            return [Recorded("variable") for _ in like]

        matrices = [list(map(variables, w)) for w in net.matrices]
        i, c = variables(net.weights[0][0]), variables(net.weights[-1])
        start: Any = matrices, i, c, Recorded("variable")
        self._net = net
        named = self._named(start, update(*start)[0]).values()
        self._formulas = _written({x: symbol for its in named for symbol, x in its.items()})

    def filled(self, start: Start, numbers: Quantities) -> dict[str, list[str]]:
        """For each quantity of one update, two lines for each of its numbers."""
        named = self._named(start, numbers)
        values = {symbol: x for its in named.values() for symbol, x in its.items()}

        def worked(symbol: str) -> Iterator[str]:
            formula = self._formulas[symbol]
            with_numbers = SYMBOL.sub(lambda found: _as_factor(values[found[1]]), formula)
            yield f"    {symbol} = " + SYMBOL.sub(r"\1", formula)
            yield f"    {' ' * len(symbol)} = {with_numbers} = {format_number(values[symbol])}"

        return {name: [line for x in named[name] for line in worked(x)] for name in numbers}

    def _named(self, start: Start, numbers: Quantities) -> dict[str, dict[str, Any]]:
        """Each quantity's numbers, by symbol. They count from 1, and a bias is number 0."""
        matrices, i, c, rate = start
        letters = ["w"] if len(matrices) == 1 else ["v", "w", "vchange", "wchange"]
        biases = {"i": self._net.bias, "v": self._net.bias, "w": inner_bias(self._net)}
        named = {"rate": {"rate": rate}}
        for name, rows in {"i": [i], "c": [c], **dict(zip(letters, matrices)), **numbers}.items():
            symbol = SYMBOLS.get(name, name)
            letter = symbol.removeprefix("new ").removesuffix("change")
            named[name] = {
                f"{symbol}[{j}][{k}]" if letter in ("v", "w") else f"{symbol}[{k}]": x
                for j, row in enumerate(rows, 1)
                for k, x in enumerate(row, 0 if biases.get(letter) else 1)
            }
        return named


def _written(symbols: dict[Any, str]) -> dict[str, str]:
    """Each symbol's formula, in which any earlier symbol's formula is replaced by that symbol."""
    texts: dict[Recorded, tuple[str, int]] = {}
    known: dict[str, str] = {}  # symbols, by formula

    def operand(number: Any, loosest: int) -> str:
        if not isinstance(number, Recorded):
            return _as_factor(number)
        text, looseness = texts.get(number) or (f"<{symbols[number]}>", PLAIN)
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
