"""Examples, input vectors and weights: checked once on the way in, and packed for the engines."""

import math
import reprlib
import struct
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from numbers import Real
from typing import Any

from neuralobj import limits
from neuralobj.engine.job import Examples, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError, InputTypeError, at, counted
from neuralobj.scheme.numbers import Number, inexact, plain
from neuralobj.scheme.reader import read_datum

BIAS = 0.5  # the extra first input of everything two-layer

_LISTS = {list, tuple}
_TOO_LONG = 10**limits.DIGITS


def is_number(value: Any) -> bool:
    return type(value) not in _LISTS and isinstance(value, (Real, Decimal))


def unwrap(value: Any) -> Any:
    """A NumPy or pandas value as lists and numbers, and anything else as it is."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def as_list(value: Any, what: str) -> list[Any]:
    """Anything that has items in an order."""
    if type(value) in _LISTS:
        return list(value)
    value = unwrap(value)
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputTypeError(f"expected {what}, not {reprlib.repr(value)}")
    return list(value)


def parsed(data: Any) -> Any:
    return read_datum(data) if isinstance(data, str) else data


def real_number(value: Any) -> Number:
    value = unwrap(value)
    if not is_number(value):
        raise InputTypeError(f"{reprlib.repr(value)} is not a real number")
    number = plain(value)
    if isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        raise InputError(f"a ratio has more than the limit of {limits.DIGITS} digits")
    if not math.isfinite(inexact(number)):
        raise InputError(f"{inexact(number)} is not a finite number")
    return number


def _vector(value: Any, width: int | None, noun: str) -> list[Number]:
    value = unwrap(value)
    items = [value] if is_number(value) else as_list(value, f"a list of {noun}s")
    if width is not None and len(items) != width:
        raise InputError(f"has {counted(len(items), noun)}; expected {width}")
    if not items:
        raise InputError(f"has no {noun}s")
    numbers = []
    for place, item in enumerate(items, 1):
        try:
            numbers.append(real_number(item))
        except InputError as error:
            raise type(error)(f"{noun} {place}: {error}") from None
    return numbers


def _ordinary(rows: Sequence[Any], width: int | None, prefix: Sequence[float]) -> Vectors | None:
    """The rows packed, if they are plainly right. All the loops here run in C."""
    kinds = set(map(type, rows))
    if len(kinds) == 1 and hasattr(rows[0], "tolist"):
        rows = list(map(type(rows[0]).tolist, rows))
        kinds = set(map(type, rows))
    if kinds <= {float, int}:
        rows = list(zip(rows))
    elif not kinds <= _LISTS:
        return None
    if not rows[0] or not set(map(type, chain.from_iterable(rows))) <= {float, int, bool}:
        return None
    try:
        vectors = Vectors(rows, width or len(rows[0]), prefix)
        return vectors if math.isfinite(sum(map(sum, rows))) else None
    except (struct.error, OverflowError):
        return None


def read_vectors(
    rows: Sequence[Any], width: int | None, label: str, noun: str, prefix: Sequence[float] = ()
) -> Vectors:
    """Rows of `width` numbers, or as wide as the first. An error starts like "example 3"."""
    if vectors := _ordinary(rows, width, prefix):
        return vectors
    checked = []
    for n, row in enumerate(rows, 1):
        with at(f"{label} {n}"):
            checked.append(_vector(row, width, noun))
        width = len(checked[0])
    return Vectors(checked, len(checked[0]), prefix)


def read_pairs(data: Any) -> tuple[list[Any], list[Any]]:
    """The inputs and the targets of some examples, not yet looked into."""
    pairs = as_list(parsed(data), "examples, as (inputs, targets) pairs")
    if not pairs:
        raise InputError("there are no examples")
    if not (set(map(type, pairs)) <= _LISTS and set(map(len, pairs)) == {2}):
        for n, pair in enumerate(pairs):
            with at(f"example {n + 1}"):
                pairs[n] = as_list(pair, "an (inputs, targets) pair")
                if len(pairs[n]) != 2:
                    parts = counted(len(pairs[n]), "part")
                    raise InputError(f"has {parts}; expected an (inputs, targets) pair")
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def read_examples(
    data: Any, n_in: int | None = None, n_out: int | None = None, prefix: Sequence[float] = ()
) -> Examples:
    """Examples in any of their forms, with `prefix` put before each one's inputs."""
    inputs, targets = read_pairs(data)
    return Examples(
        read_vectors(inputs, n_in, "example", "input", prefix),
        read_vectors(targets, n_out, "example", "target"),
    )


def unreachable_target(examples: Examples) -> str | None:
    """Says which target, if any, lies outside a sigmoid's range."""
    targets = examples.targets.doubles
    if min(targets) >= 0 and max(targets) <= 1:
        return None
    place = next(place for place, target in enumerate(targets) if not 0 <= target <= 1)
    return (
        f"example {place // examples.targets.width + 1}: a sigmoid cannot reach the target"
        f" {targets[place]!r}, which is outside 0 to 1; scale_data brings examples into range"
    )


def reachable(examples: Examples) -> Examples:
    if complaint := unreachable_target(examples):
        raise InputError(complaint)
    return examples


def one_or_many(data: Any) -> tuple[list[Any], bool]:
    """Input vectors as a list of them, and whether they came as one. A flat list is one."""
    data = unwrap(parsed(data))
    items = [data] if is_number(data) else as_list(data, "an input vector, or a list of them")
    single = not items or isinstance(items[0], str) or not isinstance(items[0], Iterable)
    return [items] if single else items, single


def read_matrix(data: Any, name: str, rows: int | None = None, width: int | None = None) -> Vectors:
    """Weights, with one row a unit."""
    items = as_list(data, f"{name} as a list of rows")
    if not items or len(items) != (rows or len(items)):
        raise InputError(f"{name} has {counted(len(items), 'row')}; expected {rows or 'some'}")
    return read_vectors(items, width, f"{name}, row", "weight")


def read_v_and_w(data: Any, inputs: int, hidden: int, outputs: int) -> list[Matrix]:
    parts = as_list(data, "the weights as [V, W]")
    if len(parts) != 2:
        raise InputError(f"the weights have {counted(len(parts), 'part')}; expected [V, W]")
    v, w = read_matrix(parts[0], "V", hidden, inputs), read_matrix(parts[1], "W", outputs, hidden)
    return [v.floats, w.floats]
