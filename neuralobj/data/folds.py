"""Cutting rows into folds."""

from collections.abc import Sequence


def split(count: int, parts: int) -> list[range]:
    """The numbers below `count` in consecutive runs whose lengths differ by at most one."""
    return [range(n * count // parts, (n + 1) * count // parts) for n in range(parts)]


def hold_out(rows: Sequence[int], part: range) -> tuple[list[int], list[int]]:
    """The rows outside the places in `part`, to train on, and those inside, to test on."""
    return [*rows[: part.start], *rows[part.stop :]], list(rows[part.start : part.stop])
