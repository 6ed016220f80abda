"""A 95% interval for the mean score of repeated cross-validation."""

import math
import statistics

Z = 1.959964  # 95% of a normal distribution lies within this many deviations
OVERLAP = 1.5  # how much more a cross-validated mean square varies than one on as many new rows
WIDEST = 50  # in the logarithm of an RMSE, so that its bounds stay finite
LEAST_SPREAD = 2  # the variance of a squared normal error, over the square of its mean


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


def rmse_interval(rmse: float, row_squares: list[float], rows: float) -> tuple[float, float]:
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


def mean_margin(variance: float, rows: float, of_runs: float = 0, share: float = 0.95) -> float:
    """Half the interval for the mean of held-out rows' scores that have this variance.

    `of_runs` is what the luck of the runs adds to the variance of that mean.
    """
    quantile = t_quantile(max(1, round(rows) - 1), share)
    return quantile * math.sqrt(OVERLAP * variance / rows + of_runs)


def t_quantile(freedom: int, share: float = 0.95) -> float:
    """The t that this share of Student's distribution lies within, by bisection."""
    freedom = min(freedom, 2000)  # beyond which it moves by less than 0.1%
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < share else (low, angle)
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
