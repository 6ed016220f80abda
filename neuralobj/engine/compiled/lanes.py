"""A number type for numba that is several doubles side by side, with + - * / and exp.

Each lane gets exactly the operation that a lone double would, so the digits cannot differ.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from neuralobj.scheme.numbers import exp

DOUBLE = ir.DoubleType()
INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes({width})")

    def can_convert_from(self, _: Any, other: Any) -> Any:
        """A narrower number, such as the 0 that starts a sum, is repeated to fill the lanes."""
        number = isinstance(other, Lanes | types.Integer | types.Float)
        return Conversion.safe if number and width_of(other) < self.width else None


def width_of(number: Any) -> int:
    return number.width if isinstance(number, Lanes) else 1


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(DOUBLE, lanes.width))


def _join(builder: Any, doubles: list[Any]) -> Any:
    vector = ir.VectorType(DOUBLE, len(doubles))(ir.Undefined)
    for lane, double in enumerate(doubles):
        vector = builder.insert_element(vector, double, INDEX(lane))
    return vector


@lower_cast(types.Number, Lanes)
def _broadcast(context: Any, builder: Any, source: Any, lanes: Lanes, value: Any) -> Any:
    return _join(builder, [context.cast(builder, value, source, types.float64)] * lanes.width)


@lower_cast(Lanes, Lanes)
def _repeat(_: Any, builder: Any, source: Lanes, lanes: Lanes, value: Any) -> Any:
    pattern = [lane % source.width for lane in range(lanes.width)]
    return builder.shuffle_vector(value, value, ir.VectorType(INDEX, lanes.width)(pattern))


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        lanes = max(a, b, key=width_of)
        return lanes(lanes, lanes), lambda _, builder, __, ab: getattr(builder, instruction)(*ab)

    @overload(operation, strict=False)
    def _(a: Any, b: Any) -> Any:
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return lambda a, b: apply(a, b)
        return None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@overload(operator.neg, strict=False)
def _negate(a: Any) -> Any:
    return (lambda a: -1.0 * a) if isinstance(a, Lanes) else None


@intrinsic
def _call_exp(_: Any, number: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        function = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(DOUBLE, [DOUBLE]), "exp"
        )
        # As a builtin, LLVM could swap it for a vector library's exp, which has other last digits.
        function.attributes.add("nobuiltin")
        if not isinstance(number, Lanes):
            return builder.call(function, arguments)
        doubles = [builder.extract_element(*arguments, INDEX(n)) for n in range(number.width)]
        return _join(builder, [builder.call(function, [double]) for double in doubles])

    return number(number), build


@overload(exp, strict=False)
def _exp(x: Any) -> Any:
    return lambda x: _call_exp(x)


@intrinsic
def join(_: Any, doubles: Any) -> Any:
    """A tuple of doubles as one number."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return _join(builder, cgutils.unpack_tuple(builder, *arguments))

    return Lanes(len(doubles))(doubles), build


@intrinsic
def gather(_: Any, addresses: Any, index: Any) -> Any:
    """One lane from each address in a tuple: the double at `index` there."""

    def build(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        starts = cgutils.unpack_tuple(builder, arguments[0])
        rows = [builder.inttoptr(start, DOUBLE.as_pointer()) for start in starts]
        return _join(builder, [builder.load(builder.gep(row, arguments[1:])) for row in rows])

    return Lanes(len(addresses))(addresses, types.intp), build
