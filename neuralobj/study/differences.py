"""Paired intervals for how much one combination of settings differs from another."""

import math
import statistics
from itertools import accumulate
from typing import NamedTuple

from neuralobj.kernel import Vector
from neuralobj.study.interval import mean_margin, t_quantile

CHANCE = 0.05  # of claiming any difference where there is none, among all the comparisons
FEWEST_RUNS = 3  # from which their spread says anything about their median


class Difference(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def is_real(self) -> bool:
        return self.low > 0 or self.high < 0


def of_shares(runs: Vector, baseline: Vector, comparisons: int) -> Difference:
    """For runs that each gave 1 or 0: Agresti and Min's interval, with Bonferroni's allowance.

    It adds half a run of each kind, so that runs which all agree still leave some doubt.
    """
    count = len(runs) + 2
    gains = 0.5 + sum(a > b for a, b in zip(runs, baseline))
    losses = 0.5 + sum(a < b for a, b in zip(runs, baseline))
    centre = (gains - losses) / count
    deviation = math.sqrt(gains + losses - count * centre * centre) / count
    margin = t_quantile(count - 1, 1 - CHANCE / comparisons) * deviation
    mean = (gains - losses) / len(runs)
    low, high = max(-1.0, centre - margin), min(1.0, centre + margin)
    return Difference(mean, min(mean, low), max(mean, high))


def of_medians(runs: Vector, baseline: Vector, most: float, comparisons: int) -> Difference:
    """For errors from 0 to `most`. It joins the medians' own intervals, as Zou and Donner do.

    Stuck runs end far from the others, so it goes by ranks and not by a variance.
    """
    gap = statistics.median(runs) - statistics.median(baseline)
    if len(runs) < FEWEST_RUNS:
        return Difference(gap, -most, most)
    below, above = _median_margins(runs, CHANCE / comparisons)
    baseline_below, baseline_above = _median_margins(baseline, CHANCE / comparisons)
    low, high = gap - math.hypot(below, baseline_above), gap + math.hypot(above, baseline_below)
    return Difference(gap, low, high)


def _median_margins(values: Vector, chance: float) -> tuple[float, float]:
    """How far below and above their median the true one may be, by the sign test."""
    ranked, count = sorted(values), len(values)
    tails = (ways / 2**count for ways in accumulate(math.comb(count, n) for n in range(count)))
    rank, stretch = next(n for n, tail in enumerate(tails) if tail > chance / 2) - 1, 1.0
    if rank < 0:  # even the least and the most are too likely to miss it, so go beyond them
        reached = -statistics.NormalDist().inv_cdf(0.5**count)
        rank, stretch = 0, t_quantile(count - 1, 1 - chance) / reached
    middle = statistics.median(ranked)
    return stretch * (middle - ranked[rank]), stretch * (ranked[-1 - rank] - middle)


def margin_by_rows(
    by_row: Vector, by_run: Vector, rows: float, is_accuracy: bool, comparisons: int
) -> float:
    """Half the interval for a difference in held-out rows' mean scores.

    It allows for the luck of which rows there are, and for that of the runs. `by_row` has each
    row's difference averaged over the runs, and `by_run` each run's averaged over the rows.
    """
    variance = statistics.variance(by_row) + (1 / rows if is_accuracy else 0)  # one row's doubt
    of_runs = statistics.variance(by_run) / len(by_run) if len(by_run) > 1 else 0
    return mean_margin(variance, rows, of_runs, 1 - CHANCE / comparisons)
