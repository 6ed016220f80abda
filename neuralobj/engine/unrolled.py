"""A rule, or the forward pass, as straight-line Python for one shape of net.

The kernel is run once on numbers that record what is done to them. The result does the same
operations in the same order, with no loops or lists, and each weight in a variable of its own.
"""

import math
from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from neuralobj import kernel, options
from neuralobj.engine.recording import Recorded, Tape
from neuralobj.kernel import Matrix, Rule, Vector
from neuralobj.scheme.numbers import exp

Shapes = tuple[tuple[int, int], ...]

KEPT = 16  # unrolled functions

# A generator keeps its local variables, which are Python's fastest, from one example to the next.
SOURCE = """
def steps(weights, rate, exp):
    {weights} = weights
    given = yield
    while given:
        {body}
    yield {weights}
"""


def rule_for(
    rule: Rule, weights: list[Matrix], n_in: int, n_out: int, rate: float
) -> tuple[Rule, Callable[[], list[Matrix]]]:
    """A rule that keeps its own copy of the weights, and a function that ends it and gives them."""
    send = _start(_unroll_rule(rule, _shapes(weights), n_in, n_out, rate == 1), weights, rate)
    return lambda layers, i, c, rate: send((i, c)), lambda: send(None)


def forward_for(weights: list[Matrix], bias: tuple[float, ...]) -> Callable[[Vector], Vector]:
    """kernel.forward, for these weights."""
    return _start(_unroll_forward(_shapes(weights), bias), weights, 0.0)


def _start(steps: Any, weights: list[Matrix], rate: float) -> Callable[[Any], Any]:
    running: Generator[Any, Any, None] = steps(weights, rate, math.exp)
    next(running)
    return running.send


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
    body = [f"{_listed([i, c])} = given", *tape.statements(changes), "given = yield"]
    return _define(tape, weights, body)


@lru_cache(KEPT)
def _unroll_forward(shapes: Shapes, bias: tuple[float, ...]) -> Any:
    tape = Tape()
    weights = [[tape.variables(columns) for _ in range(rows)] for rows, columns in shapes]
    i, o = tape.variables(shapes[0][1]), tape.variables(shapes[-1][0])
    steps = tape.statements(zip(o, options.forward(weights, i, bias)))
    return _define(tape, weights, [f"{_listed(i)} = given", *steps, f"given = yield {_listed(o)}"])


def _flat(weights: Sequence[Matrix]) -> list[Any]:
    return list(chain(*chain(*weights)))


def _listed(numbers: Any) -> str:
    """The source of a list of variables, nested as they are."""
    if isinstance(numbers, Recorded):
        return numbers.form
    return f"[{', '.join(map(_listed, numbers))}]"


def _define(tape: Tape, weights: list[Matrix], body: list[str]) -> Any:
    source = SOURCE.format(
        weights=_listed(weights),
        body="\n        ".join(body),
    )
    names: dict[str, Any] = {"careful_exp": exp, **tape.constants}
    exec(source, names)
    return names["steps"]
