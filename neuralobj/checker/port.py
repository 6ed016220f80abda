"""A model of someone's port: the algorithm, with a name for each value that a mistake can edit.

Each is edited where `edit` is called, here or in replay.py, and the call shows what else the edit
is given. Those within an update take only + - * / // round and exp, so that it can be unrolled.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from neuralobj import kernel
from neuralobj.kernel import Matrix, Vector, Weights

HIDDEN, OUTPUT = 0, -1  # the layers, by their places in the weights
Turn = tuple[Sequence[int], Sequence[int]]  # the rows and columns that change at one time


class Mistake(NamedTuple):
    """One form of a mistake. Each edit takes the right value, and gives the port's.

    If the description has a {}, the mistake has a value, which its edits take first.
    """

    id: str
    depths: tuple[int, ...]  # the layers of the nets that it can happen in
    part: str  # of a grade, in which it shows first
    fix: str
    description: str = ""
    edits: tuple[tuple[str, Callable[..., Any]], ...] = ()
    layers: tuple[int, ...] = (HIDDEN, OUTPUT)
    value: float | None = None

    @property
    def needs_value(self) -> bool:
        return "{}" in self.description and self.value is None

    def form(self, description: str, **edits: Callable[..., Any]) -> "Mistake":
        return self._replace(description=description, edits=tuple(edits.items()))

    def at(self, *values: float) -> list["Mistake"]:
        return [self._replace(value=value) for value in values]


Mistakes = tuple[Mistake, ...]


class Change(NamedTuple):
    """To one weight, for one example."""

    old: float
    new: float
    gradient: float  # delta * x
    memory: float  # at first 0, for a port that keeps something for each weight
    ends_epoch: float  # 1 for an epoch's last example, and otherwise 0
    examples: float  # how many

    @property
    def step(self) -> float:
        return self.new - self.old


class Port:
    def __init__(self, mistakes: Mistakes, depth: int) -> None:
        self.mistakes, self.depth = tuple(m for m in mistakes if depth in m.depths), depth
        self.edits: dict[tuple[str, int], list[Callable[..., Any]]] = {}
        for mistake in self.mistakes:
            for (name, edit), layer in product(mistake.edits, mistake.layers):
                its = edit if mistake.value is None else partial(edit, mistake.value)
                self.edits.setdefault((name, layer), []).append(its)

    def edit(self, name: str, value: Any, *context: Any, layer: int = OUTPUT) -> Any:
        for edit in self.edits.get((name, layer), ()):
            value = edit(value, *context)
        return value

    def turns(self, weights: Weights, layer: int) -> list[Turn]:
        whole = range(len(weights[layer])), range(len(weights[layer][0]))
        return list(self.edit("turns", [whole], *whole, layer=layer))

    def signals(self, weights: Weights, i: Vector, c: Vector) -> tuple[Vector, dict[str, Vector]]:
        """What the output layer takes in; and all up to its deltas, by the names in a trace."""

        def activate(w: Matrix, x: Vector) -> tuple[Vector, Vector]:
            sums = [kernel.dot(row, x) for row in w]
            return sums, [self.edit("output", kernel.sigmoid(self.edit("sum", u))) for u in sums]

        found, x = {}, i
        if self.depth == 2:
            found["hidden sums"], found["hidden outputs"] = activate(weights[HIDDEN], i)
            x = self.edit("h", found["hidden outputs"])
        found["output sums"], found["outputs"] = _, o = activate(weights[OUTPUT], x)
        misses = [cj - oj for cj, oj in zip(c, o)]
        found["output deltas"] = self.edit("deltas", kernel.output_deltas(c, o), misses, o)
        return x, found

    def hidden_deltas(self, w: Matrix, c: Vector, found: dict[str, Vector]) -> Vector:
        h = found["hidden outputs"]
        back = self.edit("back", [row[-len(h) :] for row in w])
        sent = self.edit("sent", found["output deltas"], c, found["outputs"])
        totals = [kernel.dot(column, sent) for column in zip(*back)]
        hdelta = kernel.hidden_deltas(back, h, sent)
        return list(self.edit("deltas", hdelta, totals, h, layer=HIDDEN))

    def rule(self, matrices: Weights, i: Vector, c: Vector, rate: float) -> Weights:
        return self.update(matrices, i, c, rate)[0]

    def update(
        self, matrices: Weights, i: Vector, c: Vector, rate: float
    ) -> tuple[Weights, dict[str, Vector]]:
        """The new weights and memory, and a trace's numbers. `c` ends as a Change does."""
        weights, memory = matrices[: self.depth], matrices[self.depth :]
        *c, ends_epoch, examples = c

        def change(layer: int, x: Vector, delta: Vector, turn: Turn) -> None:
            edit, old, (rows, columns) = partial(self.edit, layer=layer), weights[layer], turn
            x = [xk if k in columns else 0.0 for k, xk in enumerate(edit("x", x))]
            delta = edit("used_deltas", [d if j in rows else 0.0 for j, d in enumerate(delta)])
            weights[layer] = new = kernel.adjusted(old, x, delta, edit("rate", rate))
            if ("change", layer) in self.edits:
                memory[layer] = kept = list(map(list, memory[layer]))
                for j, k in product(rows, columns):
                    its = old[j][k], new[j][k], delta[j] * x[k], kept[j][k], ends_epoch, examples
                    _, new[j][k], _, kept[j][k], _, _ = edit("change", Change(*its))

        old_w, (x, first) = weights[OUTPUT], self.signals(weights, i, c)
        for n, turn in enumerate(self.turns(weights, OUTPUT)):
            now = self.signals(weights, i, c)[1] if n else first
            change(OUTPUT, x, now["output deltas"], turn)
        if self.depth == 2:
            w = self.edit("w", old_w, weights[OUTPUT])
            first["hidden deltas"] = hdelta = self.hidden_deltas(w, c, first)
            for turn in (turns := self.turns(weights, HIDDEN)):
                if len(turns) > 1:
                    hdelta = self.hidden_deltas(weights[OUTPUT], c, self.signals(weights, i, c)[1])
                change(HIDDEN, i, hdelta, turn)
        return weights + memory, first
