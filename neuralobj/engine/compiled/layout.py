"""How a layer lies in memory: packed from lists by NumPy, and seen through views by numba.

The units stand in a line, each with one number for each net: one net, or LANES of them. The line
is cut into panels of PANEL numbers, the last padded with zeros. An array holds three such lines
(sums, outputs, deltas), then each panel's weights, input by input. Its shape is
(panels, 3 + inputs, PANEL), which gives the sizes but is not the order of its contents.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import register_jitable

from neuralobj.engine.compiled.lanes import Lanes
from neuralobj.engine.compiled.views import PANEL, View, view
from neuralobj.engine.kernel import Matrix

LANES = 8
OPTIONS = {"error_model": "numpy", "forceinline": True}  # "numpy": no test before each division

MATRIX = View(View(types.float64))
LANE_VECTOR = View(Lanes(LANES))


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


def _layer_of(vector: View, lanes: int) -> Any:
    matrix = View(vector)

    @register_jitable(**OPTIONS)
    def layer(array: Any, units: int) -> Any:
        """An array as a kernel.Layer."""
        start, line, inputs = address(array), 8 * PANEL * len(array), array.shape[1] - 3
        return (
            view(matrix, start + 3 * line, units, lanes, inputs, PANEL, PANEL * inputs),
            view(vector, start, units, lanes),
            view(vector, start + line, units, lanes),
            view(vector, start + 2 * line, units, lanes),
        )

    return layer


layer, lane_layer = _layer_of(MATRIX.item, 1), _layer_of(LANE_VECTOR, LANES)


@register_jitable(**OPTIONS)
def table(start: int, width: int) -> Any:
    """Rows of doubles, one after another, as a matrix."""
    return view(MATRIX, start, 0, width, width, 1, PANEL)


@register_jitable
def copy_lane(source: Any, target: Any, lane: int) -> None:
    for place in range(lane, source.size, LANES):
        target.flat[place] = source.flat[place]
