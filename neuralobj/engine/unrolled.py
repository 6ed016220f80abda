"""A rule, or the forward pass, as straight-line Python for one shape of net.

The kernel is run once on numbers that record what is done to them. The result does the same
operations in the same order, with no loops or lists, and each weight in a variable of its own.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from neuralobj import kernel, options
from neuralobj.engine.recording import Recorded, Tape
from neuralobj.kernel import Matrix, Rule, Vector
from neuralobj.scheme.numbers import exp

Shapes = tuple[tuple[int, int], ...]

KEPT = 16  # unrolled functions

# `function` changes the weights in `make`'s variables, and the lambda reads them back.
SOURCE = """
def make(weights, exp):
    {weights} = weights
    def function({parameters}):
        nonlocal {names}
        {body}
    return function, lambda: {weights}
"""


def rule_for(
    rule: Rule, weights: list[Matrix], n_in: int, n_out: int, rate: float
) -> tuple[Rule, Callable[[], list[Matrix]]]:
    """A rule that keeps its own copy of the weights, and a function that gives them."""
    make = _unroll_rule(rule, _shapes(weights), n_in, n_out, rate == 1)
    return make(weights, math.exp)  # type: ignore[no-any-return]


def forward_for(weights: list[Matrix], bias: tuple[float, ...]) -> Callable[[Vector], Vector]:
    """kernel.forward, for these weights."""
    return _unroll_forward(_shapes(weights), bias)(weights, math.exp)[0]  # type: ignore[no-any-return]


def _shapes(weights: list[Matrix]) -> Shapes:
    return tuple((len(w), len(w[0])) for w in weights)


@lru_cache(KEPT)
def _unroll_rule(rule: Rule, shapes: Shapes, n_in: int, n_out: int, rate_is_1: bool) -> Any:
    tape = Tape()
    weights = [[tape.variables(columns) for _ in range(rows)] for rows, columns in shapes]
    i, c, layers = tape.variables(n_in), tape.variables(n_out), list(map(kernel.new_layer, weights))
    rate: Any = 1.0 if rate_is_1 else Recorded(tape, "rate")
    rule(layers, i, c, rate)
    changes = zip(_flat(weights), _flat([layer[0] for layer in layers]))
    body = [f"{_listed(i)} = i", f"{_listed(c)} = c", *tape.statements(changes)]
    return _define(tape, weights, "layers, i, c, rate", body)


@lru_cache(KEPT)
def _unroll_forward(shapes: Shapes, bias: tuple[float, ...]) -> Any:
    tape = Tape()
    weights = [[tape.variables(columns) for _ in range(rows)] for rows, columns in shapes]
    i, o = tape.variables(shapes[0][1]), tape.variables(shapes[-1][0])
    steps = tape.statements(zip(o, options.forward(weights, i, bias)))
    return _define(tape, weights, "i", [f"{_listed(i)} = i", *steps, f"return {_listed(o)}"])


def _flat(weights: Sequence[Matrix]) -> list[Any]:
    return list(chain(*chain(*weights)))


def _listed(numbers: Any) -> str:
    """The source of a list of variables, nested as they are."""
    if isinstance(numbers, Recorded):
        return numbers.form
    return f"[{', '.join(map(_listed, numbers))}]"


def _define(tape: Tape, weights: list[Matrix], parameters: str, body: list[str]) -> Any:
    source = SOURCE.format(
        weights=_listed(weights),
        parameters=parameters,
        names=", ".join(weight.form for weight in _flat(weights)),
        body="\n        ".join(body),
    )
    names: dict[str, Any] = {"careful_exp": exp, **tape.constants}
    exec(source, names)
    return names["make"]
