"""New rows' numbers, held against the ranges that a predictor was trained on."""

import warnings
from itertools import accumulate
from typing import Any

from neuralobj.errors import counted
from neuralobj.study.scales import Scale
from neuralobj.tables.codes import CODES, means_missing
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

FAR = 0.25  # times a column's range, beyond either end of it


def check_ranges(
    inputs: list[Column], scales: list[Scale], values: list[list[Any]], sheet: Sheet
) -> list[list[Any]]:
    """The values, with a gap for a code such as -999. It warns of those, and of far ones."""
    by_place = {scale.place: scale for scale in scales if not scale.is_gap}
    places = accumulate((column.width for column in inputs), initial=0)
    checked = []
    for column, its_values, place in zip(inputs, values, places):
        if not column.labels and place in by_place:
            its_values = _without_codes(column.name, its_values, by_place[place])
            _warn_if_far(column.name, its_values, by_place[place], sheet)
        checked.append(its_values)
    return checked


def _without_codes(name: str, values: list[Any], scale: Scale) -> list[Any]:
    gaps = [x for x in CODES.intersection(values) if means_missing(x, scale.least, scale.most)]
    for x in gaps:
        _warn(f"in {name}, took {x:g} as missing")
    return [None if x in gaps else x for x in values]


def _warn_if_far(name: str, values: list[Any], scale: Scale, sheet: Sheet) -> None:
    """Sigmoids level off, so an answer far outside the training rows means little."""
    reach = FAR * (scale.most - scale.least)
    low, high = scale.least - reach, scale.most + reach
    far = [n for n, x in enumerate(values) if x is not None and not low <= x <= high]
    if far and reach:  # a constant column has no effect
        others = f", nor that of {counted(len(far) - 1, 'more such row')}" if far[1:] else ""
        _warn(
            f"{sheet.row_place(far[0])}: {name} is {values[far[0]]:g}, far outside the"
            f" {scale.least:g} to {scale.most:g} that it was trained on, so the answer cannot be"
            f" trusted{others}"
        )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=7)  # the predictor's caller
