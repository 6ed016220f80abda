"""Vectors and matrices for numba that the kernel can index like lists.

A view is an address with lengths and steps. Unlike a NumPy array it can hold Lanes, and it costs
no reference count and no test for a negative index. It owns nothing and checks no bounds: whoever
makes one keeps its memory alive. Steps are counted in doubles.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numba.extending import make_attribute_wrapper as expose

PANEL_BITS = 4
PANEL = 1 << PANEL_BITS
FIELDS = ("address", "length", "step", "row_length", "row_step", "panel_step")


class View(types.Type):
    """A vector if `item` is a number type, and a matrix if it is a View."""

    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"View({item})")


@register_model(View)
class _Model(models.StructModel):
    def __init__(self, manager: Any, view: View) -> None:
        super().__init__(manager, view, [(field, types.intp) for field in FIELDS])


for _field in FIELDS:
    expose(View, _field, _field)


@intrinsic
def view(_: Any, kind: Any, address: Any, length: Any, step: Any, *row: Any) -> Any:
    """view(kind, address, length, step), and for a matrix the other FIELDS too."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [*arguments[1:4], *cgutils.unpack_tuple(builder, arguments[4])]
        made = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        for field, value in zip(FIELDS, values):
            setattr(made, field, value)
        return made._getvalue()

    rest = types.StarArgTuple.from_types([types.intp] * len(row))
    return kind.instance_type(kind, types.intp, types.intp, types.intp, rest), build


@intrinsic
def moved(_: Any, like: Any, offset: Any) -> Any:
    """The same view of the memory that is `offset` bytes further on."""

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        made = cgutils.create_struct_proxy(like)(context, builder, arguments[0])
        made.address = builder.add(made.address, arguments[1])
        return made._getvalue()

    return like(like, types.intp), build


def _pointer(context: Any, builder: Any, vector: View, value: Any, index: Any) -> Any:
    fields = cgutils.create_struct_proxy(vector)(context, builder, value)
    start = builder.inttoptr(fields.address, context.get_value_type(types.float64).as_pointer())
    place = builder.gep(start, [builder.mul(index, fields.step)], inbounds=True)
    return builder.bitcast(place, context.get_value_type(vector.item).as_pointer())


@intrinsic
def _load(_: Any, vector: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, vector, *arguments), align=8)

    return vector.item(vector, types.intp), build


@intrinsic
def _store(_: Any, vector: Any, index: Any, item: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, vector, *arguments[:2]), align=8)
        return context.get_dummy_value()

    return types.none(vector, types.intp, vector.item), build


@overload(operator.getitem, strict=False)
def _get(a: Any, n: Any) -> Any:
    if not isinstance(a, View):
        return None
    row = a.item

    def get_row(a: Any, n: int) -> Any:
        within = n * a.step & (PANEL - 1)
        start = (n * a.step >> PANEL_BITS) * a.panel_step + within
        return view(row, a.address + 8 * start, a.row_length, a.row_step)

    return get_row if isinstance(row, View) else lambda a, n: _load(a, n)


@overload(operator.setitem, strict=False)
def _set(a: Any, n: Any, item: Any) -> Any:
    return (lambda a, n, item: _store(a, n, item)) if isinstance(a, View) else None


@overload(len, strict=False)
def _length(a: Any) -> Any:
    return (lambda a: a.length) if isinstance(a, View) else None
