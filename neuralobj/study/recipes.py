"""Two ways to fit the assignment's net to some rows: its own, and one that generalises better.

Everything here, scaling included, sees the training rows alone.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from neuralobj import engine, generator
from neuralobj.data import Examples, Vectors
from neuralobj.data.folds import hold_out, split
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.settings import check_bool, check_size
from neuralobj.engine import Advance
from neuralobj.errors import InputError
from neuralobj.net import Net, Settings
from neuralobj.options import with_options
from neuralobj.study.fitted import Fitted
from neuralobj.study.keywords import check_setting
from neuralobj.study.scales import TargetScale, input_scales
from neuralobj.tables.table import Encoded, Table
from neuralobj.two_layer import BIAS, random_net, shapes

Example = tuple[Encoded, Encoded]


class Recipe(NamedTuple):
    plain: bool
    settings: Settings  # `hidden`, and the two-layer net's options
    nets: int = 1  # whose outputs are averaged
    levels: tuple[float, float] = LOW, HIGH  # the outputs for a target's least and most
    given: tuple[str, ...] = ()  # the settings that the user chose

    def new_net(self, examples: Examples, seed: int) -> Net:
        sizes = self.sizes(examples.inputs.width - 1, examples.targets.width)  # without the bias
        return with_options(random_net({**sizes, **self.settings, "seed": seed}))

    def sizes(self, n_in: int, n_out: int) -> Settings:
        return {"n_in": n_in, "n_hidden": self.settings["hidden"], "n_out": n_out}


def _settings(hidden: int, rate: float, bounds: float, bias: float, epochs: int) -> Settings:
    named = {"hidden": hidden, "learning_rate": rate, "initial_bounds": bounds, "bias": bias}
    return {**named, "epochs": epochs, "shuffle": True}


PLAIN = Recipe(True, _settings(hidden=10, rate=1.0, bounds=2.0, bias=BIAS, epochs=5000))
FOR_CLASSES = Recipe(
    False, _settings(hidden=24, rate=1.0, bounds=0.3, bias=3.0, epochs=300), nets=8
)
# Numbers go into the sigmoid's straight part. Errors are smaller there, so the rate is higher.
FOR_NUMBERS = FOR_CLASSES._replace(
    settings=FOR_CLASSES.settings | {"learning_rate": 3.0}, levels=(0.3, 0.7)
)

# When the default recipe stops. docs/evaluating.md gives the reasons.
FEWEST_EPOCHS = 100
FEWEST_UPDATES = 20_000  # a small table may have more epochs than the recipe says, to get these
PATIENCE = 3  # go on until this many times the best epoch so far
CLASS_SLACK = 1.1  # for classes, keep the latest nets whose error is within this of the least
CLOSENESS = 3  # each look at the held-out error is a third further on than the last


def recipe_for(table: Table, plain: bool, settings: Settings) -> Recipe:
    """The recipe for this table's kind of target, with the user's settings in place of its own."""
    default = FOR_CLASSES if table.targets[0].labels else FOR_NUMBERS
    recipe = PLAIN if check_bool("plain", plain) else default
    checked = {name: check_setting(name, value) for name, value in settings.items()}
    return recipe._replace(settings=recipe.settings | checked, given=tuple(checked))


def prepare(recipe: Recipe, rows: Sequence[Example]) -> tuple[Fitted, Examples]:
    """The scales that fit these rows, with no nets as yet, and the rows scaled."""
    inputs, targets = (list(zip(*part)) for part in zip(*rows))
    target_scales = [TargetScale(float(min(x)), float(max(x)), *recipe.levels) for x in targets]
    fitted = Fitted(input_scales(inputs, targets, not recipe.plain), target_scales, [])
    return fitted, scaled(recipe, fitted, rows)


def scaled(recipe: Recipe, fitted: Fitted, rows: Sequence[Example]) -> Examples:
    inputs, targets = zip(*rows)
    columns = map(TargetScale.apply, fitted.target_scales, zip(*targets))
    return Examples(
        fitted.inputs(inputs, (recipe.settings["bias"],)),
        Vectors(zip(*columns), len(fitted.target_scales)),
        range(len(rows)),
    )


def seconds(recipe: Recipe, example: Example, rows: int) -> float:
    """Roughly how long plain Python takes to fit this many rows like the example."""
    matrices = shapes(recipe.sizes(len(example[0]), len(example[1])))
    check_size(matrices)
    epochs: float = recipe.settings["epochs"] / (1 if recipe.plain else 2)  # as it stops early
    return engine.seconds_an_update(matrices) * rows * epochs * recipe.nets


def fit(
    recipe: Recipe, sets: Sequence[tuple[list[Example], int]], classes: bool, advance: Advance
) -> list[Fitted]:
    """Fit each (rows, seed). The amounts given to `advance` add up to one for each."""
    if recipe.plain:
        fits = _fit_lone_nets(recipe, sets, advance)
    else:
        fits = [_fit_committee(recipe, rows, seed, classes, advance) for rows, seed in sets]
    rows = (row for fitted in fits for net in fitted.nets for w in net.weights for row in w)
    check_bounded(recipe, chain.from_iterable(rows))
    return fits


def check_bounded(recipe: Recipe, numbers: Iterable[float]) -> None:
    if not all(map(math.isfinite, numbers)):
        settings = ", ".join(f"{name} {recipe.settings[name]}" for name in recipe.given)
        raise InputError(f"the weights grew without bound with {settings}; try a lower rate")


def _fit_lone_nets(
    recipe: Recipe, sets: Sequence[tuple[list[Example], int]], advance: Advance
) -> list[Fitted]:
    fits, examples = zip(*(prepare(recipe, rows) for rows, _ in sets))
    nets = [recipe.new_net(its_examples, seed) for its_examples, (_, seed) in zip(examples, sets)]
    epochs = recipe.settings["epochs"]
    for shape in {net.shapes[0] for net in nets}:  # gaps give some folds more inputs than others
        alike = [n for n, net in enumerate(nets) if net.shapes[0] == shape]
        trained = engine.train_all(
            [nets[n] for n in alike],
            [examples[n] for n in alike],
            epochs,
            lambda done: advance(done / (epochs or 1)),
        )
        for n, net in zip(alike, trained):
            nets[n] = net
    return [fitted._replace(nets=[net]) for fitted, net in zip(fits, nets)]


def _fit_committee(
    recipe: Recipe, rows: list[Example], seed: int, classes: bool, advance: Advance
) -> Fitted:
    """Each net holds out another part of the rows. All stop where the held-out error is least."""
    fitted, examples = prepare(recipe, rows)
    order_seed, *seeds = generator.seeds(seed, 1 + recipe.nets)
    order = generator.permutation(len(rows), [order_seed])
    kept, held_out = zip(*(hold_out(order, part) for part in split(len(rows), recipe.nets)))
    nets = [recipe.new_net(examples, its_seed) for its_seed in seeds]
    fitted = fitted._replace(nets=nets)
    learned = [examples.select(its_rows or order) for its_rows in kept]
    most = recipe.settings["epochs"]
    if "epochs" not in recipe.given:
        most = max(most, FEWEST_UPDATES // len(rows))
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
    advance(1 - before / (most or 1))
    return fitted
