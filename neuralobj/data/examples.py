"""Examples, input vectors and weights: checked once on the way in, and packed for the engines."""

import math
import reprlib
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from numbers import Real
from typing import Any, SupportsFloat

from neuralobj import limits
from neuralobj.data import Examples, Vectors
from neuralobj.errors import InputError, InputTypeError, counted, errors_at, warn
from neuralobj.kernel import dot
from neuralobj.net import Net
from neuralobj.scheme.numbers import Number, from_scheme, inexact

# (inputs, targets) pairs, in which a lone number is a vector of one; or Scheme text.
ExampleData = Iterable[Iterable[Iterable[SupportsFloat] | SupportsFloat]] | str

SATURATED_SUM = 6  # past which a sigmoid has under a hundredth of its steepest slope
SATURATED_SHARE = 0.75  # of the hidden units; a few escape, where weights happen to cancel
LARGEST_SCALED = 10  # an input up to this is not what saturates them
EXAMPLES_TRIED = 100  # spread evenly over the data

_LISTS, _PLAIN = {list, tuple}, {float, int, bool}
_TOO_LONG = 10**limits.DIGITS


def is_number(value: Any) -> bool:
    return type(value) not in _LISTS and isinstance(value, (Real, Decimal))


def to_python(value: Any) -> Any:
    """A NumPy or pandas value as lists and numbers, and anything else as it is."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def as_list(value: Any, what: str) -> list[Any]:
    """Anything that has items in an order."""
    if type(value) in _LISTS:
        return list(value)
    value = to_python(value)
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputTypeError(f"expected {what}, not {reprlib.repr(value)}")
    return list(value)


def parse_if_text(data: Any) -> Any:
    if not isinstance(data, str):
        return data
    from neuralobj.scheme.reader import read_datum

    return read_datum(data)


def check_number(value: Any) -> Number:
    value = to_python(value)
    if not is_number(value):
        raise InputTypeError(f"{reprlib.repr(value)} is not a real number")
    number = from_scheme(value)
    if isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        raise InputError(f"a ratio has more than the limit of {limits.DIGITS} digits")
    if not math.isfinite(inexact(number)):
        raise InputError(f"{inexact(number)} is not a finite number")
    return number


def _vector(value: Any, width: int | None, noun: str) -> list[Number]:
    value = to_python(value)
    items = [value] if is_number(value) else as_list(value, f"a list of {noun}s")
    if width is not None and len(items) != width:
        raise InputError(f"has {counted(len(items), noun)}; expected {width}")
    if not items:
        raise InputError(f"has no {noun}s")
    numbers = []
    for place, item in enumerate(items, 1):
        try:
            numbers.append(check_number(item))
        except InputError as error:
            raise type(error)(f"{noun} {place}: {error}") from None
    return numbers


def _ordinary(rows: Sequence[Any], width: int | None, prefix: Sequence[float]) -> Vectors | None:
    """The rows packed, if they are lists of finite numbers. All the loops here run in C."""
    kinds = set(map(type, rows))
    if len(kinds) == 1 and hasattr(rows[0], "tolist"):
        rows = list(map(type(rows[0]).tolist, rows))
        kinds = set(map(type, rows))
    if kinds <= _PLAIN:
        rows = list(zip(rows))
    elif not kinds <= _LISTS:
        return None
    if not rows[0] or not set(map(type, chain.from_iterable(rows))) <= _PLAIN:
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
    if (vectors := _ordinary(rows, width, prefix)) is not None:
        return vectors
    checked = []
    for n, row in enumerate(rows, 1):
        with errors_at(f"{label} {n}"):
            checked.append(_vector(row, width, noun))
        width = len(checked[0])
    return Vectors(checked, len(checked[0]), prefix)


def read_pairs(data: Any) -> tuple[list[Any], list[Any]]:
    """The inputs and the targets of some examples, not yet looked into."""
    if isinstance(data, str) and data.replace("-", "").isidentifier():
        raise InputTypeError(
            f"expected examples, not the name {data!r}; a variable takes no quotes, and"
            " dataset(name) gives a built-in data set"
        )
    if data is None:
        raise InputTypeError("expected examples after the message, as in N('train', data)")
    pairs = as_list(parse_if_text(data), "examples, as (inputs, targets) pairs")
    if not pairs:
        is_spent = isinstance(data, Iterator)
        hint = "; a zip or a generator serves only once, so keep list(zip(X, y))" * is_spent
        raise InputError(f"there are no examples{hint}")
    if not (set(map(type, pairs)) <= _LISTS and set(map(len, pairs)) == {2}):
        wanted = "an (inputs, targets) pair, such as ([0, 1], [1])"
        for n, pair in enumerate(pairs):
            with errors_at(f"example {n + 1}"):
                pairs[n] = as_list(pair, wanted)
                if len(pairs[n]) != 2:
                    parts = counted(len(pairs[n]), "part")
                    hint = ". For X and y, give list(zip(X, y))" if len(pairs) == 2 else ""
                    raise InputError(f"has {parts}; expected {wanted}{hint}")
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def read_examples(
    data: Any, n_in: int | None = None, n_out: int | None = None, prefix: Sequence[float] = ()
) -> Examples:
    """Examples in any of their forms, with `prefix` put before each one's inputs."""
    inputs, targets = read_pairs(data)
    return Examples(
        read_vectors(inputs, n_in, "example", "input", prefix),
        read_vectors(targets, n_out, "example", "target"),
        range(len(inputs)),
    )


