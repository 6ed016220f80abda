"""Seeded damage to each reader's samples gives a result or an InputError, and nothing else."""

import random
import re

import pytest
from tools.fuzz.readers import READERS, feed

PIECES = [*"()[]{}'\",;:#|\\\t\n -.?/0", "1e999", "nan", "1/0", "#f", "null", "\u0663", "9" * 500]


def damaged(rng, text):
    parts = re.findall(r"[\w.]+|\W", text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(parts) + 1)
        parts[start : start + rng.choice([0, 1, 1, 8])] = rng.choice(
            [[], [rng.choice(PIECES)], parts[:3]]
        )
    return "".join(parts)


@pytest.mark.parametrize("name", READERS)
def test_damaged_input(name):
    rng, samples = random.Random(name), READERS[name][1]
    assert all(feed(name, sample) for sample in samples)
    count = 20 if name == "output" else 250  # each wrong output is searched for mistakes
    accepted = [feed(name, damaged(rng, rng.choice(samples))) for _ in range(count)]
    assert any(accepted)
