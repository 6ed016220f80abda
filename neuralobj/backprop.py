"""The Lisp assignment's functions, under its names and with its arguments.

Vectors are columns, such as [[0.5], [0.1]]. A datum is [input column, target column], as
convert_data makes it. No function changes its arguments.
"""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar

from neuralobj import limits
from neuralobj.data.columns import flatten, read_converted
from neuralobj.data.examples import (
    BIAS,
    reachable,
    read_examples,
    read_matrix,
    read_vectors,
    unwrap,
)
from neuralobj.data.scaling import convert_data, scale_data, scale_list
from neuralobj.engine import generator, interpreted, kernel, running
from neuralobj.engine.job import Examples, Job, hold_out, split
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError
from neuralobj.progress import Advance, progress
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_float
from neuralobj.settings import amount, check_size, chosen_seed, whole
from neuralobj.two_layer import new_job

__all__ = [
    "A_GOOD_MINIMUM_ERROR",
    "average",
    "back_propagate",
    "convert_data",
    "forward_propagate",
    "k_fold_validation",
    "net_build",
    "net_error",
    "optionally_print",
    "scale_data",
    "scale_list",
    "shuffle",
    "sigmoid",
    "simple_generalization",
]

T = TypeVar("T")

A_GOOD_MINIMUM_ERROR = 1.0e-9


def sigmoid(u: float) -> float:
    """1 / (1 + exp(-u)), and 0.0 where exp overflows."""
    return kernel.sigmoid(inexact(u))


def net_error(output: Matrix, correct_output: Matrix) -> float:
    """Half the sum of squared differences between two columns."""
    o, c = read_vectors([flatten(output), flatten(correct_output)], None, "column", "row").floats
    return 0.5 * kernel.squared_error(c, o)


def _one_step(datum: Any, alpha: float, v: Matrix, w: Matrix) -> Job:
    hidden = read_matrix(v, "v")
    output = read_matrix(w, "w", width=len(hidden))
    examples = read_converted([datum], hidden.width, len(output))
    return Job([hidden.floats, output.floats], examples, [0], amount("alpha", alpha))


def forward_propagate(datum: Any, v: Matrix, w: Matrix) -> Matrix:
    """The column of outputs for a datum's inputs."""
    job = _one_step(datum, 0, v, w)
    return [[o] for o in running.outputs(job.layers, job.examples.inputs)[0]]


def back_propagate(datum: Any, alpha: float, v: Matrix, w: Matrix) -> list[Matrix]:
    """The new [V, W] after learning from one datum."""
    return interpreted.train([_one_step(datum, alpha, v, w)], 1)[0].layers


def _settings(hidden: int, alpha: float, bounds: float) -> tuple[int, float, float]:
    return (
        whole("num_hidden_units", hidden),
        amount("alpha", alpha),
        amount("initial_bounds", bounds),
    )


def _weights(examples: Examples, hidden: int) -> int:
    return hidden * (examples.inputs.width + examples.targets.width)


def _errors(net: Job, rows: Sequence[int]) -> list[float]:
    """net_error for each of these rows."""
    return [0.5 * error for error in running.squared_errors(net.layers, net.examples, rows)]


def _rounds(
    nets: list[Job], iterations: int, modulo: int, advance: Advance
) -> Iterator[tuple[int, list[Job]]]:
    """Train, yielding after every modulo iterations and after the last."""
    engine = running.engine_for(nets, iterations)
    for done in range(0, iterations, modulo):
        count = min(modulo, iterations - done)
        nets = running.train_all(nets, count, advance, engine)
        yield done + count, nets


def _best_start(starts: list[Job], iterations: int, modulo: int) -> Job:
    """The first to converge, or else the one that ends with the lowest worst error."""
    worst = [0.0]
    with progress("Trying the starts", len(starts) * iterations) as advance:
        for _, nets in _rounds(starts, iterations, modulo, advance):
            worst = [max(_errors(net, net.rows)) for net in nets]
            if min(worst) < A_GOOD_MINIMUM_ERROR:
                break
    return starts[worst.index(min(worst))]


def _report(iteration: int, errors: list[float], print_all_errors: bool) -> None:
    for n, error in enumerate(errors if print_all_errors else [], 1):
        print(f"Example {n}: error {format_float(error)}")
    worst, mean = format_float(max(errors)), format_float(average(errors))
    print(f"Iteration {iteration}: worst error {worst}, mean error {mean}")


