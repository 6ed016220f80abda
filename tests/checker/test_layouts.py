"""Generated layouts: wrong numbers never pass, even with the right ones printed beside them."""

import random
from functools import cache

import pytest
from ports import SESSIONS, mistakes_of, port, random_mistake

from neuralobj.checker.verdict import Checker
from neuralobj.session import read_session

OWN = ["", "", "out", "output =", "got", "o:", "->", "y", "mine", "net says", "prediction"]
RIGHT = ["", "", "should be", "expected", "vs", "book:", "ref", "|", "answer", "output"]
HEADINGS = ["", "Test", "Network outputs:", "Iteration 1", "> (test)", "Results with these weights"]
NOISE = [
    "",
    "Net 3-2-3, rate 0.3, 10 epochs",
    "sigma = 1.0, took 0.042 s",
    "Epoch 1: error 0.61\nEpoch 2: error 0.58\nEpoch 3: error 0.55",
    "Final weights:\n1.0123 0.9876 1.2345\n0.8765 1.1111 0.7777\n",
    "Accuracy: 0.75",
]


@cache
def checker(session):
    return Checker(read_session(session))


def lay_out(rng, session, own, right=None):
    """A random way of printing `own`, and with `right` those results somewhere too."""
    number = rng.choice(["{!r}", "{:.6f}", "{:.8g}", "{:.7e}"]).format
    brackets, comma = rng.choice(["{}", "[{}]", "({})"]), rng.choice([" ", ", ", "\t"])
    own_word, right_word = rng.choice(OWN), rng.choice(RIGHT)
    index = rng.choice(["", "", "{}", "{}:", "Example {}:", "Iteration {}:", ">"])
    echoes = rng.sample(
        ["in {x}", "{x}", "target {c}", "{c}"][rng.randrange(2) :: 2], rng.randrange(3)
    )
    error_word = rng.choice(["", "Error", "SSE =", "Error rate:", "Average error", "Total error"])
    heading, right_first = rng.choice(HEADINGS), rng.random() < 0.5
    where = rng.choice(["beside", "below", "after the test", "at the end"]) if right else None

    def vector(values, number=number):
        return brackets.format(comma.join(map(number, values)))

    def in_order(mine, theirs):
        return [theirs, mine] if right_first else [mine, theirs]

    def test(results, word, beside=None):
        lines = [heading]
        for n, (x, c) in enumerate(SESSIONS[session][0]):
            start = [
                index.format(n + 1),
                *(e.format(x=vector(x, str), c=vector(c, str)) for e in echoes),
            ]
            cells = [f"{word} {vector(results[0][n])}"]
            if beside:
                cells = in_order(cells[0], f"{right_word} {vector(beside[0][n])}")
            lines.append(" ".join(start) + " " + joint.join(cells))
        errors = [f"{error_word} {number(results[1])}"]
        if beside:
            errors = in_order(errors[0], f"{right_word} {number(beside[1])}")
        return "\n".join([*lines, joint.join(errors)])

    joint = "\n" if where == "below" else " "
    if where in ("beside", "below"):
        parts = [test(mine, own_word, theirs) for mine, theirs in zip(own, right)]
    else:
        parts = [test(results, own_word) for results in own]
        theirs = [test(results, right_word) for results in right or []]
        if where == "after the test":
            parts = [part for pair in zip(parts, theirs) for part in in_order(*pair)]
        elif where:
            parts = in_order("\n".join(parts), "\n".join(theirs))
    return "".join(f"{rng.choice(NOISE)}\n{part}\n" for part in parts) + rng.choice(NOISE)


def spoiled(rng, session, right):
    """The results of a planted mistake, or the right ones with one number off."""
    if rng.random() < 0.5:
        name = rng.choice([name for name in mistakes_of(session) if name != "approximate"])
        return port(session, {name: random_mistake(rng, name)})
    (rows, error), slip = right[1], rng.choice([0.001, 0.05])
    rows = [list(row) for row in rows]
    if rng.random() < 0.3:
        return [right[0], (rows, error + slip)]
    rng.choice(rows)[-1] += slip
    return [right[0], (rows, error)]


@pytest.mark.parametrize("session", SESSIONS)
def test_wrong_numbers_never_pass(session, count=200):
    right = port(session, {})
    wrongs = [spoiled(random.Random(n), session, right) for n in range(count // 5)]
    wrongs = [wrong for wrong in wrongs if wrong != right]
    for seed in range(count):
        rng = random.Random(seed)
        text = lay_out(rng, session, rng.choice(wrongs), right if seed % 4 else None)
        assert not checker(session).check(text, with_notes=False, effort=0), text


@pytest.mark.parametrize("session", SESSIONS)
def test_right_numbers_pass_in_any_layout(session, count=200):
    right = port(session, {})
    for seed in range(count):
        text = lay_out(random.Random(seed), session, right)
        result = checker(session).check(text, with_notes=False)
        assert result.verdict == "equivalent", f"{text}\n{result}"
