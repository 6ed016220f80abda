"""How often compare claims a difference that is not there: python -m tests.tools.false_claims

A bias of 0.5 and one of -0.5 are equally good, since the starting weights are as likely to have
either sign, and yet each seed trains differently with them. On random labels, nothing helps.
"""

import random

from neuralobj import compare

TRIALS = 100
GRID = {"hidden": [2, 3, 5], "momentum": [0, 0.5], "learning_rate": [0.3, 1]}


def table(seed, target):
    rng = random.Random(seed)
    inputs = [(rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(60)]
    return inputs, [target(a, b, rng.gauss(0, 1)) for a, b in inputs]


def convergence(seed, **settings):
    return compare("xor", hidden=3, momentum=0.8, epochs=1000, seed=seed, **settings)


def held_out(seed, target, **settings):
    return compare(table(seed, target), k=3, runs=5, epochs=60, seed=seed, **settings)


EXPERIMENTS = {
    "convergence, 2": lambda seed: convergence(seed, bias=[0.5, -0.5]),
    "convergence, 12": lambda seed: convergence(
        seed, bias=[(-1) ** n * (0.5 + n * 1e-4) for n in range(12)]
    ),
    "final error, 2": lambda seed: compare("xor", epochs=300, seed=seed, bias=[0.5, -0.5]),
    "classes, 2": lambda seed: held_out(seed, lambda a, b, noise: a + noise > 0, bias=[0.5, -0.5]),
    "numbers, 2": lambda seed: held_out(seed, lambda a, b, noise: a * b + noise, bias=[0.5, -0.5]),
    "random labels, 12": lambda seed: held_out(seed, lambda a, b, noise: noise > 0, **GRID),
}

if __name__ == "__main__":
    for name, experiment in EXPERIMENTS.items():
        results = (experiment(seed) for seed in range(TRIALS))
        claims = sum(any(d.is_real for d in result.differences) for result in results)
        print(f"{name} combinations: {claims} claims in {TRIALS} comparisons", flush=True)
