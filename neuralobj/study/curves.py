"""Follows nets through their training, for learning curves and for when they converge."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from neuralobj import engine
from neuralobj.backprop import A_GOOD_MINIMUM_ERROR
from neuralobj.data import Examples
from neuralobj.data.datasets import Example
from neuralobj.data.examples import check_reachable, read_examples
from neuralobj.engine import Advance
from neuralobj.kernel import Vector
from neuralobj.net import Net
from neuralobj.study.folds import all_folds, cut
from neuralobj.study.recipes import Recipe
from neuralobj.tables.table import Table

CLOSENESS = 16  # each look is a sixteenth further on than the last


class Course(NamedTuple):
    """How one net's training went. An error is the mean of the assignment's net_error."""

    seed: int
    training: Vector  # at each of `stops`, until it converged
    held_out: Vector
    converged_at: int | None  # the first stop at which the worst error was good enough
    is_solved: bool  # whether every output ended nearer its target than 0.5


def stops(epochs: int) -> list[int]:
    return [0, *engine.checkpoints(epochs, CLOSENESS)]


def converge(
    data: list[Example], recipe: Recipe, seeds: list[int], advance: Advance
) -> list[Course]:
    """A net for each seed, on all the examples."""
    examples = check_reachable(read_examples(data, prefix=[recipe.settings["bias"]]))
    nets = [recipe.new_net(examples, seed) for seed in seeds]
    courses = _follow(nets, [examples] * len(nets), advance=advance)
    recipe.check_bounded(course.training[-1] for course in courses)
    return courses


def first_folds(table: Table, recipe: Recipe, k: int, runs: int, seed: int) -> list[Course]:
    """Training is repeatable, so the first fold of each run is played again, and followed."""
    nets, learned, held_out = [], [], []
    for fold in all_folds(k, runs, seed)[::k]:
        train, test, net_seed = cut(table, k, fold)
        scales, examples = recipe.prepare(table.select(train))
        nets.append(recipe.new_net(examples, net_seed))
        learned.append(examples)
        held_out.append(scales.examples(table.select(test), nets[-1].bias))
    return _follow(nets, learned, held_out)


def _follow(
    nets: list[Net],
    learned: Sequence[Examples],
    held_out: Sequence[Examples] = (),
    advance: Advance = lambda _: None,
) -> list[Course]:
    """Without held-out rows, a net stops once it has converged."""
    epochs, done = nets[0].settings["epochs"], 0
    courses = [Course(net.settings["seed"], [], [], None, False) for net in nets]
    for stop, trained in engine.train_together(nets, learned, epochs, stops(epochs)):
        for n, (net, course) in enumerate(zip(trained, courses)):
            if course.converged_at is not None:
                continue
            errors = _errors(net, learned[n])
            course.training.append(fmean(errors))
            if held_out:
                course.held_out.append(fmean(_errors(net, held_out[n])))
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


def _errors(net: Net, examples: Examples) -> Vector:
    return [error / 2 for error in engine.squared_errors(net, examples)]


def _is_solved(net: Net, examples: Examples) -> bool:
    pairs = zip(engine.outputs(net, examples.inputs), examples.targets.floats)
    return all(c == 0.5 or abs(o - c) < abs(o - 0.5) for pair in pairs for o, c in zip(*pair))