def examples_for(net: Net, data: object) -> Examples:
    """Examples of the net's widths, with its bias before their inputs."""
    examples = read_examples(data, net.settings["n_in"], net.settings["n_out"], net.bias)
    return examples if net.exact else check_reachable(examples)


def unreachable_target(examples: Examples) -> str | None:
    """Says which target, if any, lies outside a sigmoid's range."""
    targets = examples.targets.doubles
    if min(targets) >= 0 and max(targets) <= 1:
        return None
    place = next(place for place, target in enumerate(targets) if not 0 <= target <= 1)
    return (
        f"example {place // examples.targets.width + 1}: a sigmoid cannot reach the target"
        f" {targets[place]!r}, which is outside 0 to 1; neuralobj.backprop.scale_data brings"
        " examples into range"
    )


def check_reachable(examples: Examples) -> Examples:
    if complaint := unreachable_target(examples):
        raise InputError(complaint)
    return examples


def check_learnable(net: Net, examples: Examples) -> None:
    """Warn of examples that cannot be learned. The net trains on them all the same."""
    if complaint := unreachable_target(examples) or _saturation(net, examples.inputs):
        warn(complaint)


def _saturation(net: Net, inputs: Vectors) -> str | None:
    """Says so, if large inputs leave the hidden units stuck at 0 or 1 on every example."""
    if len(net.weights) == 1:
        return None
    tried = [inputs.row(n) for n in range(0, len(inputs), 1 + len(inputs) // EXAMPLES_TRIED)]
    largest = max(max(map(abs, i[len(net.bias) :])) for i in tried)
    if largest <= LARGEST_SCALED:
        return None  # only large weights could do it, and those were learned or set on purpose
    v = net.weights[0]
    for i in tried:
        if sum(abs(dot(row, i)) > SATURATED_SUM for row in v) < SATURATED_SHARE * len(v):
            return None
    return (
        f"the hidden units are saturated on every example, so the net can hardly learn: inputs"
        f" as large as {largest:g} need scaling; use neuralobj.backprop.scale_data, or"
        " train_predictor, which also scales new rows"
    )


def read_matrix(data: Any, name: str, rows: int | None = None, width: int | None = None) -> Vectors:
    """Weights, with one row a unit."""
    items = as_list(data, f"{name} as a list of rows")
    if not items or len(items) != (rows or len(items)):
        raise InputError(f"{name} has {counted(len(items), 'row')}; expected {rows or 'some'}")
    return read_vectors(items, width, f"{name}, row", "weight")
