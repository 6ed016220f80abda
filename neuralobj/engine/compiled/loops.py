"""The kernel, compiled: entry points that lay views over arrays and call it.

Speed comes from working at once on numbers that belong to different sums, so that no sum is
reordered: neighbouring units of one net, and the same unit of several nets. layout.py puts those
numbers side by side.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import overload, register_jitable

from neuralobj.engine import generator, kernel
from neuralobj.engine.compiled.lanes import Lanes, gather, join, width_of
from neuralobj.engine.compiled.layout import OPTIONS, address, copy_lane, layer, table, vector
from neuralobj.engine.compiled.views import PANEL, View, view

for _function in (
    *(generator.next_word, generator.uniform, generator.shuffle),
    *(kernel.sigmoid, kernel.activate, kernel.output_deltas, kernel.hidden_deltas),
    *(kernel.delta_rule, kernel.back_propagate, kernel.train_one_layer, kernel.train_two_layers),
):
    register_jitable(**OPTIONS)(_function)


def _run_by_panels(function: Any, backwards: bool) -> None:
    """Run the kernel's function(w, x, units, ...) with each panel of units as one wide unit."""
    compiled = njit(**OPTIONS)(function)

    @overload(function, jit_options=OPTIONS, strict=False)
    def _(w: Any, *_: Any) -> Any:
        few = max(4, width_of(w.item.item))  # a last panel this empty is worked narrow
        wide, narrow = View(Lanes(PANEL)), View(Lanes(few))
        wide_matrix, narrow_matrix = View(wide), View(narrow)

        def by_panels(w: Any, x: Any, units: Any, *rest: Any) -> None:
            width = len(units) * units.step
            panels = (width + PANEL - 1) // PANEL
            for count in range(panels):
                n = panels - 1 - count if backwards else count
                weights, own = w.address + 8 * n * w.panel_step, units.address + 8 * n * PANEL
                if width - n * PANEL > few:
                    wide_w = view(wide_matrix, weights, 1, 0, len(x), PANEL, 0)
                    compiled(wide_w, x, view(wide, own, 1, 0), *rest)
                else:
                    narrow_w = view(narrow_matrix, weights, 1, 0, len(x), PANEL, 0)
                    compiled(narrow_w, x, view(narrow, own, 1, 0), *rest)

        return by_panels


_run_by_panels(kernel.weigh, backwards=False)
_run_by_panels(kernel.adjust, backwards=True)  # weigh has just left the last panels in the cache

# numba notices a change to this file only, so its cache is named after all that gets compiled.
_SOURCES = b"".join(map(Path.read_bytes, sorted(Path(kernel.__file__).parent.rglob("*.py"))))


def _entry(function: Callable[..., None]) -> Any:
    """Compile on the first call, through a cache on disk if there is anywhere to put one."""
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:12]
    try:
        return njit(nogil=True, error_model="numpy", cache=True)(function)
    except RuntimeError:
        return njit(nogil=True, error_model="numpy")(function)


@_entry
def activate(w: Any, inputs: int, rows: Any, outputs: Any) -> None:
    units = outputs.shape[1]
    weights, u, _, _ = layer(w, units, 0.0, 1)
    x, o = table(inputs, weights.row_length), table(address(outputs), units)
    for n in range(len(rows)):
        kernel.activate(weights, x[rows[n]], u, o[n])


@_entry
def train_one_layer(
    w: Any, n_out: int, inputs: int, targets: int, rows: Any, rate: float, epochs: int
) -> None:
    output = layer(w, n_out, rate, 1)
    i, c = table(inputs, output[0].row_length), table(targets, n_out)
    kernel.train_one_layer(output, i, c, rows, rate, epochs)


@_entry
def train_two_layers(
    v: Any, w: Any, n_out: int, inputs: int, targets: int, rows: Any,
    rate: float, epochs: int, shuffled: bool, random: Any,
) -> None:  # fmt: skip
    output = layer(w, n_out, rate, 1)
    hidden = layer(v, output[0].row_length, rate, 1)
    i, c = table(inputs, hidden[0].row_length), table(targets, n_out)
    kernel.train_two_layers(hidden, output, i, c, rows, rate, epochs, shuffled, random)


@register_jitable(**OPTIONS)
def _fetch(example: Any, tables: Any, order: Any, step: int) -> None:
    """Fill each lane of `example` with the row that its net takes at this step."""
    starts = tables
    for lane in range(len(tables)):
        starts = tuple_setitem(starts, lane, tables[lane] + 8 * len(example) * order[lane, step])
    for k in range(len(example)):
        example[k] = gather(starts, k)


@_entry
def train_in_lanes(
    v: Any, w: Any, n_out: int, inputs: Any, targets: Any, rows: Any, counts: Any,
    rates: Any, epochs: int, shuffled: bool, random: Any, example: Any,
) -> None:  # fmt: skip
    """Lane n is the net that learns from rows[n, :counts[n]] of inputs[n] and targets[n]."""
    rate, lanes = join(rates), len(rates)
    output = layer(w, n_out, rate, lanes)
    hidden = layer(v, output[0].row_length, rate, lanes)
    i = vector(address(example), hidden[0].row_length, rate, lanes)
    c = vector(i.address + 8 * lanes * len(i), n_out, rate, lanes)
    order, kept_v, kept_w = rows.copy(), v.copy(), w.copy()
    nets, longest = len(counts), rows.shape[1]
    for _ in range(epochs):
        if shuffled:
            for lane in range(nets):
                generator.shuffle(rows[lane, : counts[lane]], order[lane], random[lane:])
        for step in range(longest):
            # A net with fewer rows cannot sit out the last steps, so they are undone.
            for lane in range(nets):
                if step == counts[lane]:
                    copy_lane(v, kept_v, lane, lanes)
                    copy_lane(w, kept_w, lane, lanes)
            _fetch(i, inputs, order, step)
            _fetch(c, targets, order, step)
            kernel.back_propagate(hidden, output, i, c, rate)
        for lane in range(nets):
            if counts[lane] < longest:
                copy_lane(kept_v, v, lane, lanes)
                copy_lane(kept_w, w, lane, lanes)