def net_build(
    data: Any,
    num_hidden_units: int,
    alpha: float,
    initial_bounds: float,
    max_iterations: int,
    modulo: int,
    print_all_errors: bool = False,
    *,
    seed: int | None = None,
    restarts: int = 1,
) -> list[Matrix]:
    """Train a new net on converted data, and return [V, W].

    After every `modulo` iterations it prints the errors, and stops if the worst is below
    A_GOOD_MINIMUM_ERROR. With `restarts`, it tries that many starts and does this for the best.
    """
    examples = read_converted(data)
    schedule = whole("max_iterations", max_iterations, 0), whole("modulo", modulo)
    rows, settings = range(len(examples.inputs)), _settings(num_hidden_units, alpha, initial_bounds)
    check_size((whole("restarts", restarts, 1, limits.NETS), _weights(examples, settings[0])))
    seeds = generator.seeds(chosen_seed(seed), restarts)
    starts = [new_job(examples, rows, *settings, its_seed) for its_seed in seeds]
    # The best is trained a second time, which spares keeping every net's errors until the end.
    net = _best_start(starts, *schedule) if restarts > 1 else starts[0]
    with progress("Training", max_iterations) as advance:
        for iteration, (net,) in _rounds([net], *schedule, advance):  # noqa: B020
            if iteration % modulo == 0:
                errors = _errors(net, rows)
                advance(0)  # wipes the progress line
                _report(iteration, errors, print_all_errors)
                if max(errors) < A_GOOD_MINIMUM_ERROR:
                    break
    return net.layers


def _read_plain(data: Any) -> Examples:
    examples = reachable(read_examples(data, prefix=[BIAS]))
    if len(examples.inputs) < 2:
        raise InputError("testing generalization takes at least 2 examples")
    return examples


def _held_out_error(
    examples: Examples,
    folds: list[range],
    settings: tuple[int, float, float],
    iterations: int,
    seed: int | None,
) -> float:
    """The average error over the folds' rows, each fold tested on a net trained on all else."""
    iterations, count = whole("max_iterations", iterations, 0), len(examples.inputs)
    seeds = generator.seeds(chosen_seed(seed), len(folds))
    at_once = max(2, min(128, limits.WEIGHTS // _weights(examples, settings[0])))  # for memory
    errors = []
    with progress("Training", len(folds) * iterations) as advance:
        for first in range(0, len(folds), at_once):
            some = slice(first, first + at_once)
            nets = [
                new_job(examples, hold_out(range(count), fold)[0], *settings, seed)
                for fold, seed in zip(folds[some], seeds[some])
            ]
            nets = running.train_all(nets, iterations, advance)
            errors += [
                error for net, fold in zip(nets, folds[some]) for error in _errors(net, fold)
            ]
    return average(errors)


def simple_generalization(
    data: Any,
    num_hidden_units: int,
    alpha: float,
    initial_bounds: float,
    max_iterations: int,
    *,
    seed: int | None = None,
) -> float:
    """Train on the first half of plain examples; return the average net_error on the rest."""
    examples = _read_plain(data)
    count, settings = len(examples.inputs), _settings(num_hidden_units, alpha, initial_bounds)
    return _held_out_error(examples, [range(count // 2, count)], settings, max_iterations, seed)


def k_fold_validation(
    data: Any,
    k: int,
    num_hidden_units: int,
    alpha: float,
    initial_bounds: float,
    max_iterations: int,
    *,
    seed: int | None = None,
) -> float:
    """Test each of k runs of plain examples on a net trained on the rest; average net_error."""
    examples = _read_plain(data)
    count, settings = len(examples.inputs), _settings(num_hidden_units, alpha, initial_bounds)
    folds = split(count, whole("k", k, 2, count))
    return _held_out_error(examples, folds, settings, max_iterations, seed)


def shuffle(items: Iterable[T], *, seed: int | None = None) -> list[T]:
    """The items in a random order."""
    given = list(unwrap(items))
    return [given[n] for n in generator.permutation(len(given), [chosen_seed(seed)])]


def average(numbers: Iterable[float]) -> float:
    """The mean, summed from left to right, or 0 if there are no numbers."""
    given = list(numbers)
    return reduce(operator.add, given) / len(given) if given else 0


def optionally_print(x: T, option: bool) -> T:
    """Print x if option is true. Returns x."""
    if option:
        print(x)
    return x
