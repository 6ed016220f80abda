"""A 95% interval for the mean score of repeated cross-validation."""

import math
import statistics

Z = 1.959964  # 95% of a normal distribution lies within this many deviations
NORMAL_SPREAD = 2  # the variance of a squared normal error, over the square of its mean
WIDEST = 50  # in the logarithm of an RMSE, so that its bounds stay finite


def accuracy_interval(
    accuracy: float, fold_scores: list[float], k: int, rows: float
) -> tuple[float, float]:
    """Wilson's interval for this many rows, widened to the folds' own if that reaches further."""
    weight = Z * Z / rows
    centre = (accuracy + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * accuracy * (1 - accuracy) + weight * weight / 4) / (1 + weight)
    margin = half_width(fold_scores, k)
    low, high = min(centre - reach, accuracy - margin), max(centre + reach, accuracy + margin)
    return max(0.0, low), min(1.0, high)


def rmse_interval(
    rmse: float, fold_squares: list[float], k: int, rows: float, row_squares: list[float]
) -> tuple[float, float]:
    """From the spread of the squared errors over rows or over folds, whichever is wider.

    It is found for the logarithm, since a mean square errs further upwards than downwards. A few
    rows seldom show how large errors get, so their spread counts as at least a normal error's.
    """
    mean = statistics.fmean(row_squares)
    if not mean:
        return 0.0, 0.0
    spread = max(NORMAL_SPREAD, statistics.variance([square / mean for square in row_squares]))
    by_rows = t_quantile(max(1, round(rows) - 1)) * math.sqrt(spread / rows)
    by_folds = half_width([square / mean for square in fold_squares], k)
    factor = math.exp(min(WIDEST, max(by_rows, by_folds) / 2))
    return rmse / factor, rmse * factor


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
