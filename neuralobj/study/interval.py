"""A 95% interval for the mean score of repeated cross-validation."""

import math
import statistics


def half_width(fold_scores: list[float], k: int) -> float:
    """Nadeau and Bengio's corrected resampled t interval (2003).

    The folds' training rows overlap, so the usual variance of a mean, s^2 / J, would vanish with
    more runs. The correction adds s^2 times the ratio of test rows to training rows.
    """
    variance = statistics.variance(fold_scores) * (1 / len(fold_scores) + 1 / (k - 1))
    return t_quantile(len(fold_scores) - 1) * math.sqrt(variance)


def t_quantile(freedom: int) -> float:
    """The t that 95% of Student's distribution lies within, by bisection."""
    freedom = min(freedom, 2000)  # beyond which it moves by less than 0.1%
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 0.95 else (low, angle)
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
