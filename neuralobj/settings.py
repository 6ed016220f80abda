"""Checks on sizes, rates and seeds."""

import math
import os
import reprlib
from numbers import Integral, Real
from typing import Any

from neuralobj import limits
from neuralobj.engine.generator import MASK
from neuralobj.errors import InputError, InputTypeError


def whole(name: str, value: Any, least: int = 1, most: int = limits.COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputTypeError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    if not least <= int(value) <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}")
    return int(value)


def amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    size: Any = value
    if not 0 <= size <= 1e300:
        raise InputError(f"{name} must be from 0 to 1e300")
    return math.fabs(size)


def switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise InputTypeError(f"{name} must be true or false, not {reprlib.repr(value)}")
    return bool(value)


def chosen_seed(seed: Any) -> int:
    """The seed as 64 bits, or a new one that is short enough to type."""
    if seed is None:
        return int.from_bytes(os.urandom(4), "big")
    return whole("seed", seed, -(2**63), MASK) & MASK


def check_size(*shapes: tuple[int, int]) -> None:
    """Refuse matrices, given as (rows, columns), that are too large together."""
    weights = sum(rows * columns for rows, columns in shapes)
    if weights > limits.WEIGHTS:
        raise InputError(f"{weights:,} weights are more than the limit of {limits.WEIGHTS:,}")
