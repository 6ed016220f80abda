"""How sure a result is: 95% intervals for a score, and for a difference between two."""

import math
import statistics
from collections import Counter
from decimal import Context
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from neuralobj.kernel import Vector

CHANCE = 0.05  # that an interval misses, or that any of those in one comparison does
Z = 1.959964  # 95% of a normal distribution lies within this many deviations
OVERLAP = 1.5  # how much more a cross-validated mean square varies than one on as many new rows
WIDEST = 50  # in the logarithm of an RMSE, so that its bounds stay finite
LEAST_SPREAD = 2  # the variance of a squared normal error, over the square of its mean
FEWEST_RUNS = 3  # from which their spread says anything about their median


class Score(NamedTuple):
    mean: float
    sd: float  # over runs
    low: float
    high: float


class Difference(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def is_real(self) -> bool:
        return self.low > 0 or self.high < 0


def deviation(scores: Vector) -> float:
    """The standard deviation, rounded once. statistics.stdev rounds twice before Python 3.11."""
    if len(scores) < 2:
        return 0.0
    variance, precise = statistics.variance(map(Fraction, scores)), Context(prec=50)
    return float(precise.sqrt(precise.divide(variance.numerator, variance.denominator)))


def effective_rows(group_numbers: list[int]) -> float:
    """A group counts as one row, and unequal groups as fewer (Kish's effective sample size)."""
    return len(group_numbers) ** 2 / sum(size * size for size in Counter(group_numbers).values())


def accuracy_interval(accuracy: float, rows: float) -> tuple[float, float]:
    """The upper end allows for one more right answer.

    Holding a row out leaves its class short in training, so a small table's score is too low.
    """
    return wilson_interval(accuracy, rows)[0], wilson_interval(min(1, accuracy + 1 / rows), rows)[1]


def wilson_interval(accuracy: float, rows: float) -> tuple[float, float]:
    """Wilson's interval, for fewer rows than there are. More runs add none.

    Each row also trains the nets that answer the others, so chance likenesses between two rows
    count twice. That doubles the variance of guessing, and fades as the answers become sure.
    """
    sureness = max(0.0, 2 * accuracy - 1)
    weight = Z * Z * (2 - sureness * sureness) / rows
    centre = (accuracy + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * accuracy * (1 - accuracy) + weight * weight / 4) / (1 + weight)
    return max(0.0, min(accuracy, centre - reach)), min(1.0, max(accuracy, centre + reach))


def rmse_interval(rmse: float, row_squares: Vector, rows: float) -> tuple[float, float]:
    """From the spread of the rows' squared errors.

    It is found for the logarithm, since a mean square errs further upwards than downwards. A few
    rows seldom show how large errors get, so their spread counts as at least a normal error's.
    """
    mean = statistics.fmean(row_squares)
    if not mean:
        return 0.0, 0.0
    spread = max(LEAST_SPREAD, statistics.variance([square / mean for square in row_squares]))
    factor = math.exp(min(WIDEST, mean_margin(spread, rows) / 2))
    return rmse / factor, rmse * factor


def of_shares(runs: Vector, baseline: Vector, chance: float) -> Difference:
    """For paired runs that each gave 1 or 0: Agresti and Min's interval.

    It adds half a run of each kind, so that runs which all agree still leave some doubt.
    """
    count = len(runs) + 2
    gains = 0.5 + sum(a > b for a, b in zip(runs, baseline))
    losses = 0.5 + sum(a < b for a, b in zip(runs, baseline))
    centre = (gains - losses) / count
    error = math.sqrt(gains + losses - count * centre * centre) / count
    margin = t_quantile(count - 1, chance) * error
    mean = (gains - losses) / len(runs)
    return Difference(mean, max(-1.0, centre - margin), min(1.0, centre + margin))


def of_medians(runs: Vector, baseline: Vector, most: float, chance: float) -> Difference:
    """For errors from 0 to `most`. The margins of the two medians add as squares.

    Stuck runs end far from the others, so it goes by ranks and not by a variance.
    """
    gap = statistics.median(runs) - statistics.median(baseline)
    if len(runs) < FEWEST_RUNS:
        return Difference(gap, -most, most)
    (down, up), (its_down, its_up) = (_median_margins(x, chance) for x in (runs, baseline))
    below, above = math.sqrt(down**2 + its_up**2), math.sqrt(up**2 + its_down**2)
    return Difference(gap, gap - below, gap + above)


def _median_margins(values: Vector, chance: float) -> tuple[float, float]:
    """How far below and above their median the true one may be, by the sign test."""
    ranked, count = sorted(values), len(values)
    tails = (ways / 2**count for ways in accumulate(math.comb(count, n) for n in range(count)))
    rank, stretch = next(n for n, tail in enumerate(tails) if tail > chance / 2) - 1, 1.0
    if rank < 0:  # even the least and the most are too likely to miss it, so go beyond them
        reached = -statistics.NormalDist().inv_cdf(0.5**count)
        rank, stretch = 0, t_quantile(count - 1, chance) / reached
    middle = statistics.median(ranked)
    return stretch * (middle - ranked[rank]), stretch * (ranked[-1 - rank] - middle)


def mean_margin(variance: float, rows: float, of_runs: float = 0, chance: float = CHANCE) -> float:
    """Half the interval for the mean of held-out rows' scores that have this variance.

    `of_runs` is what the luck of the runs adds to the variance of that mean.
    """
    quantile = t_quantile(max(1, round(rows) - 1), chance)
    return quantile * math.sqrt(OVERLAP * variance / rows + of_runs)


def t_quantile(freedom: int, chance: float = CHANCE) -> float:
    """The size of t that Student's distribution passes with this chance, by bisection."""
    freedom = min(freedom, 2000)  # beyond which it moves by less than 0.1%
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - chance else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)), which is a finite series in cos(angle)."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series = math.sin(angle) * total
    return 2 / math.pi * (angle + series) if odd else series
