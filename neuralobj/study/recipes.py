"""Two ways to fit the assignment's net to some rows: its own, and one that generalises better.

Everything here, scaling included, sees the training rows alone.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neuralobj import engine, generator
from neuralobj.data.folds import hold_out, split
from neuralobj.data.scaling import HIGH, LOW, rescale
from neuralobj.data.settings import check_size
from neuralobj.data.vectors import Examples, Vectors
from neuralobj.display.progress import Advance
from neuralobj.kernel import Matrix, Vector
from neuralobj.net import Net, Settings
from neuralobj.tables.table import Encoded
from neuralobj.two_layer import BIAS, random_net, shapes

Example = tuple[Encoded, Encoded]


class Recipe(NamedTuple):
    plain: bool
    hidden: int
    rate: float
    bounds: float
    bias: float
    nets: int  # whose outputs are averaged
    epochs: int

    def settings(self, example: Example, seed: int) -> Settings:
        """For a two-layer net that learns rows like this one."""
        return {
            "n_in": len(example[0]),
            "n_hidden": self.hidden,
            "n_out": len(example[1]),
            "learning_rate": self.rate,
            "initial_bounds": self.bounds,
            "shuffle": True,
            "seed": seed,
        }


PLAIN = Recipe(plain=True, hidden=10, rate=1.0, bounds=2.0, bias=BIAS, nets=1, epochs=5000)
DEFAULT = Recipe(plain=False, hidden=24, rate=1.0, bounds=0.5, bias=3.0, nets=8, epochs=300)

# When the default recipe stops. docs/evaluating.md gives the reasons.
FEWEST_EPOCHS = 100
FEWEST_UPDATES = 20_000  # a small table may have more epochs than the recipe says, to get these
PATIENCE = 3  # go on until this many times the best epoch so far
CLASS_SLACK = 1.1  # for classes, keep the latest nets whose error is within this of the least
CLOSENESS = 3  # each look at the held-out error is a third further on than the last
NARROWEST = 1e-150  # a column whose values span less is constant


class Scale(NamedTuple):
    """How a column is brought into range. A gap in it is filled with its mean."""

    mean: float
    least: float
    most: float
    deviation: float | None  # to a mean of 0 and a deviation of 1; if None, to 0.1 up to 0.9

    def apply(self, column: Sequence[float | None]) -> Vector:
        mean, least, most, deviation = self
        filled = [mean if x is None else x for x in column]
        if deviation is None:
            return [rescale(x, least, most) for x in filled]
        return [(x - mean) / deviation if deviation else 0.0 for x in filled]

    def undo(self, y: float) -> float:
        """For a column that was brought to 0.1 up to 0.9."""
        return self.least + (y - LOW) / (HIGH - LOW) * (self.most - self.least)


def _fit_scale(column: Sequence[float | None], standard: bool) -> Scale:
    known = [x for x in column if x is not None] or [0.0]
    mean, least, most = math.fsum(known) / len(known), min(known), max(known)
    if most - least < NARROWEST:
        return Scale(mean, mean, mean, 0.0 if standard else None)
    variance = math.fsum([(x - mean) * (x - mean) for x in known]) / len(known)
    return Scale(mean, least, most, math.sqrt(variance) if standard else None)


def _scaled(rows: Sequence[Encoded], scales: list[Scale], prefix: list[float]) -> Vectors:
    columns = (scale.apply(column) for scale, column in zip(scales, zip(*rows)))
    return Vectors(zip(*columns), len(scales), prefix)


class Fitted(NamedTuple):
    bias: float
    input_scales: list[Scale]
    target_scales: list[Scale]
    nets: list[Net]

    def predict(self, rows: Sequence[Encoded]) -> Matrix:
        """The nets' average outputs, in the targets' own units."""
        inputs = _scaled(rows, self.input_scales, [self.bias])
        answers = [engine.outputs(net, inputs) for net in self.nets]
        return [
            [s.undo(math.fsum(os) / len(os)) for s, os in zip(self.target_scales, zip(*row))]
            for row in zip(*answers)
        ]


def _prepare(recipe: Recipe, rows: Sequence[Example]) -> tuple[Fitted, Examples]:
    inputs, targets = zip(*rows)
    input_scales = [_fit_scale(column, not recipe.plain) for column in zip(*inputs)]
    target_scales = [_fit_scale(column, False) for column in zip(*targets)]
    examples = Examples(
        _scaled(inputs, input_scales, [recipe.bias]),
        _scaled(targets, target_scales, []),
        range(len(rows)),
    )
    return Fitted(recipe.bias, input_scales, target_scales, []), examples


def seconds(recipe: Recipe, example: Example, rows: int) -> float:
    """Roughly how long plain Python takes to fit this many rows like the example."""
    matrices = shapes(recipe.settings(example, seed=0))
    check_size(matrices)
    epochs = recipe.epochs if recipe.plain else recipe.epochs // 2
    return engine.seconds_an_update(matrices) * rows * epochs * recipe.nets


def fit(
    recipe: Recipe, sets: Sequence[tuple[list[Example], int]], classes: bool, advance: Advance
) -> list[Fitted]:
    """Fit each (rows, seed). The amounts given to `advance` add up to one for each."""
    if not recipe.plain:
        return [_fit_committee(recipe, rows, seed, classes, advance) for rows, seed in sets]
    fits, examples = zip(*(_prepare(recipe, rows) for rows, _ in sets))
    nets = [random_net(recipe.settings(rows[0], seed)) for rows, seed in sets]
    nets = engine.train_all(nets, examples, recipe.epochs, lambda n: advance(n / recipe.epochs))
    return [fitted._replace(nets=[net]) for fitted, net in zip(fits, nets)]


def _fit_committee(
    recipe: Recipe, rows: list[Example], seed: int, classes: bool, advance: Advance
) -> Fitted:
    """Each net holds out another part of the rows. All stop where the held-out error is least."""
    fitted, examples = _prepare(recipe, rows)
    order_seed, *seeds = generator.seeds(seed, 1 + recipe.nets)
    order = generator.permutation(len(rows), [order_seed])
    kept, held_out = zip(*(hold_out(order, part) for part in split(len(rows), recipe.nets)))
    nets = [random_net(recipe.settings(rows[0], its_seed)) for its_seed in seeds]
    learned = [examples.select(its_rows or order) for its_rows in kept]
    most = max(recipe.epochs, FEWEST_UPDATES // len(rows))
    stops = engine.checkpoints(most, CLOSENESS)
    before, best_epoch, least_error = 0, 0, math.inf
    for done, trained in engine.train_together(nets, learned, most, stops):
        error = math.fsum(
            math.fsum(engine.squared_errors(net, examples.select(its_rows)))
            for net, its_rows in zip(trained, held_out)
        )
        if error < least_error:
            best_epoch, least_error = done, error
        # With so few rows that some nets hold none out, the error says nothing.
        if error <= least_error * (CLASS_SLACK if classes else 1) or len(rows) < recipe.nets:
            fitted = fitted._replace(nets=trained)
        advance((done - before) / most)
        before = done
        if done >= max(FEWEST_EPOCHS, PATIENCE * best_epoch):
            break
    advance(1 - before / most)
    return fitted
