"""Correct versions of the assignment's functions, to answer the calls that a solution makes."""

from collections.abc import Callable
from typing import Any

from neuralobj import backprop, kernel
from neuralobj.errors import InputError
from neuralobj.grader.marks import Fault, Misshapen
from neuralobj.grader.values import is_number, shape_of, shown
from neuralobj.kernel import Matrix

TINY = 1e-7  # bounds that make every starting weight as good as 0, and every output 0.5

PARAMETERS = {
    "sigmoid": "u",
    "net-error": "output correct-output",
    "forward-propagate": "datum v w",
    "back-propagate": "datum alpha v w",
    "net-build": "data num-hidden-units alpha initial-bounds max-iterations modulo",
    "simple-generalization": "data num-hidden-units alpha initial-bounds max-iterations",
    "k-fold-validation": "data k num-hidden-units alpha initial-bounds max-iterations",
}


def check_datum(datum: Any, callee: str) -> None:
    """That it is an input column and a target column."""
    shapes = list(map(shape_of, datum)) if isinstance(datum, list) else []
    if len(shapes) == 2 and all(shape and shape[1] == 1 for shape in shapes):
        return
    if shown(datum).startswith("(((0.5) (("):
        raise Fault("It converts data that is converted already.")
    raise Fault(
        f"It gives {callee} the datum {shown(datum)}, which is not as convert-data makes it."
    )


def guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with any wrong call of it blamed on the caller."""
    count = len(PARAMETERS[name].split())

    def stand_in(*arguments: Any) -> Any:
        if len(arguments) < count:
            raise Misshapen(f"It calls {name} with other arguments than ({PARAMETERS[name]}).")
        if PARAMETERS[name].startswith("datum"):
            check_datum(arguments[0], name)
        try:
            return function(*arguments[: count + 1 if name == "net-build" else count])
        except InputError as error:
            raise Misshapen(f"It calls {name} with arguments that do not fit: {error}.") from None

    return stand_in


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


CORRECT = {
    "sigmoid": guarded("sigmoid", _sigmoid),
    "net-error": guarded("net-error", backprop.net_error),
    "forward-propagate": guarded("forward-propagate", forward_propagate),
    "back-propagate": guarded("back-propagate", backprop.back_propagate),
}
