"""Puts off the first layer's update until its weights are next read.

A large layer's time goes on fetching weights, and in this way each is fetched once an example, not
twice. The kernel is as it was. Its `adjust` is handed a matrix that only notes the inputs, and its
`weigh` a row that runs `adjust` on each weight as that is asked for.
"""

import operator
from typing import Any, NamedTuple

from numba import njit
from numba.extending import overload

from neuralobj import kernel
from neuralobj.engine.compiled.layout import OPTIONS, address, vector, zeros
from neuralobj.engine.compiled.panels import run_by_panels
from neuralobj.engine.compiled.views import moved

_weigh, _adjust = njit(**OPTIONS)(kernel.weigh), njit(**OPTIONS)(kernel.adjust)


class Owing(NamedTuple):
    """Weights, and the other arguments of the `adjust` that they are still owed."""

    w: Any
    x: Any
    delta: Any
    rate: Any


def _is_owing(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is Owing


def no_inputs(count: int, lanes: int) -> Any:
    """Room to note the inputs. Until then they make an update of -0.0, which changes no bit."""
    room = zeros(count * lanes).reshape(1, 1, -1)
    room.fill(-0.0)
    return room


def defer(layers: Any, room: Any, rate: Any) -> Any:
    """The layers, with the first one owing. Only compiled code calls this."""


@overload(defer, jit_options=OPTIONS, strict=False)
def _defer(layers: Any, *_: Any) -> Any:
    def with_first_owing(layers: Any, room: Any, rate: Any) -> Any:
        w, u, o, delta = layers[0]
        x = vector(address(room), w.row_length, rate, u.step)
        return ((Owing(w, x, delta, rate), u, o, delta),) + layers[1:]  # noqa: RUF005

    has_memory = len(layers) > 2  # the options' rules, which adjust in their own way
    return (lambda layers, room, rate: layers) if has_memory else with_first_owing


def settle(w: Any) -> None:
    """Make the update that is owed, if any. Only compiled code calls this."""


@overload(settle, jit_options=OPTIONS, strict=False)
def _settle(w: Any) -> Any:
    return (lambda w: kernel.adjust(w.w, w.x, w.delta, w.rate)) if _is_owing(w) else lambda w: None


@overload(kernel.adjust, jit_options=OPTIONS, strict=False)
def _note_inputs(w: Any, *_: Any) -> Any:
    def note(w: Any, x: Any, *_: Any) -> None:
        for k in range(len(x)):
            w.x[k] = x[k]

    return note if _is_owing(w) else None


@overload(kernel.weigh, jit_options=OPTIONS, strict=False)
def _weigh_owing(w: Any, *_: Any) -> Any:
    def weigh(w: Any, x: Any, u: Any) -> None:
        _weigh_panel(w.w, x, u, w.x, w.delta.address - u.address, w.rate)

    return weigh if _is_owing(w) else None


def _weigh_panel(w: Any, x: Any, u: Any, last_x: Any, to_delta: int, rate: Any) -> None:
    row: Any = Owing(w[0], last_x, moved(u, to_delta)[0], rate)
    _weigh((row,), x, u)


run_by_panels(_weigh_panel, backwards=False)


@overload(operator.getitem, jit_options=OPTIONS, strict=False)
def _updated_weight(row: Any, k: Any) -> Any:
    def get(row: Any, k: int) -> Any:
        weight = moved(row.w, 8 * k * row.w.step)
        _adjust((weight,), (row.x[k],), (row.delta,), row.rate)
        return weight[0]

    return get if _is_owing(row) else None
