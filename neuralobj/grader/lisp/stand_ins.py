"""Asks a solution's function, while correct versions of the others answer its calls to them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from neuralobj import backprop, kernel
from neuralobj.errors import InputError
from neuralobj.grader.marks import Fault, Misshapen
from neuralobj.grader.solution import Solution, StandIns
from neuralobj.grader.values import is_near, is_number, shape_of, shown
from neuralobj.kernel import Matrix

TINY = 1e-7  # bounds that make every starting weight as good as 0, and every output 0.5

SETTINGS = "num-hidden-units alpha initial-bounds max-iterations"  # which a caller passes on
PARAMETERS = {
    "sigmoid": "u",
    "net-error": "output correct-output",
    "forward-propagate": "datum v w",
    "back-propagate": "datum alpha v w",
    "net-build": f"data {SETTINGS} modulo",
    "simple-generalization": f"data {SETTINGS}",
    "k-fold-validation": f"data k {SETTINGS}",
}


class Ask(NamedTuple):
    solution: Solution
    name: str
    failed: list[str]  # the parts before it that did not pass
    is_helped: bool  # whether correct versions stand in for those, and its calls are watched

    def __call__(self, *arguments: Any, watch: StandIns | None = None) -> Any:
        """Its result. The functions in `watch` answer its calls to those names."""
        named = zip(PARAMETERS[self.name].split(), arguments)
        settings = {name: x for name, x in named if name in SETTINGS.split()}
        stand_ins = {n: partial(_answer, n, CORRECT[n], {}) for n in self._replaced()}
        stand_ins |= {n: partial(_answer, n, f, settings) for n, f in (watch or {}).items()}
        return self.solution.call(self.name, arguments, stand_ins if self.is_helped else {})

    def _replaced(self) -> list[str]:
        # Answering for each unit would use up a trainer's time, so answer for whole passes.
        by_passes = "sigmoid" in self.failed and self.name not in CORRECT
        return [n for n in CORRECT if n in self.failed or (by_passes and n == "forward-propagate")]


def _answer(name: str, function: Callable[..., Any], given: dict[str, Any], *arguments: Any) -> Any:
    """The function's result, if the caller calls it rightly, and passes on what it was given."""
    parameters = PARAMETERS[name].split()
    if len(arguments) < len(parameters):
        raise Misshapen(f"It calls {name} with other arguments than ({PARAMETERS[name]}).")
    if name == "net-build" and any(arguments[len(parameters) :][:1]):
        raise Fault("It asks net-build to print all the errors.")
    for parameter, found in zip(parameters, arguments):
        if parameter == "datum":
            check_datum(found, name)
        if parameter in given and not is_near(found, given[parameter]):
            raise Fault(f"Given {given[parameter]} as {parameter}, it gives {name} {shown(found)}.")
    try:
        return function(*arguments[: len(parameters)])
    except InputError as error:
        raise Misshapen(f"It calls {name} with arguments that do not fit: {error}.") from None


def check_datum(datum: Any, callee: str) -> None:
    """That it is an input column and a target column."""
    shapes = list(map(shape_of, datum)) if isinstance(datum, list) else []
    if shown(datum).startswith("(((0.5) (("):
        raise Fault("It converts data that is converted already.")
    if [shape and shape[1] for shape in shapes] != [1, 1]:
        raise Fault(f"It gives {callee} {shown(datum)}, which is no datum from convert-data.")


def _sigmoid(u: Any) -> float:
    if not is_number(u):
        raise InputError(f"{shown(u)} is not a number")
    return kernel.sigmoid(u)


def forward_propagate(datum: Any, v: Matrix, w: Matrix) -> Matrix:
    """It has no use for the targets, so any will do."""
    targets = [[0.5]] * len(w) if isinstance(w, list) else []
    return backprop.forward_propagate([datum[0], targets], v, w)


def error_of(datum: Any, weights: list[Matrix]) -> float:
    return backprop.net_error(forward_propagate(datum, *weights), datum[1])


CORRECT: StandIns = {
    "sigmoid": _sigmoid,
    "net-error": backprop.net_error,
    "forward-propagate": forward_propagate,
    "back-propagate": backprop.back_propagate,
}
