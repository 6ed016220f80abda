"""The package against Racket. NEURALOBJ_SESSIONS sets how many random sessions are played."""

import math
import os
import random
import shutil
import struct

import pytest
from oracle.random_sessions import racket, random_session
from support import TRANSCRIPTS, assert_same_text, golden, transcript

from neuralobj.scheme.printer import format_float

pytestmark = pytest.mark.skipif(not shutil.which("racket"), reason="needs racket")


@pytest.fixture(scope="module")
def random_pairs():
    sessions = list(map(random_session, range(int(os.environ.get("NEURALOBJ_SESSIONS", 300)))))
    return list(zip(sessions, racket(sessions), strict=True))


@pytest.fixture(scope="module")
def same_exp():
    arguments = [n / 97 for n in range(-2000, 2000, 3)]
    (text,) = racket([f"(for ([x '({' '.join(map(repr, arguments))})]) (displayln (exp x)))"])
    if list(map(float, text.split())) != list(map(math.exp, arguments)):
        pytest.skip("Racket has another exp than this Python")


def test_random_sessions(same_exp, random_pairs, engine):
    for session, expected in random_pairs:
        assert_same_text(f"{session}\n{transcript(session)}", f"{session}\n{expected}")


def test_the_golden_transcripts_are_what_racket_prints():
    paths = sorted(TRANSCRIPTS.glob("*.scm"))
    sessions = [f"(use-correctly-rounded-exp!) {path.read_text()}" for path in paths]
    assert racket(sessions) == [golden(path.stem) for path in paths]


def test_floats_print_as_in_racket():
    rng = random.Random(1)
    numbers = [x for (x,) in struct.iter_unpack("d", rng.randbytes(8000)) if math.isfinite(x)]
    numbers += [
        float(f"{rng.uniform(-10, 10):.{digits}f}e{exponent}")
        for digits in range(17)
        for exponent in range(-8, 24)
    ]
    # Many of these lie exactly between two shortest forms, as 644032739753519.25 does.
    numbers += [rng.getrandbits(bits) / 2**n for bits in range(1, 54) for n in range(40)]
    (expected,) = racket([f"(for-each displayln '({' '.join(map(repr, numbers))}))"])
    assert list(map(format_float, numbers)) == expected.split()


def test_display_prints_as_in_racket():
    session = """(define d '((#(1 -2/4) #(1e21)) "a b" x 'y #t))
        (display d) (newline) (displayln "one\\ttwo\\n\\\\n") (display 1.50) (display 'word)"""
    assert [transcript(session)] == racket([session])
