"""Checks on what a program gives back: its shape, and how near its numbers are."""

import math
import random
from itertools import groupby
from typing import Any

from neuralobj.errors import listed, shorten
from neuralobj.grader.marks import Misshapen
from neuralobj.kernel import Example, Matrix

TOLERANCE = 1e-5  # enough for single floats, or six printed digits
TARGETS = [0.125, 0.25, 0.75, 0.875]


def is_number(x: object) -> bool:
    return type(x) in (int, float) and (type(x) is float or abs(x) < 2**1000)  # type: ignore[arg-type]


def shape_of(x: Any) -> tuple[int, int] | None:
    """The rows and columns, if it is a matrix of numbers."""
    if not (isinstance(x, list) and x and all(isinstance(row, list) and row for row in x)):
        return None
    is_even = all(len(row) == len(x[0]) and all(map(is_number, row)) for row in x)
    return (len(x), len(x[0])) if is_even else None


def is_near(found: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """For numbers, or for lists of them to any depth."""
    if isinstance(expected, list):
        is_alike = isinstance(found, list) and len(found) == len(expected)
        return is_alike and all(is_near(a, b, tolerance) for a, b in zip(found, expected))
    return is_number(found) and math.isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance)


def shown(x: Any) -> str:
    def text(x: Any, depth: int) -> str:
        if isinstance(x, list):
            return f"({' '.join(text(item, depth + 1) for item in x[:20])})" if depth < 5 else "..."
        return f"{x:.6g}" if is_number(x) else "nothing" if x is None else str(x)

    return shorten(text(x, 0), 200)


def described(x: Any) -> str:
    return f"a {len(x)} by {len(x[0])} matrix, {shown(x)}" if shape_of(x) else shown(x)


def number(x: Any) -> float:
    if not is_number(x):
        raise Misshapen(f"It should return a number, and returns {described(x)}.")
    return float(x)


def v_and_w(x: Any, like: list[Matrix]) -> list[Matrix]:
    """The result, if it is a list of V and W with the shapes of these."""
    if not (isinstance(x, list) and len(x) == 2 and all(map(shape_of, x))):
        raise Misshapen(f"It should return a list of V and W, and returns {described(x)}.")
    found, right = ([f"{len(m)} by {len(m[0])}" for m in pair] for pair in (x, like))
    if found != right:
        raise Misshapen(f"V and then W should be {listed(right)}, and are {listed(found)}.")
    return x


def small_matrix(rows: int, columns: int, rng: random.Random, bound: float = 1.5) -> Matrix:
    """Of eighths, which are easy to read and exact in single floats; never 0."""
    eighths = [n / 8 for n in range(int(-8 * bound), int(8 * bound) + 1) if n]
    return [[rng.choice(eighths) for _ in range(columns)] for _ in range(rows)]


def small_case(
    sizes: tuple[int, ...], count: int, rng: random.Random
) -> tuple[list[Matrix], list[Example]]:
    """The weights of a net with layers of these sizes, and so many examples for it."""
    widths = [1 + sizes[0], sizes[1]] if len(sizes) == 3 else sizes  # two layers have a bias
    weights = [small_matrix(rows, width, rng) for rows, width in zip(sizes[1:], widths)]
    inputs = small_matrix(count, sizes[0], rng)
    return weights, [(x, [rng.choice(TARGETS) for _ in range(sizes[-1])]) for x in inputs]


def row_numbers(rows: list[int]) -> str:
    """As people count them, from 1, with runs written as 3-7."""
    in_step = groupby(enumerate(rows), lambda pair: pair[1] - pair[0])
    runs = ([row + 1 for _, row in run] for _, run in in_step)
    texts = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"{'row' if len(rows) == 1 else 'rows'} {', '.join(texts)}"
