"""Times neuralobj beside its peers: python -m tests.tools.benchmark [PART...]

The parts are one, many, folds, plain, start, rows and quality. docs/performance.md has the
method.
"""

import compileall
import contextlib
import importlib.util
import io
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest import mock

from neuralobj import create_neural_net, create_two_layer_net, dataset, evaluate
from neuralobj.backprop import k_fold_validation
from neuralobj.data.folds import split
from neuralobj.generator import seeds
from neuralobj.study.folds import cut
from tests.tools.benchmark import peers

ROOT = Path(__file__).parents[3]
RATE, BOUNDS = 1.0, 2.0  # the Lisp assignment's, for the voting data


def seconds(works, rounds=5):
    """The best time of each, taken in turns after a round to warm up, unless there is only one."""
    best = dict.fromkeys(works, math.inf)
    for turn in range(rounds + (rounds > 1)):
        for name, work in works.items():
            with contextlib.redirect_stdout(io.StringIO()):
                start = time.perf_counter()
                work()
                took = time.perf_counter() - start
            best[name] = min(best[name], took) if turn or rounds == 1 else math.inf
    return best


@cache
def is_present(name):
    if not peers.PRESENT.get(name, True):
        print(f"{name} is absent, and is skipped.")
        return False
    return True


def race(title, unit, entries, rounds=5):
    """Each entry is a name, a function that sets up its work, and the units of work in that."""
    entries = [entry for entry in entries if is_present(entry[0].split()[0])]
    times = seconds({name: set_up() for name, set_up, _ in entries}, rounds)
    costs = {name: times[name] / amount for name, _, amount in entries}
    ours = costs.pop("neuralobj")
    others = (f"{name} {cost:,.0f} ({cost / ours:.2f}x)" for name, cost in costs.items())
    print(f"{title}, {unit}: neuralobj {ours:,.0f}", *others, sep="; ", flush=True)


def random_examples(rows, n_in, n_out):
    rng = random.Random(0)
    return [
        ([rng.random() for _ in range(n_in)], [rng.random() for _ in range(n_out)])
        for _ in range(rows)
    ]


def trainer(examples, hidden, epochs, rate, bounds):
    n_in, n_out = map(len, examples[0])
    options = {"learning_rate": rate, "initial_bounds": bounds, "epochs": epochs, "seed": 1}
    net = create_two_layer_net(n_in, hidden, n_out, **options)
    return lambda: net("train", examples)


def entry(name, peer, examples, hidden, epochs, rate=RATE, bounds=BOUNDS, **options):
    updates = len(examples) * epochs * options.get("nets", 1)
    return name, lambda: peer(examples, hidden, epochs, rate, bounds, **options), updates / 1e9


