"""Checks on sizes, rates and seeds."""

import math
import os
import reprlib
from collections.abc import Callable, Iterable
from functools import partial
from numbers import Integral, Real
from typing import Any

from neuralobj import limits
from neuralobj.errors import InputError, InputTypeError
from neuralobj.generator import MASK
from neuralobj.net import Settings


def check_int(name: str, value: object, least: int = 1, most: int = limits.COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputTypeError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    if not least <= int(value) <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}")
    return int(value)


def check_nonnegative(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    size: Any = value
    if not 0 <= size <= 1e300:
        raise InputError(f"{name} must be from 0 to 1e300")
    return math.fabs(size)  # which turns -0.0 into 0.0


def check_real(name: str, value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and value < 0:
        return -check_nonnegative(f"the size of {name}", -value)
    return check_nonnegative(name, value)


def check_share(name: str, value: object) -> float:
    share = check_nonnegative(name, value)
    if share >= 1:
        raise InputError(f"{name} must be from 0 up to, but not including, 1")
    return share


def check_timeout(seconds: object) -> None:
    if not check_nonnegative("timeout", seconds):
        raise InputError("timeout must be more than 0 seconds")


def check_bool(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputTypeError(f"{name} must be true or false, not {reprlib.repr(value)}")
    return bool(value)


def check_seed(seed: object) -> int:
    """The seed as 64 bits, or for None a new one that is short enough to type."""
    if seed is None:
        return int.from_bytes(os.urandom(4), "big")
    return check_int("seed", seed, -(2**63), MASK) & MASK


_CHECKS: dict[str, Callable[[str, object], object]] = {
    "n_in": check_int,
    "n_hidden": check_int,
    "n_out": check_int,
    "learning_rate": check_nonnegative,
    "initial_bounds": check_nonnegative,
    "epochs": partial(check_int, least=0),
    "shuffle": check_bool,
    "bias": check_real,
    "output_bias": check_bool,
    "momentum": check_share,
    "weight_decay": check_nonnegative,
    "seed": lambda _, seed: check_seed(seed),
}


def check_settings(**settings: object) -> Settings:
    """A factory's arguments, as Python's own ints, floats and bools."""
    return {name: _CHECKS[name](name, value) for name, value in settings.items()}


def count_weights(shapes: Iterable[tuple[int, int]]) -> int:
    """In matrices given as (rows, columns)."""
    return sum(int(rows) * int(columns) for rows, columns in shapes)


def check_size(shapes: Iterable[tuple[int, int]], copies: int = 1) -> None:
    """Refuse matrices that are too large together."""
    weights = copies * count_weights(shapes)
    if weights > limits.WEIGHTS:
        raise InputError(f"{weights:,} weights are more than the limit of {limits.WEIGHTS:,}")
