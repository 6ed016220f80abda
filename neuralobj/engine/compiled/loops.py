"""The kernel, compiled: entry points that lay views over arrays and call it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import register_jitable

from neuralobj import generator, kernel, options
from neuralobj.engine.compiled.deferred import defer, settle
from neuralobj.engine.compiled.lanes import gather, join
from neuralobj.engine.compiled.layout import (
    OPTIONS,
    address,
    copy_lane,
    layer,
    layers_of,
    table,
    vector,
)

for _function in (
    *(generator.next_word, generator.uniform, generator.shuffle),
    *(kernel.sigmoid, kernel.activate, kernel.output_deltas, kernel.hidden_deltas),
    *(kernel.train, options.find_deltas_with_bias, options.adjust_both),
):
    register_jitable(**OPTIONS)(_function)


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
        layers = defer(layers_of(arrays, units, rate, 1), arrays[-1], rate)
        i, c = table(inputs, n_in), table(targets, n_out)
        kernel.train(rule, layers, i, c, rows, rate, epochs, shuffled, random)
        settle(layers[0][0])

    return train


def trainer_in_lanes(rule: kernel.Rule) -> Callable[..., None]:
    """The same for several. The net in lane n learns rows[n, :counts[n]] of inputs[n]."""
    _register(rule)

    def train_in_lanes(
        arrays: Any, units: Any, n_in: int, n_out: int, epochs: int, shuffled: bool, random: Any,
        inputs: Any, targets: Any, rows: Any, counts: Any, rates: Any, example: Any, kept: Any,
    ) -> None:  # fmt: skip
        rate, lanes = join(rates), len(rates)
        layers = defer(layers_of(arrays, units, rate, lanes), arrays[-1], rate)
        i = vector(address(example), n_in, rate, lanes)
        c = vector(i.address + 8 * lanes * n_in, n_out, rate, lanes)
        learning = rule, layers, i, c, inputs, targets
        ordering = rows, counts, rows.copy(), shuffled, random
        state: Any = learning, ordering, arrays, kept, counts.min()
        steps: Any = np.arange(rows.shape[1])
        kernel.train(_step_in_lanes, state, steps, steps, steps, rate, epochs, False, random)
        settle(layers[0][0])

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
