"""From scaled rows to trained nets: fitted by a recipe, or followed for their learning curves.

The assignment's recipe is the plain one, and the default generalises better. Everything here,
scaling included, sees the training rows alone.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

from neuralobj import engine, generator
from neuralobj.backprop import A_GOOD_MINIMUM_ERROR, net_errors
from neuralobj.data import Examples
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.settings import check_bool, check_int, check_settings
from neuralobj.engine import Advance
from neuralobj.errors import InputError, InputTypeError
from neuralobj.kernel import Vector
from neuralobj.net import Net, Settings
from neuralobj.options import DEFAULTS, with_options
from neuralobj.study.folds import Rows, inner_folds
from neuralobj.study.scales import Scales, encode, fit_scales
from neuralobj.tables.sheet import Options
from neuralobj.tables.table import Column, Table
from neuralobj.two_layer import BIAS, random_net


class Recipe(NamedTuple):
    plain: bool
    settings: Settings  # `hidden`, and the two-layer net's options
    nets: int = 1  # whose outputs are averaged
    levels: tuple[float, float] = LOW, HIGH  # the outputs for a target's least and most
    given: tuple[str, ...] = ()  # the settings that the user chose

    def prepare(self, table: Table) -> tuple[Scales, Examples]:
        """The scales that fit this table, and its rows scaled."""
        scales = fit_scales(table, not self.plain, self.levels)
        return scales, scales.examples(table, (self.settings["bias"],))

    def new_net(self, examples: Examples, seed: int) -> Net:
        n_in, n_out = examples.inputs.width - 1, examples.targets.width  # without the bias
        sizes = {"n_in": n_in, "n_hidden": self.settings["hidden"], "n_out": n_out}
        return with_options(random_net({**sizes, **self.settings, "seed": seed}))

    def check_bounded(self, numbers: Iterable[float]) -> None:
        if not all(map(math.isfinite, numbers)):
            settings = ", ".join(f"{name} {self.settings[name]}" for name in self.given)
            raise InputError(f"the weights grew without bound with {settings}; try a lower rate")


class Fitted(NamedTuple):
    """Trained nets, with the scales that take a table's own units to them and back."""

    scales: Scales
    nets: list[Net]  # each with the bias that it was trained with

    def outputs(self, inputs: list[Column]) -> list[Vector]:
        """For each of the targets' places: the nets' average for each row, in its own units."""
        places, targets = encode(inputs), self.scales.targets
        vectors = {b: self.scales.vectors(places, b) for b in {net.bias for net in self.nets}}
        by_net = [engine.packed_outputs(net, vectors[net.bias]) for net in self.nets]
        means = [total / len(by_net) for total in map(math.fsum, zip(*by_net))]
        return [scale.undo(means[n :: len(targets)]) for n, scale in enumerate(targets)]


def decode(targets: list[Column], outputs: list[Vector]) -> list[Any]:
    """For each row: the label whose code is nearest, a number, or for several targets a list."""
    labels = targets[0].labels
    if len(labels) > 2:
        return [labels[row.index(max(row))] for row in zip(*outputs)]
    if labels:
        return [labels[-1 if output > 0.5 else 0] for output in outputs[0]]
    return outputs[0] if len(targets) == 1 else list(map(list, zip(*outputs)))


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
SETTINGS = list(PLAIN.settings | DEFAULTS)

# When the default recipe stops. docs/evaluating.md gives the reasons.
FEWEST_EPOCHS = 100
FEWEST_UPDATES = 20_000  # a small table may have more epochs than the recipe says, to get these
PATIENCE = 3  # go on until this many times the best epoch so far
CLASS_SLACK = 1.1  # for classes, keep the latest nets whose error is within this of the least
CLOSENESS = 3  # each look at the held-out error is a third further on than the last
CURVE_CLOSENESS = 16  # and each point of a learning curve, a sixteenth


def settings_in(keywords: Mapping[str, Any]) -> Settings:
    """Those that are for the net, not yet checked. The rest are for reading the table."""
    for name in keywords:
        if name not in SETTINGS and name not in Options.__annotations__:
            raise InputTypeError(f"there is no setting {name!r}; there are {', '.join(SETTINGS)}")
    return {name: x for name, x in keywords.items() if name in SETTINGS and x is not None}


def recipe_for(table: Table, plain: bool, settings: Settings) -> Recipe:
    """The recipe for this table's kind of target, with the user's settings in place of its own."""
    default = FOR_CLASSES if table.targets[0].labels else FOR_NUMBERS
    recipe = PLAIN if check_bool("plain", plain) else default
    given = {name: check_setting(name, x) for name, x in settings.items()}
    return recipe._replace(settings=recipe.settings | given, given=tuple(given))


