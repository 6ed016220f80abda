"""Finds examples that no single-layer net can get right together, with a proof.

Take each example's inputs, negated if its target is below 0.5. A unit is right on them all if its
weights make a positive sum with each. By Gordan's theorem, no weights do so just when some positive
multiples of those vectors add up to nothing. The simplex method looks for such multiples.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

ROUNDING = 1e-9  # in the search, which is in floats
MOST_IN_A_PROOF = 25  # vectors; exact arithmetic on more takes seconds
MOST_WORK = 2_000_000  # vectors, times the square of their length
PIVOTS = 20  # for each equation, after which the search is given up


def cancelling(vectors: Sequence[Sequence[Any]]) -> dict[int, Fraction]:
    """Multiples, by place, of some of the vectors whose sum is exactly 0; or none."""
    sample = vectors[: MOST_WORK // len(vectors[0]) ** 2]
    sizes = [max(abs(float(x)) for x in vector) or 1.0 for vector in sample]
    scaled = [[float(x) / size for x in vector] for vector, size in zip(sample, sizes)]
    places = list(_multiples(scaled, 1.0, ROUNDING)) if scaled else []
    if not 0 < len(places) <= MOST_IN_A_PROOF:
        return {}
    exact = _multiples([list(map(Fraction, vectors[n])) for n in places], Fraction(1), 0)
    return dict(sorted((places[n], multiple) for n, multiple in exact.items()))


def _multiples(vectors: list[list[Any]], one: Any, rounding: float) -> dict[int, Any]:
    """Positive ones that add up to 1, by the first phase of the simplex method."""
    # An equation for each component, and one for the multiples' total. The last column is the
    # right-hand side. Each starts with a slack of its own, and all the slack has to go.
    rows = [[*components, 0 * one] for components in zip(*vectors)] + [[one] * (len(vectors) + 1)]
    solved_for: dict[int, int] = {}  # the vector that has taken each equation's slack's place
    for _ in range(PIVOTS * len(rows)):
        with_slack = [row for n, row in enumerate(rows) if n not in solved_for]
        *gains, slack = map(sum, zip(*with_slack)) if with_slack else [0]
        if slack <= rounding:
            return {k: rows[n][-1] for n, k in solved_for.items() if rows[n][-1] > rounding}
        k = gains.index(max(gains))
        limits = [
            (row[-1] / row[k], n in solved_for, n)
            for n, row in enumerate(rows)
            if row[k] > rounding
        ]
        if gains[k] <= rounding or not limits:
            break
        n = min(limits)[-1]
        pivot = [x / rows[n][k] for x in rows[n]]
        rows = [[x - row[k] * p for x, p in zip(row, pivot)] for row in rows]
        rows[n], solved_for[n] = pivot, k
    return {}
