"""Helpers that several test files share."""

import contextlib
import decimal
import difflib
import importlib.util
import io
import math
import os
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path

import pytest

from neuralobj.session import parse_session, play

ROOT = Path(__file__).parent.parent
TRANSCRIPTS = ROOT / "transcripts"
OR = [((-1, -1), (0,)), ((-1, 1), (1,)), ((1, -1), (1,)), ((1, 1), (1,))]
XOR = [((0.1, 0.1), (0.1,)), ((0.9, 0.1), (0.9,)), ((0.1, 0.9), (0.9,)), ((0.9, 0.9), (0.1,))]


@cache
def correctly_rounded_exp(x):
    return float(decimal.Context(prec=30, traps=[]).exp(decimal.Decimal(x)))


def use_rounded_exp(monkeypatch):
    """For tests of every digit, since platforms round exp in different ways."""
    monkeypatch.setenv("NEURALOBJ_ENGINE", "python")
    monkeypatch.setattr(math, "exp", lambda x: correctly_rounded_exp(float(x)))


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"needs {module}")


def printed(function, *arguments, **options):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        function(*arguments, **options)
    return text.getvalue()


def transcript(session_text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return printed(lambda: list(play(parse_session(session_text))))


def golden(name):
    return (TRANSCRIPTS / f"{name}.txt").read_text()


def assert_same_text(found, expected):
    if found != expected:
        lines = (text.splitlines(keepends=True) for text in (expected, found))
        pytest.fail("".join(difflib.unified_diff(*lines, "expected", "found")), pytrace=False)


def environment(**variables):
    inherited = {name: x for name, x in os.environ.items() if name != "NEURALOBJ_ENGINE"}
    return {**inherited, "PYTHONPATH": str(ROOT), **variables}


def python(code, **variables):
    """Run code in a new process."""
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=environment(**variables),
        timeout=600,
    )
