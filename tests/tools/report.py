"""Regenerates the numbers and pictures of docs/report.md: python -m tests.tools.report"""

import contextlib
import io
import re
from itertools import product
from pathlib import Path
from statistics import mean, median, stdev

from neuralobj import create_neural_net, create_two_layer_net, dataset, evaluate
from neuralobj.backprop import (
    A_GOOD_MINIMUM_ERROR,
    convert_data,
    forward_propagate,
    net_build,
    net_error,
    simple_generalization,
)

DOCS = Path(__file__).parents[2] / "docs"
SEEDS = range(30)


def quietly(function, *arguments, **options):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        return function(*arguments, **options), text.getvalue()


def builds(name, *settings, **options):
    """For each seed: the last iteration, each example's error, and the weights."""
    data = convert_data(dataset(name))
    for seed in SEEDS:
        weights, text = quietly(net_build, data, *settings, seed=seed, **options)
        errors = [net_error(forward_propagate(datum, *weights), datum[1]) for datum in data]
        yield int(re.findall(r"Iteration (\d+)", text)[-1]), errors, weights


def gates():
    for name, restarts in product(("nand", "xor"), (1, 8)):
        runs = list(builds(name, 3, 1.0, 5, 20000, 1000, restarts=restarts))
        done = [iteration for iteration, errors, _ in runs if max(errors) < A_GOOD_MINIMUM_ERROR]
        stuck = [(errors, v) for _, errors, (v, _) in runs if max(errors) > 0.01]
        print(f"{name}, restarts {restarts}: {len(done)} converge, {len(stuck)} stick;", end=" ")
        print(f"median {median(done):.0f} iterations")
        for errors, v in stuck:
            inputs = (0.5, *dataset(name)[errors.index(max(errors))][0])
            sums = [round(sum(w * x for w, x in zip(row, inputs))) for row in v]
            print(f"  worst error {max(errors):.3f}, where the hidden sums are {sums}")


def voting():
    for hidden, bounds in ((10, 2), (30, 2)):
        runs = [errors for _, errors, _ in builds("voting", hidden, 1.0, bounds, 5000, 250)]
        wrong = [sum(error > 0.08 for error in errors) for errors in runs]  # past 0.5
        print(
            f"voting, {hidden} hidden, bounds {bounds}:"
            f" {sum(max(errors) < A_GOOD_MINIMUM_ERROR for errors in runs)} converge;"
            f" mean error {mean(map(mean, runs)):.1e}, median worst {median(map(max, runs)):.1e};"
            f" {mean(wrong):.1f} rows wrong, and none in {wrong.count(0)} runs"
        )


def halves():
    for name in ("voting", "mpg", "wine"):
        for settings in ((10, 1.0, 2, 5000), (10, 1.0, 0.5, 100), (10, 0.3, 0.5, 1000)):
            errors = [simple_generalization(dataset(name), *settings, seed=s) for s in SEEDS]
            print(f"{name}, halves, {settings}: {mean(errors):.5f}, sd {stdev(errors):.5f}")


def folds():
    for name in ("voting", "wine", "mpg"):
        for plain in (True, False):
            result = evaluate(name, plain=plain, seed=1)
            figures = " ".join(f"{x:.4f}" for x in (*result.score, result.baseline))
            print(f"{name}, 10-fold, plain={plain}: mean sd low high baseline {figures}")
    result.plot().savefig(DOCS / "mpg.png", dpi=90)


def example_1():
    net, data = create_neural_net(2, 1), dataset("example-1")
    quietly(net, "train", data)
    print("example 1:", net("error", data), "outputs", net("predict", [x for x, _ in data]))
    net = create_two_layer_net(2, 3, 1, seed=1)
    quietly(net, "train", dataset("xor"))
    net("plot", dataset("xor")).savefig(DOCS / "xor.png", dpi=90)


if __name__ == "__main__":
    for part in (example_1, gates, voting, halves, folds):
        part()
