"""A model of someone's port: the steps of training, each of which a mistake can replace.

The steps take only + - * / and exp, and keep their state in the layers, so they can be unrolled.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from neuralobj import kernel
from neuralobj.kernel import Matrix, Rule, Vector

Layer = tuple[Matrix, Vector, Vector, Vector]  # weights, then each unit's sum, output and delta


def new_layer(weights: Matrix) -> Layer:
    units = len(weights)
    return [list(row) for row in weights], [0.0] * units, [0.0] * units, [0.0] * units


def weigh(w: Matrix, x: Vector, u: Vector) -> None:
    u[:] = [kernel.dot(row, x) for row in w]


def activate(w: Matrix, x: Vector, u: Vector, o: Vector) -> None:
    weigh(w, x, u)
    o[:] = map(kernel.sigmoid, u)


def output_deltas(c: Vector, o: Vector, odelta: Vector) -> None:
    odelta[:] = kernel.output_deltas(c, o)


def hidden_deltas(w: Matrix, h: Vector, odelta: Vector, hdelta: Vector) -> None:
    hdelta[:] = kernel.hidden_deltas(w, h, odelta)


class Update(NamedTuple):
    """The change to one matrix for one example."""

    w: Matrix
    x: Vector
    delta: Vector
    rate: float
    memory: Matrix  # of w's shape, at first all 0, for ports that keep something for each weight
    ends_epoch: float  # 1 for an epoch's last example, and otherwise 0


Adjust = Callable[[Update], None]


def adjust(update: Update) -> None:
    for row, new in zip(update.w, kernel.adjusted(update.w, update.x, update.delta, update.rate)):
        row[:] = new


class Port(NamedTuple):
    """As it stands, a port without mistakes."""

    start: Callable[[list[Matrix]], list[Matrix]] = lambda weights: weights  # of a new net
    shape: Callable[[list[Matrix]], list[Matrix]] = lambda weights: weights  # and of any weights
    inputs: Callable[[Vector], Vector] = lambda i: i
    order: Callable[[list[int], int], list[int]] = lambda rows, n_in: rows
    rate: Callable[[float], float] = lambda rate: rate
    epochs: int | None = None

    activate: Callable[[Matrix, Vector, Vector, Vector], None] = activate
    hidden_bias: tuple[float, ...] = ()  # put before h
    output_deltas: Callable[[Vector, Vector, Vector], None] = output_deltas
    sent_back: Callable[[Vector, Vector, Vector], Vector] = lambda c, o, odelta: odelta
    back_weights: Callable[[Matrix], Matrix] = lambda w: w  # which the deltas go back through
    hidden_deltas: Callable[[Matrix, Vector, Vector, Vector], None] = hidden_deltas
    adjust_w: Adjust = adjust
    adjust_v: Adjust = adjust
    changes_w_first: bool = False
    recomputes: str = ""  # "output" after each weight of W changes; "all" after those of V too
    takes_outputs_in_turn: bool = False  # only for a single layer whose outputs share one row
    has_memory: bool = False

    def forward(self, weights: Sequence[Matrix], x: Vector) -> Vector:
        for n, w in enumerate(weights):
            u, o = [0.0] * len(w), [0.0] * len(w)
            self.activate(w, [*self.hidden_bias, *x] if n else x, u, o)
            x = o
        return x

    def rule(self, depth: int, watch: Callable[[list[Layer]], None] | None = None) -> Rule:
        """For `depth` layers, and then as many of memory. The last target is `ends_epoch`."""

        def learn(weights: list[Matrix], i: Vector, c: Vector, rate: float) -> list[Matrix]:
            layers = list(map(new_layer, weights))
            v, hsum, h, hdelta = layers[0]
            w, osum, o, odelta = layers[depth - 1]
            v_memory, w_memory = layers[-depth][0], layers[-1][0]

            def find_odelta() -> Vector:
                """The forward pass. Returns what the output layer took in."""
                if depth == 2:
                    self.activate(v, i, hsum, h)
                x = [*self.hidden_bias, *h] if depth == 2 else i
                self.activate(w, x, osum, o)
                self.output_deltas(c, o, odelta)
                return x

            def find_hdelta() -> None:
                back = [row[len(self.hidden_bias) :] for row in w] if self.hidden_bias else w
                sent = self.sent_back(c, o, odelta)
                self.hidden_deltas(self.back_weights(back), h, sent, hdelta)

            def change_w(x: Vector) -> None:
                if not self.recomputes:
                    return self.adjust_w(Update(w, x, odelta, rate, w_memory, c[-1]))
                first = odelta[:]
                for k in range(len(x)):  # a column at a time: no output depends on another's row
                    self.activate(w, x, osum, o)
                    self.output_deltas(c, o, odelta)
                    for j, delta in enumerate(odelta):
                        _one_weight(
                            self.adjust_w, Update(w, x, [delta], rate, w_memory, c[-1]), j, k
                        )
                odelta[:] = first

            def change_v() -> None:
                if self.recomputes != "all":
                    return self.adjust_v(Update(v, i, hdelta, rate, v_memory, c[-1]))
                for j, k in product(range(len(h)), range(len(i))):
                    find_odelta()
                    find_hdelta()
                    update = Update(v, i, [hdelta[j]], rate, v_memory, c[-1])
                    _one_weight(self.adjust_v, update, j, k)

            x = find_odelta()
            if self.takes_outputs_in_turn:
                for j in range(len(o)):
                    find_odelta()
                    self.adjust_w(Update(w, x, [odelta[j]], rate, w_memory, c[-1]))
            elif depth == 1:
                change_w(x)
            elif self.changes_w_first:
                change_w(x)
                find_hdelta()
                change_v()
            else:
                find_hdelta()
                change_w(x)
                change_v()
            if watch:
                watch(layers[:depth])
            return [layer[0] for layer in layers]

        return learn


def _one_weight(adjust: Adjust, update: Update, j: int, k: int) -> None:
    """Make the update to copies of row j, and keep it for weight k alone."""
    w, memory = [update.w[j][: k + 1]], [update.memory[j][: k + 1]]
    adjust(update._replace(w=w, x=update.x[: k + 1], memory=memory))
    if update.memory is not update.w:
        update.memory[j][k] = memory[0][k]
    update.w[j][k] = w[0][k]
