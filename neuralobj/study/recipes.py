"""Two ways to fit the assignment's net to some rows: its own, and one that generalises better.

Everything here, scaling included, sees the training rows alone.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neuralobj import engine, generator
from neuralobj.data.folds import hold_out, split
from neuralobj.data.settings import check_bool, check_int, check_size
from neuralobj.data.vectors import Examples, Vectors
from neuralobj.display.progress import Advance
from neuralobj.net import Net, Settings
from neuralobj.study.fitted import Fitted
from neuralobj.study.scales import TargetScale, input_scales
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

    def settings(self, n_in: int, n_out: int, seed: int) -> Settings:
        """For a two-layer net of this recipe."""
        return {
            "n_in": n_in,
            "n_hidden": self.hidden,
            "n_out": n_out,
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


def chosen(plain: bool, hidden: int | None) -> Recipe:
    recipe = PLAIN if check_bool("plain", plain) else DEFAULT
    return recipe if hidden is None else recipe._replace(hidden=check_int("hidden", hidden))


def _prepare(recipe: Recipe, rows: Sequence[Example]) -> tuple[Fitted, Examples]:
    inputs, targets = zip(*rows)
    columns = list(zip(*targets))
    target_scales = [TargetScale(float(min(column)), float(max(column))) for column in columns]
    fitted = Fitted(input_scales(list(zip(*inputs)), columns, not recipe.plain), target_scales, [])
    scaled = Vectors(zip(*map(TargetScale.apply, target_scales, columns)), len(columns))
    return fitted, Examples(fitted.inputs(inputs, (recipe.bias,)), scaled, range(len(rows)))


def _new_net(recipe: Recipe, fitted: Fitted, seed: int) -> Net:
    settings = recipe.settings(len(fitted.input_scales), len(fitted.target_scales), seed)
    return random_net(settings)._replace(bias=(recipe.bias,))


def seconds(recipe: Recipe, example: Example, rows: int) -> float:
    """Roughly how long plain Python takes to fit this many rows like the example."""
    matrices = shapes(recipe.settings(len(example[0]), len(example[1]), seed=0))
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
    nets = [_new_net(recipe, fitted, seed) for fitted, (_, seed) in zip(fits, sets)]
    for shape in {net.shapes[0] for net in nets}:  # gaps give some folds more inputs than others
        alike = [n for n, net in enumerate(nets) if net.shapes[0] == shape]
        trained = engine.train_all(
            [nets[n] for n in alike],
            [examples[n] for n in alike],
            recipe.epochs,
            lambda epochs: advance(epochs / recipe.epochs),
        )
        for n, net in zip(alike, trained):
            nets[n] = net
    return [fitted._replace(nets=[net]) for fitted, net in zip(fits, nets)]


def _fit_committee(
    recipe: Recipe, rows: list[Example], seed: int, classes: bool, advance: Advance
) -> Fitted:
    """Each net holds out another part of the rows. All stop where the held-out error is least."""
    fitted, examples = _prepare(recipe, rows)
    order_seed, *seeds = generator.seeds(seed, 1 + recipe.nets)
    order = generator.permutation(len(rows), [order_seed])
    kept, held_out = zip(*(hold_out(order, part) for part in split(len(rows), recipe.nets)))
    nets = [_new_net(recipe, fitted, its_seed) for its_seed in seeds]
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
