"""Numbers that record what is done to them, and the straight-line Python that repeats it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

DEEPEST = 40  # brackets in one expression; Python's parser takes 200


class Recorded:
    """The result of an operation on other such numbers, or a variable if it has no operands."""

    __slots__ = ("form", "operands", "tape")

    def __init__(self, tape: Tape, form: str, operands: tuple[Recorded, ...] = ()) -> None:
        self.tape, self.form, self.operands = tape, form, operands

    def __neg__(self) -> Recorded:
        return self.tape.record("-{}", self)

    def __round__(self, decimals: int) -> Recorded:
        return self.tape.record("round({}, {})", self, self.tape.constant(decimals))

    def exp(self) -> Recorded:
        """math.exp raises an error where it overflows, a little past 709."""
        form = "exp({}) if {} < 709.0 else careful_exp({})"
        return self.tape.record(form, self, self, self)

    @staticmethod
    def _operator(sign: str) -> tuple[Callable[..., Recorded], Callable[..., Recorded]]:
        def apply(tape: Tape, left: Any, right: Any) -> Recorded:
            if sign == "*" and left == 1:  # as the usual rate is, and it changes no bit
                return tape.number(right)
            return tape.record(f"{{}} {sign} {{}}", tape.number(left), tape.number(right))

        return (lambda a, b: apply(a.tape, a, b)), (lambda b, a: apply(b.tape, a, b))

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator("//")


class Tape:
    """The operations so far. Constants get names, so the source holds nothing that was given."""

    def __init__(self) -> None:
        self.steps: list[Recorded] = []
        self.constants: dict[str, float] = {}
        self._variables = 0

    def variables(self, count: int) -> list[Any]:
        first, self._variables = self._variables, self._variables + count
        return [Recorded(self, f"x{n}") for n in range(first, first + count)]

    def constant(self, value: float) -> Recorded:
        if repr(value) in ("0.0", "1.0"):
            return Recorded(self, repr(value))
        name = f"k{len(self.constants)}"
        self.constants[name] = value
        return Recorded(self, name)

    def number(self, value: Recorded | float) -> Recorded:
        return value if isinstance(value, Recorded) else self.constant(float(value))

    def record(self, form: str, *operands: Recorded) -> Recorded:
        self.steps.append(Recorded(self, form, operands))
        return self.steps[-1]

    def statements(self, assignments: Iterable[tuple[Recorded, Recorded | float]]) -> list[str]:
        """Lines that give each variable its new value, as if all at once."""
        results = {old: self.number(new) for old, new in assignments if new is not old}
        uses = Counter(results.values())
        for step in reversed(self.steps):
            if uses[step]:
                uses.update(step.operands)

        # A result that is used once is written where it is used, and any other gets a name.
        lines: list[str] = []
        written: dict[Recorded, tuple[str, int, set[Recorded]]] = {}

        def expression(number: Recorded) -> tuple[str, int, set[Recorded]]:
            """Its text, its depth of brackets, and the changing variables that the text reads."""
            return written.get(number) or (number.form, 0, {number} if number in results else set())

        def name(text: str) -> tuple[str, int, set[Recorded]]:
            lines.append(f"t{len(lines)} = {text}")
            return f"t{len(lines) - 1}", 0, set()

        for step in self.steps:
            if uses[step]:
                texts, depths, reads = zip(*map(expression, step.operands))
                text, depth = step.form.format(*texts), 1 + max(depths)
                is_named = uses[step] > 1 or depth > DEEPEST
                written[step] = (
                    name(text) if is_named else (f"({text})", depth, set().union(*reads))
                )
        last = []
        for variable, result in results.items():
            text, _, read = expression(result)
            if read - {variable}:  # it must see the others' old values
                text = name(text)[0]
            last.append(f"{variable.form} = {text}")
        return lines + last
