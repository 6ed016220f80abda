"""Numbers that record what is done to them. A pure function run on these leaves its arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

_clock = count()


class Recorded:
    """The result of an operation on such numbers and on constants, or else a named variable."""

    __slots__ = ("operands", "operation", "time")

    def __init__(self, operation: str, *operands: Any) -> None:
        self.operation, self.operands, self.time = operation, operands, next(_clock)

    def __neg__(self) -> Recorded:
        return Recorded("negate", self)

    def __floor__(self) -> Recorded:
        return Recorded("floor", self)

    def __round__(self, decimals: int) -> Recorded:
        return Recorded("round", self, decimals)

    def exp(self) -> Recorded:
        return Recorded("exp", self)

    @staticmethod
    def _operator(sign: str) -> tuple[Callable[..., Recorded], Callable[..., Recorded]]:
        """The methods for a Recorded on the left of the sign, and for one on its right."""

        def on_right(number: Recorded, left: float) -> Recorded:
            is_unchanged = sign == "*" and left == 1  # as by the usual rate, to the last bit
            return number if is_unchanged else Recorded(sign, left, number)

        return (lambda number, right: Recorded(sign, number, right)), on_right

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator("//")
    __and__, __rand__ = _operator("&")
    __xor__, __rxor__ = _operator("^")
    __rshift__, __rrshift__ = _operator(">>")


def operations(results: Iterable[Any]) -> list[Recorded]:
    """All that these numbers were made by, in the order in which it was done."""
    found: set[Recorded] = set()
    waiting = list(results)
    while waiting:
        number = waiting.pop()
        if isinstance(number, Recorded) and number.operands and number not in found:
            found.add(number)
            waiting += number.operands
    return sorted(found, key=lambda number: number.time)
