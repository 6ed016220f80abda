"""Random sessions, and what Racket prints for them."""

import random
import subprocess
import tempfile
from pathlib import Path

ORACLE = Path(__file__).parent / "oracle.rkt"
DIVIDER = "=====\n"


def racket(sessions):
    """Each session's transcript, all from one Racket process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sessions.scm")
        path.write_text('\n(display "=====\\n")\n'.join(sessions))
        done = subprocess.run(["racket", ORACLE, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split(DIVIDER)


def random_session(seed):
    rng = random.Random(seed)
    kinds = [
        lambda: "0",
        lambda: rng.choice(["1", "-1"]),
        lambda: str(rng.randint(-4, 4)),
        lambda: f"{rng.randint(-9, 9)}/{rng.choice([2, 3, 7, 10])}",
        lambda: rng.choice(["0.0", "-0.0", "1.0", "-1.0", ".5"]),
        lambda: repr(rng.uniform(-3, 3)),
    ]
    kinds = rng.choices(kinds, k=rng.randint(1, 4))
    if rng.random() < 0.15:
        extremes = ["800", "-800", "1e16", "-1e16", "9007199254740993", "1e-200", "1e308", "-1e308"]
        kinds.append(lambda: rng.choice(extremes))
    targets = rng.choices(["0", "1", "1/2", "1/2", "1/3", "0.5", "0.1", "0.9", "1.0"], k=3)

    def vector(width, choose=lambda: rng.choice(kinds)()):
        return f"#({' '.join(choose() for _ in range(width))})"

    def matrix(rows, width):
        return f"({' '.join(vector(width) for _ in range(rows))})"

    def examples():
        pairs = (
            f"({vector(n_in)} {vector(n_out, lambda: rng.choice(targets))})"
            for _ in range(rng.randint(1, 6))
        )
        return f"'({' '.join(pairs)})"

    def set_weights():
        if n_hidden:
            v, w = matrix(n_hidden, n_in + 1), matrix(n_out, n_hidden + output_bias)
            return f"(N 'set-weights '({v} {w}))"
        return f"(N 'set-weights '{matrix(n_out, n_in)})"

    n_in, n_hidden, n_out = rng.randint(1, 5), rng.choice([0, 0, 0, 0, 1, 3, 5]), rng.randint(1, 3)
    rate, epochs = (
        rng.choice(["0.5", "1", "3/10", "2.5", "0", "40"]),
        rng.choice([0, 1, 2, 3, 7, 40]),
    )
    options = f"#:learning-rate {rate} #:epochs {epochs}"
    output_bias = False
    if n_hidden and rng.random() < 0.5:
        output_bias = rng.random() < 0.5
        options += (
            f" #:output-bias {'#t' if output_bias else '#f'} #:bias {rng.choice([1, -1, 0.5])}"
        )
        options += f" #:momentum {rng.choice([0, 0.9])} #:weight-decay {rng.choice([0, 0.01])}"
    if n_hidden:
        sizes = f"{n_in} {n_hidden} {n_out}"
        lines = [f"(define N (create-two-layer-net {sizes} #:shuffle #f {options}))", set_weights()]
    else:
        lines = [f"(define N (create-neural-net {n_in} {n_out} {options}))"]
    lines += [f"(define a {examples()})", f"(define b {examples()})"]
    for _ in range(rng.randint(2, 7)):
        message = rng.choice(["train"] * 4 + ["test"] * 3 + ["trace", "set-weights", "tset"])
        lines.append(
            set_weights() if message == "set-weights" else f"(N '{message} {rng.choice('aab')})"
        )
    return "\n".join([*lines, "(N 'test a)", "(N 'test b)"])
