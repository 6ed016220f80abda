"""The two-layer net's options, which are no part of the assignment. A porter can skip this file.

`bias` is the bias input. `output_bias` puts it before h too, so that W gains a first column. With
`momentum` or `weight_decay`, each weight remembers its last change:

    change = rate * (delta * x - weight_decay * w) + momentum * change
    w      = w + change
"""

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from neuralobj.kernel import (
    Matrix,
    Vector,
    Weights,
    activate,
    adjusted,
    hidden_deltas,
    output_deltas,
)
from neuralobj.net import Net, Settings

DEFAULTS: Settings = {"bias": 0.5, "output_bias": False, "momentum": 0.0, "weight_decay": 0.0}


def forward(weights: Weights, i: Vector, *, inner_bias: tuple[float, ...]) -> Vector:
    v, w = weights
    return activate(w, [*inner_bias, *activate(v, i)])


def backpropagation(
    matrices: Weights,
    i: Vector,
    c: Vector,
    rate: float,
    *,
    inner_bias: tuple[float, ...],
    momentum: float,
    weight_decay: float,
) -> Weights:
    """As the assignment's rule. With momentum or decay, V and W are followed by their changes."""

    def next_changes(w: Matrix, last: Matrix, x: Vector, delta: Vector) -> Matrix:
        return [
            [
                rate * (d * xk - weight_decay * wk) + momentum * change
                for wk, change, xk in zip(row, last_row, x)
            ]
            for row, last_row, d in zip(w, last, delta)
        ]

    v, w, *changes = matrices
    x = [*inner_bias, *activate(v, i)]  # what the output layer takes in
    odelta = output_deltas(c, activate(w, x))
    hdelta = hidden_deltas(w, x, odelta)[len(inner_bias) :]
    if not changes:
        return [adjusted(v, i, hdelta, rate), adjusted(w, x, odelta, rate)]
    v_changes = next_changes(v, changes[0], i, hdelta)
    w_changes = next_changes(w, changes[1], x, odelta)
    return [_added(v, v_changes), _added(w, w_changes), v_changes, w_changes]


def _added(w: Matrix, changes: Matrix) -> Matrix:
    return [list(map(operator.add, *rows)) for rows in zip(w, changes)]


def not_at_default(settings: Settings) -> Settings:
    """The options that are not at their defaults."""
    return {name: settings[name] for name, x in DEFAULTS.items() if settings.get(name, x) != x}


def inner_bias(net: Net) -> tuple[float, ...]:
    """What is put before h."""
    return net.bias if net.settings.get("output_bias") else ()


def with_options(net: Net) -> Net:
    """A new two-layer net, made to follow the options in its settings."""
    options = not_at_default(net.settings)
    settings = {name: x for name, x in net.settings.items() if name not in DEFAULTS} | options
    bias, output_bias, momentum, decay = (DEFAULTS | options).values()
    net = net._replace(settings=settings, bias=(bias,))
    if output_bias:
        net = with_output_bias(net)
    if momentum or decay:
        zeros = ([[0.0] * columns for _ in range(rows)] for rows, columns in net.shapes)
        net = net._replace(changes=tuple(zeros))
    if output_bias or net.changes:
        constants = {"inner_bias": inner_bias(net), "momentum": momentum, "weight_decay": decay}
        net = net._replace(rule=_given(backpropagation, **constants))
    return net


def with_output_bias(net: Net) -> Net:
    """The net, made to put its bias before h. W must have a column for that."""
    net = net.with_settings(output_bias=True)
    return net._replace(forward=_given(forward, inner_bias=net.bias))


@lru_cache
def _given(function: Callable[..., Any], **constants: object) -> Any:
    """The function with its constants filled in. Nets with the same constants share the result."""
    return partial(function, **constants)
