"""What each mistake does to a port. Each takes a Port and gives one, so that they combine."""

from collections.abc import Callable
from itertools import chain

from neuralobj import kernel
from neuralobj.checker.port import Adjust, Port, Update, weigh
from neuralobj.kernel import Matrix, Vector

Function = Callable[[float], float]


def _around_updates(port: Port, wrapper: Callable[[Adjust, Update], None]) -> Port:
    return port._replace(
        adjust_w=lambda update: wrapper(port.adjust_w, update),
        adjust_v=lambda update: wrapper(port.adjust_v, update),
    )


def _fill(matrix: Matrix, function: Callable[..., float], *sources: Matrix) -> None:
    for row, *others in zip(matrix, *sources):
        row[:] = map(function, row, *others)


def batch(port: Port, mean_of: int = 1) -> Port:
    def save_up(adjust: Adjust, update: Update) -> None:
        adjust(update._replace(w=update.memory))
        _fill(update.w, lambda w, total: w + update.ends_epoch * total / mean_of, update.memory)
        _fill(update.memory, lambda total: total * (1 - update.ends_epoch))

    return _around_updates(port, save_up)._replace(has_memory=True)


def momentum(port: Port, share: float) -> Port:
    def go_on(adjust: Adjust, update: Update) -> None:
        _fill(update.memory, lambda change: share * change)
        adjust(update._replace(w=update.memory))
        _fill(update.w, lambda w, change: w + change, update.memory)

    return _around_updates(port, go_on)._replace(has_memory=True)


def gradient_momentum(port: Port, share: float) -> Port:
    """A widely copied form, which remembers the last delta * x alone."""

    def go_on(adjust: Adjust, update: Update) -> None:
        adjust(update)
        _fill(update.w, lambda w, last: w + share * last, update.memory)
        _fill(update.memory, lambda _: 0.0)
        adjust(update._replace(w=update.memory, rate=1.0))

    return _around_updates(port, go_on)._replace(has_memory=True)


def replaced_weights(port: Port, layers: str) -> Port:
    def replace(adjust: Adjust, update: Update) -> None:
        _fill(update.w, lambda _: 0.0)
        adjust(update)

    return _in_layers(port, _around_updates(port, replace), layers)


def no_input_factor(port: Port, layers: str) -> Port:
    changed = _around_updates(port, lambda adjust, u: adjust(u._replace(x=[1.0] * len(u.x))))
    return _in_layers(port, changed, layers)


def wrong_sign(port: Port, layers: str) -> Port:
    changed = _around_updates(port, lambda adjust, u: adjust(u._replace(rate=-u.rate)))
    return _in_layers(port, changed, layers)


def no_rate(port: Port, layers: str) -> Port:
    changed = _around_updates(port, lambda adjust, u: adjust(u._replace(rate=1.0)))
    return _in_layers(port, changed, layers)


def shared_rows(port: Port, in_turn: bool) -> Port:
    """With `in_turn`, each output is computed after the one before has changed the row."""

    def adjust_one_row(adjust: Adjust, update: Update) -> None:
        for delta in update.delta:
            adjust(update._replace(w=update.w[:1], memory=update.memory[:1], delta=[delta]))
        for row in update.w[1:]:
            row[:] = update.w[0]

    return _around_updates(port, adjust_one_row)._replace(takes_outputs_in_turn=in_turn)


def frozen_bias(port: Port) -> Port:
    return port._replace(adjust_v=lambda u: port.adjust_v(u._replace(x=[0.0, *u.x[1:]])))


def other_slope(port: Port, slope: Function, layers: str) -> Port:
    def output_deltas(c: Vector, o: Vector, odelta: Vector) -> None:
        odelta[:] = [(cj - oj) * slope(oj) for cj, oj in zip(c, o)]

    def hidden_deltas(w: Matrix, h: Vector, sent: Vector, hdelta: Vector) -> None:
        weigh(list(map(list, zip(*w))), sent, hdelta)
        hdelta[:] = [slope(hk) * total for hk, total in zip(h, hdelta)]

    changed = port._replace(output_deltas=output_deltas, hidden_deltas=hidden_deltas)
    return _in_layers(port, changed, layers)


def slope_at_sigmoid(o: float) -> float:
    twice = kernel.sigmoid(o)
    return twice * (1 - twice)


def _in_layers(port: Port, changed: Port, layers: str) -> Port:
    """The changes, in "all" layers or in the "output" or "hidden" one alone."""
    if layers == "output":
        return changed._replace(hidden_deltas=port.hidden_deltas, adjust_v=port.adjust_v)
    if layers == "hidden":
        return changed._replace(output_deltas=port.output_deltas, adjust_w=port.adjust_w)
    return changed


def constant_start(port: Port, weight: float) -> Port:
    def start(weights: list[Matrix]) -> list[Matrix]:
        return [[[weight] * len(row) for row in w] for w in weights]

    return port._replace(start=start)


def added_bias(port: Port, bias: float, weight: float | None) -> Port:
    """In the single-layer net. Its weight starts like its neighbours', if none is given."""

    def shape(weights: list[Matrix]) -> list[Matrix]:
        return [[[row[0] if weight is None else weight, *row] for row in weights[0]]]

    return port._replace(inputs=lambda i: [bias, *i], shape=shape)


def other_bias(port: Port, bias: float) -> Port:
    return port._replace(inputs=lambda i: [bias, *i[1:]])


def bias_last(port: Port) -> Port:
    def inputs(i: Vector) -> Vector:
        bias, *others = port.inputs(i)
        return [*others, bias]

    return port._replace(inputs=inputs)


def output_bias(port: Port, bias: float) -> Port:
    def shape(weights: list[Matrix]) -> list[Matrix]:
        return [weights[0], [[0.0, *row] for row in weights[1]]]

    return port._replace(hidden_bias=(bias,), shape=shape)


def last_row_only(w: Matrix) -> Matrix:
    return [[0.0] * len(row) for row in w[:-1]] + [w[-1]]


def rows_for_columns(w: Matrix) -> Matrix:
    """w[k][j] where w[j][k] is meant, and 0 where there is none."""
    rows, columns = range(len(w)), range(len(w[0]))
    return [[w[k][j] if k in rows and j in columns else 0.0 for k in columns] for j in rows]


def flat_rows_for_columns(w: Matrix) -> Matrix:
    """The same slip in a matrix that is kept as one long array."""
    flat = list(chain(*w))
    return [flat[j :: len(w)] for j in range(len(w))]


def rounded_weights(port: Port, decimals: int) -> Port:
    def then_round(adjust: Adjust, update: Update) -> None:
        adjust(update)
        _fill(update.w, lambda w: round(w, decimals))

    return _around_updates(port, then_round)


def other_sigmoid(port: Port, sigmoid: Function) -> Port:
    def activate(w: Matrix, x: Vector, u: Vector, o: Vector) -> None:
        weigh(w, x, u)
        o[:] = map(sigmoid, u)

    return port._replace(activate=activate)


def rounded_outputs(port: Port, decimals: int) -> Port:
    return other_sigmoid(port, lambda u: round(kernel.sigmoid(u), decimals))


def sigmoid_table(port: Port, entries_a_unit: int, offset: float) -> Port:
    """An offset of 0.5 takes the nearest entry, and one of 0 the entry below."""
    return other_sigmoid(
        port, lambda u: kernel.sigmoid((u * entries_a_unit + offset) // 1 / entries_a_unit)
    )
