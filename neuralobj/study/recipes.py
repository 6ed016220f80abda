"""Two ways to fit the assignment's net to some rows: its own, and one that generalises better.

Everything here, scaling included, sees the training rows alone.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neuralobj.data.examples import BIAS
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.table import Encoded
from neuralobj.engine import generator, running
from neuralobj.engine.choice import seconds_an_update
from neuralobj.engine.job import Examples, Vectors, hold_out, split
from neuralobj.engine.kernel import Matrix, Vector
from neuralobj.progress import Advance
from neuralobj.settings import check_size
from neuralobj.two_layer import new_job

Example = tuple[Encoded, Encoded]


class Recipe(NamedTuple):
    plain: bool
    hidden: int
    rate: float
    bounds: float
    bias: float
    nets: int  # whose outputs are averaged
    epochs: int


PLAIN = Recipe(plain=True, hidden=10, rate=1.0, bounds=2.0, bias=BIAS, nets=1, epochs=5000)
DEFAULT = Recipe(plain=False, hidden=24, rate=1.0, bounds=0.5, bias=3.0, nets=8, epochs=300)

# When the default recipe stops. docs/evaluating.md gives the reasons.
FEWEST_EPOCHS = 100
FEWEST_UPDATES = 20_000  # a small table may have more epochs than the recipe says, to get these
PATIENCE = 3  # go on until this many times the best epoch so far
CLASS_SLACK = 1.1  # for classes, keep the latest nets whose error is within this of the least


class Scale(NamedTuple):
    """A straight line through (centre, level), which also fills a gap with the column's mean."""

    mean: float
    centre: float
    level: float
    slope: float

    def apply(self, column: Sequence[float | None]) -> Vector:
        mean, centre, level, slope = self
        return [level + slope * ((mean if x is None else x) - centre) for x in column]

    def undo(self, y: float) -> float:
        return self.centre + (y - self.level) / self.slope if self.slope else self.centre


def _fit_scale(column: Sequence[float | None], standard: bool) -> Scale:
    """To a mean of 0 and a deviation of 1 if `standard`, and else to 0.1 up to 0.9."""
    known = [x for x in column if x is not None] or [0.0]
    mean, least, most = math.fsum(known) / len(known), min(known), max(known)
    if most - least < 1e-150:
        return Scale(mean, mean, 0.0 if standard else 0.5, 0.0)
    if not standard:
        return Scale(mean, least, LOW, (HIGH - LOW) / (most - least))
    variance = math.fsum([(x - mean) * (x - mean) for x in known]) / len(known)
    return Scale(mean, mean, 0.0, 1 / math.sqrt(variance))


def _scaled(rows: Sequence[Encoded], scales: list[Scale], prefix: list[float]) -> Vectors:
    columns = (scale.apply(column) for scale, column in zip(scales, zip(*rows)))
    return Vectors(zip(*columns), len(scales), prefix)


class Fitted(NamedTuple):
    bias: float
    input_scales: list[Scale]
    target_scales: list[Scale]
    nets: list[list[Matrix]]

    def predict(self, rows: Sequence[Encoded]) -> Matrix:
        """The nets' average outputs, in the targets' own units."""
        inputs = _scaled(rows, self.input_scales, [self.bias])
        answers = [running.outputs(layers, inputs) for layers in self.nets]
        return [
            [s.undo(math.fsum(os) / len(os)) for s, os in zip(self.target_scales, zip(*row))]
            for row in zip(*answers)
        ]


def _prepare(recipe: Recipe, rows: Sequence[Example]) -> tuple[Fitted, Examples]:
    inputs, targets = zip(*rows)
    input_scales = [_fit_scale(column, not recipe.plain) for column in zip(*inputs)]
    target_scales = [_fit_scale(column, False) for column in zip(*targets)]
    examples = Examples(
        _scaled(inputs, input_scales, [recipe.bias]), _scaled(targets, target_scales, [])
    )
    return Fitted(recipe.bias, input_scales, target_scales, []), examples


def seconds(recipe: Recipe, example: Example, rows: int) -> float:
    """Roughly how long plain Python takes to fit this many rows like the example."""
    shapes = (recipe.hidden, 1 + len(example[0])), (len(example[1]), recipe.hidden)
    check_size(*shapes)
    layers = [[[0.0] * inputs] * units for units, inputs in shapes]
    epochs = recipe.epochs if recipe.plain else recipe.epochs // 2
    return seconds_an_update(layers) * rows * epochs * recipe.nets


def fit(
    recipe: Recipe, sets: Sequence[tuple[list[Example], int]], classes: bool, advance: Advance
) -> list[Fitted]:
    """Fit each (rows, seed). The amounts given to `advance` add up to one for each."""
    if not recipe.plain:
        return [_fit_committee(recipe, rows, seed, classes, advance) for rows, seed in sets]
    fits, nets = [], []
    for rows, seed in sets:
        fitted, examples = _prepare(recipe, rows)
        fits.append(fitted)
        nets.append(
            new_job(examples, range(len(rows)), recipe.hidden, recipe.rate, recipe.bounds, seed)
        )
    nets = running.train_all(nets, recipe.epochs, lambda n: advance(n / recipe.epochs))
    return [fitted._replace(nets=[net.layers]) for fitted, net in zip(fits, nets)]


def _fit_committee(
    recipe: Recipe, rows: list[Example], seed: int, classes: bool, advance: Advance
) -> Fitted:
    """Each net holds out another part of the rows. All stop where the held-out error is least."""
    fitted, examples = _prepare(recipe, rows)
    order_seed, *seeds = generator.seeds(seed, 1 + recipe.nets)
    order = generator.permutation(len(rows), [order_seed])
    kept, held_out = zip(*(hold_out(order, part) for part in split(len(rows), recipe.nets)))
    settings = recipe.hidden, recipe.rate, recipe.bounds
    nets = [
        new_job(examples, its_rows or order, *settings, its_seed)
        for its_rows, its_seed in zip(kept, seeds)
    ]
    most = max(recipe.epochs, FEWEST_UPDATES // len(rows))
    engine = running.engine_for(nets, most)
    done, best_epoch, least_error = 0, 0, math.inf
    while done < min(most, max(FEWEST_EPOCHS, PATIENCE * best_epoch)):
        count = min(1 + done // 3, most - done)
        nets, done = running.train_all(nets, count, engine=engine), done + count
        error = math.fsum(
            math.fsum(running.squared_errors(net.layers, examples, its_rows))
            for net, its_rows in zip(nets, held_out)
        )
        if error < least_error:
            best_epoch, least_error = done, error
        # With so few rows that some nets hold none out, the error says nothing.
        if error <= least_error * (CLASS_SLACK if classes else 1) or len(rows) < recipe.nets:
            fitted = fitted._replace(nets=[net.layers for net in nets])
        advance(count / most)
    advance(1 - done / most)
    return fitted