def check_setting(name: str, value: object) -> Any:
    return check_int(name, value) if name == "hidden" else check_settings(**{name: value})[name]


def fit(
    table: Table, recipe: Recipe, sets: list[tuple[Rows, int]], advance: Advance
) -> list[Fitted]:
    """Fit each (rows, seed). The amounts given to `advance` add up to one for each."""
    scales, examples = zip(*(recipe.prepare(table.select(rows)) for rows, _ in sets))
    if recipe.plain:
        nets = map(recipe.new_net, examples, (seed for _, seed in sets))
        epochs = recipe.settings["epochs"]
        trained = engine.train_all(nets, examples, epochs, lambda n: advance(n / (epochs or 1)))
        teams = [[net] for net in trained]
    else:
        teams = [_committee(table, recipe, x, *pair, advance) for x, pair in zip(examples, sets)]
    recipe.check_bounded(x for net in chain(*teams) for row in chain(*net.weights) for x in row)
    return list(map(Fitted, scales, teams))


def _committee(
    table: Table, recipe: Recipe, examples: Examples, rows: Rows, seed: int, advance: Advance
) -> list[Net]:
    """Each net holds out another part of the rows. All stop where the held-out error is least."""
    order_seed, *seeds = generator.seeds(seed, 1 + recipe.nets)
    folds = inner_folds([table.groups[n] for n in rows], recipe.nets, order_seed)
    learned, held_out = (list(map(examples.select, side)) for side in zip(*folds))
    can_judge = all(part.rows for part in held_out)  # or else the error says nothing
    slack = CLASS_SLACK if table.targets[0].labels else 1
    most = recipe.settings["epochs"]
    if "epochs" not in recipe.given:
        most = max(most, FEWEST_UPDATES // len(rows))
    stops = engine.checkpoints(most, CLOSENESS)
    kept = [recipe.new_net(examples, its_seed) for its_seed in seeds]
    before, best_epoch, least_error = 0, 0, math.inf
    for done, nets in engine.train_together(kept, learned, most, stops):
        error = math.fsum(map(math.fsum, map(engine.squared_errors, nets, held_out)))
        if error < least_error:
            best_epoch, least_error = done, error
        if error <= least_error * slack or not can_judge:
            kept = nets
        advance((done - before) / most)
        before = done
        if done >= max(FEWEST_EPOCHS, PATIENCE * best_epoch):
            break
    advance(1 - before / (most or 1))
    return kept


class Course(NamedTuple):
    """How one net's training went. An error is the mean of the assignment's net_error."""

    seed: int
    training: Vector  # at each of `stops`, until it converged
    held_out: Vector
    converged_at: int | None  # the first stop at which the worst error was good enough
    is_solved: bool  # whether every output ended nearer its target than 0.5


def stops(epochs: int) -> list[int]:
    return [0, *engine.checkpoints(epochs, CURVE_CLOSENESS)]


def follow(
    nets: list[Net], learned: Sequence[Examples], held_out: Sequence[Examples], advance: Advance
) -> list[Course]:
    """Without held-out rows, a net stops once it has converged."""
    epochs, done = nets[0].settings["epochs"], 0
    courses = [Course(net.settings["seed"], [], [], None, False) for net in nets]
    for stop, trained in engine.train_together(nets, learned, epochs, stops(epochs)):
        for n, (net, course) in enumerate(zip(trained, courses)):
            if course.converged_at is not None:
                continue
            errors = net_errors(net, learned[n])
            course.training.append(fmean(errors))
            if held_out:
                course.held_out.append(fmean(net_errors(net, held_out[n])))
            elif all(error < A_GOOD_MINIMUM_ERROR for error in errors):
                courses[n] = course._replace(converged_at=stop, is_solved=True)
            elif stop == epochs:
                courses[n] = course._replace(is_solved=_is_solved(net, learned[n]))
        advance(len(nets) * (stop - done) / (epochs or 1))
        done = stop
        if all(course.converged_at is not None for course in courses):
            break
    advance(len(nets) * (1 - done / (epochs or 1)))
    return courses


def _is_solved(net: Net, examples: Examples) -> bool:
    pairs = zip(engine.outputs(net, examples.inputs), examples.targets.floats)
    return all(c == 0.5 or abs(o - c) < abs(o - 0.5) for pair in pairs for o, c in zip(*pair))
