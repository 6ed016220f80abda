"""The kernel, compiled: entry points that lay views over arrays and call it.

Speed comes from working at once on numbers that belong to different sums, so that no sum is
reordered: neighbouring units of one net, and the same unit of several nets. layout.py puts those
numbers side by side.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import overload, register_jitable

from neuralobj import generator, kernel, options
from neuralobj.engine.compiled.lanes import Lanes, gather, join, width_of
from neuralobj.engine.compiled.layout import (
    OPTIONS,
    address,
    copy_lane,
    layer,
    layers_of,
    table,
    vector,
)
from neuralobj.engine.compiled.views import PANEL, View, moved, view

for _function in (
    *(generator.next_word, generator.uniform, generator.shuffle),
    *(kernel.sigmoid, kernel.activate, kernel.output_deltas, kernel.hidden_deltas),
    *(kernel.train, options.find_deltas_with_bias, options.adjust_both),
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

_adjust_with_memory = njit(**OPTIONS)(options.adjust_with_memory)


def _adjust_with_offset(w: Any, x: Any, delta: Any, offset: int, *rest: Any) -> None:
    """The changes lie as the weights do, so each panel of them is at one offset from theirs."""
    _adjust_with_memory(w, x, delta, moved(w, offset), *rest)


_run_by_panels(_adjust_with_offset, backwards=True)


@overload(options.adjust_with_memory, jit_options=OPTIONS, strict=False)
def _by_offset(*_: Any) -> Any:
    def adjust(w: Any, x: Any, delta: Any, changes: Any, *rest: Any) -> None:
        _adjust_with_offset(w, x, delta, changes.address - w.address, *rest)

    return adjust


@cache
def _register(rule: kernel.Rule) -> None:
    register_jitable(**OPTIONS)(rule)


def activator() -> Callable[..., None]:
    """The entry point for one layer's outputs."""

    def activate(w: Any, inputs: int, rows: Any, outputs: Any) -> None:
        units = outputs.shape[1]
        weights, u, _, _ = layer(w, units, 0.0, 1)
        x, o = table(inputs, weights.row_length), table(address(outputs), units)
        for n in range(len(rows)):
            kernel.activate(weights, x[rows[n]], u, o[n])

    return activate


def trainer(rule: kernel.Rule) -> Callable[..., None]:
    """The entry point for training one net by this rule."""
    _register(rule)

    def train(
        arrays: Any, units: Any, n_in: int, n_out: int, epochs: int, shuffled: bool, random: Any,
        inputs: int, targets: int, rows: Any, rate: float,
    ) -> None:  # fmt: skip
        layers = layers_of(arrays, units, rate, 1)
        i, c = table(inputs, n_in), table(targets, n_out)
        kernel.train(rule, layers, i, c, rows, rate, epochs, shuffled, random)

    return train


def trainer_in_lanes(rule: kernel.Rule) -> Callable[..., None]:
    """The same for several. The net in lane n learns rows[n, :counts[n]] of inputs[n]."""
    _register(rule)

    def train_in_lanes(
        arrays: Any, units: Any, n_in: int, n_out: int, epochs: int, shuffled: bool, random: Any,
        inputs: Any, targets: Any, rows: Any, counts: Any, rates: Any, example: Any, kept: Any,
    ) -> None:  # fmt: skip
        rate, lanes = join(rates), len(rates)
        layers = layers_of(arrays, units, rate, lanes)
        i = vector(address(example), n_in, rate, lanes)
        c = vector(i.address + 8 * lanes * n_in, n_out, rate, lanes)
        learning = rule, layers, i, c, inputs, targets
        ordering = rows, counts, rows.copy(), shuffled, random
        state: Any = learning, ordering, arrays, kept, counts.min()
        steps: Any = np.arange(rows.shape[1])
        kernel.train(_step_in_lanes, state, steps, steps, steps, rate, epochs, False, random)

    return train_in_lanes


@register_jitable(**OPTIONS, _nrt=False)  # which spares counting references at every step
def _step_in_lanes(state: Any, step: Any, _: Any, rate: Any) -> None:
    """A rule whose example is a step's number: each net learns its own row for that step."""
    learning, ordering, arrays, kept, shortest = state
    rule, layers, i, c, inputs, targets = learning
    rows, counts, order, shuffled, random = ordering
    if step == 0 and shuffled:
        for lane in range(len(counts)):
            generator.shuffle(rows[lane, : counts[lane]], order[lane], random[lane:])
    # A net with fewer rows cannot sit out the last steps, so its weights are kept and put back.
    if step >= shortest:
        _copy_lanes(arrays, kept, counts, step, step, len(rows))
    _fetch(i, inputs, order, step)
    _fetch(c, targets, order, step)
    rule(layers, i, c, rate)
    if step >= shortest and step == rows.shape[1] - 1:
        _copy_lanes(kept, arrays, counts, 0, step, len(rows))


@register_jitable(**OPTIONS)
def _fetch(example: Any, tables: Any, order: Any, step: int) -> None:
    """Fill each lane of `example` with the row that its net takes at this step."""
    starts = tables
    for lane in range(len(tables)):
        starts = tuple_setitem(starts, lane, tables[lane] + 8 * len(example) * order[lane, step])
    for k in range(len(example)):
        example[k] = gather(starts, k)


@register_jitable
def _copy_lanes(sources: Any, targets: Any, counts: Any, least: int, most: int, lanes: int) -> None:
    """Copy the weights of the nets that have from `least` to `most` rows."""
    for lane in range(len(counts)):
        if least <= counts[lane] <= most:
            for n in range(len(sources)):
                copy_lane(sources[n], targets[n], lane, lanes)