def one():
    """One net, by 'train'."""
    for examples, hidden, epochs, bounds in (
        (dataset("xor"), 3, 500_000, BOUNDS),
        (dataset("voting"), 10, 2000, BOUNDS),
        (random_examples(500, 64, 10), 32, 400, 0.3),
        (random_examples(500, 784, 10), 100, 60, 0.1),
    ):
        few = max(1, min(epochs, 1500 // len(examples)))
        race(
            f"One net, {len(examples[0][0])}-{hidden}-{len(examples[0][1])}",
            "ns an update",
            [
                entry("neuralobj", trainer, examples, hidden, epochs, bounds=bounds),
                entry("FANN", peers.fann, examples, hidden, epochs // 2, bounds=bounds),
                entry("C", peers.plain_c, examples, hidden, epochs // 2, bounds=bounds),
                entry("JAX scan", peers.jax_scan, examples, hidden, epochs // 2, bounds=bounds),
                entry("scikit-learn", peers.sklearn, examples, hidden, few),
            ],
        )


def many():
    """32 nets on one core, by k_fold_validation."""
    for examples, hidden, epochs in (
        (dataset("xor") * 16, 3, 3000),
        (dataset("voting"), 10, 300),
        (random_examples(500, 64, 10), 32, 40),
    ):
        arguments = examples, 32, hidden, RATE, BOUNDS, epochs
        updates = 31 * len(examples) * epochs
        race(
            f"Many nets, {len(examples[0][0])}-{hidden}-{len(examples[0][1])}",
            "ns an update",
            [
                ("neuralobj", lambda a=arguments: lambda: k_fold_validation(*a), updates / 1e9),
                entry("FANN", peers.fann, examples, hidden, epochs * 8),
                entry("C", peers.plain_c, examples, hidden, epochs * 8),
                entry("JAX vmap", peers.jax_scan, examples, hidden, epochs, nets=32),
            ],
        )


def fann_folds(examples):
    folds = [examples[: part.start] + examples[part.stop :] for part in split(len(examples), 10)]
    works = [peers.fann(rows, 10, 5000, RATE, BOUNDS) for rows in folds]
    return lambda: [work() for work in works]


def folds():
    voting = dataset("voting")
    ours = "neuralobj", lambda: lambda: k_fold_validation(voting, 10, 10, RATE, BOUNDS, 5000), 1e-3
    race("k_fold_validation, voting", "ms", [ours, ("FANN", lambda: fann_folds(voting), 1e-3)], 2)


def plain():
    """One net by 'train', with no extra installed."""
    with mock.patch.dict(os.environ, NEURALOBJ_ENGINE="python"):
        for examples, hidden, epochs, bounds in (
            (dataset("xor"), 3, 30_000, BOUNDS),
            (dataset("voting"), 10, 60, BOUNDS),
            (random_examples(500, 64, 10), 32, 6, 0.3),
        ):
            race(
                f"Plain Python, {len(examples[0][0])}-{hidden}-{len(examples[0][1])}",
                "ns an update",
                [
                    entry("neuralobj", trainer, examples, hidden, epochs, bounds=bounds),
                    entry("scikit-learn", peers.sklearn, examples, hidden, 2000 // len(examples)),
                ],
            )


def start():
    def command(*words):
        return lambda: subprocess.run(words, check=True, capture_output=True)

    def racket():
        oracle = shutil.copy(ROOT / "tests" / "oracle" / "oracle.rkt", folder)
        subprocess.run(["raco", "make", oracle], check=True)
        return command("racket", oracle, ROOT / "transcripts" / "example-1.scm")

    compileall.compile_dir(ROOT / "neuralobj", quiet=1)  # as pip does
    with tempfile.TemporaryDirectory() as folder:
        ours = (
            "neuralobj",
            lambda: command(sys.executable, "-m", "neuralobj", "run", "example-1"),
            1e-3,
        )
        race("run example-1, whole process", "ms", [ours, ("Racket", racket, 1e-3)], 10)


def rows():
    """The other messages. 'train' for no epochs is the checking of examples alone."""
    nets = {
        "16-1": create_neural_net(16, 1, epochs=0),
        "16-10-1": create_two_layer_net(16, 10, 1, epochs=0),
    }
    for shape, net in nets.items():
        for count in (1, 100_000):
            examples, repeats = random_examples(count, 16, 1), max(1, 200 // count)
            data = dict.fromkeys(["train", "test", "error"], examples)
            data["predict"] = [x for x, _ in examples]
            works = {
                m: lambda n=net, m=m, d=d, r=repeats: [n(m, d) for _ in range(r)]
                for m, d in data.items()
            }
            costs = (f"{m} {t / repeats / count * 1e6:.1f}" for m, t in seconds(works, 3).items())
            print(f"{shape}, {count:,} rows, microseconds a row:", ", ".join(costs), flush=True)


def quality(sources=("voting", "wine", "mpg"), runs=10, **options):
    """evaluate's default recipe, and scikit-learn's default MLP and forest on the same folds."""
    for source in sources:
        begun = time.perf_counter()
        result = evaluate(source, runs=runs, seed=1, **options)
        line = f"{source}: neuralobj {result.score.mean:.4f} in {time.perf_counter() - begun:.0f} s"
        if is_present("scikit-learn"):
            parts = [
                [cut(result.table, 10, (seed, n))[:2] for n in range(10)] for seed in seeds(1, runs)
            ]
            for kind in ("MLP", "forest"):
                begun = time.perf_counter()
                score = peers.sklearn_score(result.table, parts, kind)
                line += f"; {kind} {score:.4f} in {time.perf_counter() - begun:.0f} s"
        print(line, flush=True)


ON_ONE_CORE = {"one": one, "many": many, "plain": plain, "rows": rows}
ON_TWO_CORES = {"folds": folds, "start": start, "quality": quality}


def main(names):
    parts = {**ON_ONE_CORE, **ON_TWO_CORES}
    if set(names) - set(parts):
        sys.exit(__doc__)
    if len(names) != 1:  # a process each, since libraries count the cores when they load
        for name in names or parts:
            subprocess.run([sys.executable, "-m", "tests.tools.benchmark", name], check=True)
    elif names[0] not in ("plain", "start", "rows") and not importlib.util.find_spec("llvmlite"):
        print(f"llvmlite is absent, so the part '{names[0]}' is skipped.")
    else:
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(
                0, sorted(os.sched_getaffinity(0))[: 1 + (names[0] in ON_TWO_CORES)]
            )
        parts[names[0]]()


if __name__ == "__main__":
    main(sys.argv[1:])
