"""The Lisp assignment's functions, under its names and with its arguments.

Vectors are columns, such as [[0.5], [0.1]]. A datum is [input column, target column], as
convert_data makes it. No function changes its arguments. The rule itself is in two_layer.py.
What is asked of `engine` is that rule under kernel.train, for one net or for several.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import chain
from typing import TypeVar

from neuralobj import engine, generator, kernel, limits
from neuralobj.data import Examples
from neuralobj.data.columns import Datum, MatrixData, flatten, read_converted, read_step
from neuralobj.data.examples import (
    ExampleData,
    check_reachable,
    read_examples,
    read_vectors,
    to_python,
)
from neuralobj.data.folds import hold_out, split
from neuralobj.data.scaling import scale_data, scale_list
from neuralobj.data.settings import check_int, check_nonnegative, check_seed, check_size
from neuralobj.errors import InputError
from neuralobj.extras.progress import progress
from neuralobj.kernel import Matrix
from neuralobj.net import Net, Settings
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_float
from neuralobj.two_layer import BIAS, backpropagation, random_net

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


def net_error(output: MatrixData, correct_output: MatrixData) -> float:
    """Half the sum of squared differences between two columns."""
    o, c = read_vectors([flatten(output), flatten(correct_output)], None, "column", "row").floats
    return 0.5 * kernel.squared_error(c, o)


def forward_propagate(datum: Datum, v: MatrixData, w: MatrixData) -> Matrix:
    """The column of outputs for a datum's inputs."""
    weights, i, _ = read_step(datum, v, w)
    return [[o] for o in kernel.forward(weights, i)]


def back_propagate(datum: Datum, alpha: float, v: MatrixData, w: MatrixData) -> list[Matrix]:
    """The new [V, W] after learning from one datum."""
    weights, i, c = read_step(datum, v, w)
    return engine.learn(backpropagation, weights, i, c, check_nonnegative("alpha", alpha))


def net_build(
    data: Iterable[Datum],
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
    A_GOOD_MINIMUM_ERROR. With `restarts`, it first tries that many starts, and takes the best.
    """
    examples = read_converted(data)
    settings = _settings(examples, num_hidden_units, alpha, initial_bounds, max_iterations)
    modulo = check_int("modulo", modulo)
    seeds = generator.seeds(check_seed(seed), check_int("restarts", restarts, 1, limits.NETS))
    net = random_net({**settings, "seed": seeds[0]})
    if restarts > 1:
        check_size(net.shapes, copies=restarts)
        starts = [random_net({**settings, "seed": its_seed}) for its_seed in seeds]
        # The best is trained a second time, which spares keeping every net's errors until the end.
        best, _ = _train(starts, examples, modulo)
        net = starts[best]
    _, net = _train([net], examples, modulo, partial(_report, print_all_errors))
    return net.weights


def simple_generalization(
    data: ExampleData,
    num_hidden_units: int,
    alpha: float,
    initial_bounds: float,
    max_iterations: int,
    *,
    seed: int | None = None,
) -> float:
    """Train on the first half of raw examples; return the average net_error on the rest."""
    examples = _read_raw(data)
    settings = _settings(examples, num_hidden_units, alpha, initial_bounds, max_iterations)
    count = len(examples.rows)
    return _held_out_error(examples, [range(count // 2, count)], settings, seed)


def k_fold_validation(
    data: ExampleData,
    k: int,
    num_hidden_units: int,
    alpha: float,
    initial_bounds: float,
    max_iterations: int,
    *,
    seed: int | None = None,
) -> float:
    """The average net_error over k slices of raw examples, each tested on a net of the rest."""
    examples = _read_raw(data)
    settings = _settings(examples, num_hidden_units, alpha, initial_bounds, max_iterations)
    count = len(examples.rows)
    return _held_out_error(examples, split(count, check_int("k", k, 2, count)), settings, seed)


def convert_data(data: ExampleData) -> list[list[Matrix]]:
    """Raw examples as [input column, target column], with the bias as the first input."""
    examples = read_examples(data, prefix=[BIAS])
    pairs = zip(examples.inputs.floats, examples.targets.floats)
    return [[[[x] for x in i], [[x] for x in c]] for i, c in pairs]


def shuffle(items: Iterable[T], *, seed: int | None = None) -> list[T]:
    """The items in a random order."""
    return generator.shuffled(to_python(items), [check_seed(seed)])


def average(numbers: Iterable[float]) -> float:
    """The mean, summed from left to right, or 0 if there are no numbers."""
    given = list(numbers)
    return reduce(operator.add, given) / len(given) if given else 0


def optionally_print(x: T, option: bool) -> T:
    """Print x if option is true. Returns x."""
    if option:
        print(x)
    return x


def _read_raw(data: ExampleData) -> Examples:
    examples = check_reachable(read_examples(data, prefix=[BIAS]))
    if len(examples.rows) < 2:
        raise InputError("testing generalization takes at least 2 examples")
    return examples


def _settings(
    examples: Examples, hidden: int, alpha: float, bounds: float, iterations: int
) -> Settings:
    """The assignment's arguments as a two-layer net's settings, all but the seed."""
    return {
        "n_in": examples.inputs.width - 1,  # without the bias
        "n_hidden": check_int("num_hidden_units", hidden),
        "n_out": examples.targets.width,
        "learning_rate": check_nonnegative("alpha", alpha),
        "initial_bounds": check_nonnegative("initial_bounds", bounds),
        "epochs": check_int("max_iterations", iterations, 0),
        "shuffle": True,
    }


def net_errors(net: Net, examples: Examples) -> list[float]:
    """net_error for each example."""
    return [0.5 * error for error in engine.squared_errors(net, examples)]


def _report(print_all_errors: bool, iteration: int, errors: list[float]) -> None:
    if print_all_errors:
        for n, error in enumerate(errors, 1):
            print(f"Example {n}: error {format_float(error)}")
    worst, mean = format_float(max(errors)), format_float(average(errors))
    print(f"Iteration {iteration}: worst error {worst}, mean error {mean}")


def _train(
    nets: list[Net], examples: Examples, modulo: int, report: Callable[..., None] | None = None
) -> tuple[int, Net]:
    """The first net to converge, or else the one with the lowest worst error; and its place."""
    iterations, best = nets[0].settings["epochs"], 0
    stops = chain(range(modulo, iterations, modulo), [iterations] if iterations else [])
    with progress("Training" if report else "Trying the starts", len(nets) * iterations) as advance:
        training = engine.train_together(nets, [examples] * len(nets), iterations, stops, advance)
        for iteration, nets in training:
            errors = [net_errors(net, examples) for net in nets]
            worst = list(map(max, errors))
            best = worst.index(min(worst))
            if report and iteration % modulo == 0:
                advance(0)  # wipes the progress line
                report(iteration, errors[best])
            if worst[best] < A_GOOD_MINIMUM_ERROR:
                break
    return best, nets[best]


def _held_out_error(
    examples: Examples, folds: list[range], settings: Settings, seed: int | None
) -> float:
    """The average error over the folds' rows, each fold tested on a net trained on all else."""
    iterations, seeds = settings["epochs"], generator.seeds(check_seed(seed), len(folds))
    nets = (random_net({**settings, "seed": its_seed}) for its_seed in seeds)
    kept = (examples.select(hold_out(examples.rows, fold)[0]) for fold in folds)
    errors = []
    with progress("Training", len(folds) * iterations) as advance:
        for fold, net in zip(folds, engine.train_all(nets, kept, iterations, advance)):
            errors += net_errors(net, examples.select(fold))
    return average(errors)
