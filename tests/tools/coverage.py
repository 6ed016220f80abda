"""How often evaluate's interval holds the true score: python -m tests.tools.coverage [TRIALS]

The folds and the interval are evaluate's. The learners are simple ones, whose true score on new
rows is known exactly: a threshold between two class means, and a least-squares line. Then come the
real nets, with the default recipe and an input of noise as well, scored on 2,000 new rows. They
take about ten minutes with llvmlite.
"""

import math
import random
import statistics
import sys
import warnings

from neuralobj import evaluate
from neuralobj.study.evaluation import Evaluation, Outcome
from neuralobj.study.folds import all_folds, cut
from neuralobj.tables.table import Column, Table

K = 10
DISTANCES = {"random labels": 0.0, "overlapping classes": 0.67, "distinct classes": 1.64}
ERRORS = {  # each with a variance of 1
    "normal errors": lambda rng: rng.gauss(0, 1),
    "long-tailed errors": lambda rng: rng.choice([-1, 1]) * rng.expovariate(math.sqrt(2)),
}


def threshold(x, y, distance):
    """A learned function, and its true accuracy."""
    a, b = (statistics.fmean(u for u, label in zip(x, y) if label == c) for c in (0, 1))
    middle, below = (a + b) / 2, statistics.NormalDist().cdf
    accuracy = (below(middle + distance) + below(distance - middle)) / 2
    return lambda u: int((u > middle) == (b > a)), accuracy if b > a else 1 - accuracy


def line(x, y, _):
    """A learned function, and its true RMSE."""
    slope, intercept = statistics.linear_regression(x, y)
    return lambda u: slope * u + intercept, math.sqrt(1 + (slope - 1) ** 2 + intercept**2)


def draw(rng, problem, rows):
    if problem in ERRORS:
        x = [rng.gauss(0, 1) for _ in range(rows)]
        return x, [u + ERRORS[problem](rng) for u in x]
    y, distance = [n % 2 for n in range(rows)], DISTANCES[problem]
    return [rng.gauss(distance if label else -distance, 1) for label in y], y


def covered_with_nets(rng, problem, rows):
    (x, y), (new_x, new_y) = draw(rng, problem, rows), draw(rng, problem, 2000)
    result = evaluate(([[u, rng.gauss(0, 1)] for u in x], y), runs=1, seed=rng.getrandbits(32))
    answers = result.predictor()([[u, rng.gauss(0, 1)] for u in new_x])
    mean_square = statistics.fmean((a - b) ** 2 for a, b in zip(answers, new_y))
    truth = math.sqrt(mean_square) if problem in ERRORS else 1 - mean_square
    return result.score.low <= truth <= result.score.high


def covered(rng, problem, rows, runs):
    """Whether the interval of the first run, and that of all the runs, hold the truth."""
    (x, y), distance = draw(rng, problem, rows), DISTANCES.get(problem)
    learn, labels = (line, ()) if distance is None else (threshold, (0, 1))
    table = Table([Column("x", x)], [Column("y", y, labels)])
    outcomes = []
    for fold in all_folds(K, runs, rng.getrandbits(32)):
        train, test, _ = cut(table, K, fold)
        answer, _ = learn([x[n] for n in train], [y[n] for n in train], distance)
        outcomes.append(Outcome(test, [answer(x[n]) for n in test]))
    _, truth = learn(x, y, distance)
    scores = (Evaluation(table, K, 0, None, some).score for some in (outcomes[:K], outcomes))
    return [score.low <= truth <= score.high for score in scores]


if __name__ == "__main__":
    generator, trials = random.Random(1), int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for count in (12, 40, 150):
        for name in [*DISTANCES, *ERRORS]:
            results = [covered(generator, name, count, 30) for _ in range(trials)]
            one, thirty = map(statistics.fmean, zip(*results))
            print(f"{count} rows, {name}: {one:.1%} for 1 run, {thirty:.1%} for 30", flush=True)
    warnings.simplefilter("ignore")  # of new rows far outside so few training rows
    for count in (12, 40):
        for name in [*DISTANCES, *ERRORS]:
            results = [covered_with_nets(generator, name, count) for _ in range(trials)]
            print(f"{count} rows, {name}, nets: {statistics.fmean(results):.1%}", flush=True)
