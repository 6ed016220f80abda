"""How a layer lies in memory: packed from lists by NumPy, and seen through views by numba.

The units stand in a line, each with one number for each net: of one net, or of several. The line
is cut into panels of PANEL numbers, the last padded with zeros. An array holds three such lines
(sums, outputs, deltas), then each panel's weights, input by input. Its shape is
(panels, 3 + inputs, PANEL), which gives the sizes but is not the order of its contents.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from neuralobj.engine.compiled.views import PANEL, View, view
from neuralobj.kernel import Matrix

OPTIONS = {"error_model": "numpy", "forceinline": True}  # "numpy": no test before each division

MATRIX = View(View(types.float64))


def zeros(size: int) -> Any:
    """An array that starts on a cache line, so that no wide number straddles two."""
    room = np.zeros(size + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + size]


def _weights(array: Any) -> Any:
    """The weights in an array, indexed by panel, place in the panel, and input."""
    panels = len(array)
    return array.ravel()[3 * panels * PANEL :].reshape(panels, -1, PANEL).transpose(0, 2, 1)


def pack(matrices: Sequence[Matrix], lanes: int = 1) -> Any:
    units, inputs = len(matrices[0]), len(matrices[0][0])
    panels = -(-units * lanes // PANEL)
    line = np.zeros((panels * PANEL, inputs))
    for lane, w in enumerate(matrices):
        line[lane : units * lanes : lanes] = w
    array = zeros(panels * (3 + inputs) * PANEL).reshape(panels, 3 + inputs, PANEL)
    _weights(array)[:] = line.reshape(panels, PANEL, inputs)
    return array


def unpack(array: Any, units: int, lane: int, lanes: int) -> Matrix:
    line = _weights(array).reshape(len(array) * PANEL, -1)
    matrix: Matrix = line[lane : units * lanes : lanes].tolist()
    return matrix


@register_jitable(**OPTIONS)
def address(array: Any) -> Any:
    return np.intp(array.ctypes.data)


@intrinsic
def _kinds(_: Any, number: Any) -> Any:
    """The types of a vector and of a matrix of numbers like this one."""
    kinds = types.Tuple([types.TypeRef(View(number)), types.TypeRef(View(View(number)))])
    return kinds(number), lambda context, *_: context.get_constant_undef(kinds)


@register_jitable(**OPTIONS)
def vector(start: int, length: int, like: Any, lanes: int) -> Any:
    return view(_kinds(like)[0], start, length, lanes)


@register_jitable(**OPTIONS)
def layer(array: Any, units: int, like: Any, lanes: int) -> Any:
    """An array as a kernel.Layer, of numbers `like` this one."""
    start, line, inputs = address(array), 8 * PANEL * len(array), array.shape[1] - 3
    return (
        view(_kinds(like)[1], start + 3 * line, units, lanes, inputs, PANEL, PANEL * inputs),
        vector(start, units, like, lanes),
        vector(start + line, units, like, lanes),
        vector(start + 2 * line, units, like, lanes),
    )


def layers_of(arrays: Any, units: Any, like: Any, lanes: int) -> Any:
    """`layer` for each of a tuple of arrays."""
    return tuple(layer(*each, like, lanes) for each in zip(arrays, units))


@overload(layers_of, jit_options=OPTIONS, strict=False)
def _layers_of(arrays: Any, units: Any, like: Any, lanes: Any) -> Any:
    """numba cannot build a tuple in a loop, so this takes one array off at a time."""

    def last(arrays: Any, units: Any, like: Any, lanes: int) -> Any:
        return (layer(arrays[0], units[0], like, lanes),)

    def several(arrays: Any, units: Any, like: Any, lanes: int) -> Any:
        first = (layer(arrays[0], units[0], like, lanes),)
        return first + layers_of(arrays[1:], units[1:], like, lanes)

    return last if len(units) == 1 else several


@register_jitable(**OPTIONS)
def table(start: int, width: int) -> Any:
    """Rows of doubles, one after another, as a matrix."""
    return view(MATRIX, start, 0, width, width, 1, PANEL)


@register_jitable
def copy_lane(source: Any, target: Any, lane: int, lanes: int) -> None:
    for place in range(lane, source.size, lanes):
        target.flat[place] = source.flat[place]
