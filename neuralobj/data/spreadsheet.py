"""CSV for people to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def inert(cell: object) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = str(cell)
    is_risky = text.lstrip().startswith(tuple("=+-@")) or text.startswith(("\t", "\r"))
    return "'" + text if is_risky else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return table.getvalue()
