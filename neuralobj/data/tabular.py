"""Rows of cells as text: lined up for a terminal, or as CSV for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence


def lined_up(rows: Sequence[Sequence[str]], to_right: bool = False) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    pad = str.rjust if to_right else str.ljust
    return ["  ".join(map(pad, row, widths)).rstrip() for row in rows]


def inert(cell: object) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = str(cell)
    is_risky = text.lstrip().startswith(tuple("=+-@")) or text.startswith(("\t", "\r"))
    return "'" + text if is_risky else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return table.getvalue()
