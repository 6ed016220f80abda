"""A column of categories: its labels, and the spellings that stand for each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from neuralobj.errors import counted, shorten, warn
from neuralobj.tables.cells import BLANK, MISSING, Cells, fold, read_number
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

_ALLELES = re.compile(r"[a-z]|(?:([a-z])\1)+")
_SHORTENED = ({"y", "yes", "n", "no"}, {"t", "true", "f", "false"}, {"m", "male", "f", "female"})


def read_categories(sheet: Sheet, k: int) -> Column:
    """In a file each goes by its commonest spelling. Any others are exactly as they are given."""
    cells, kind = sheet.columns[k], sheet.kinds[k]
    found = _different(sheet, k)
    if k in sheet.trained:
        return _as_trained(sheet, k, found)
    if isinstance(cells, Cells):
        found = [x for x in found if fold(x) not in (BLANK if kind == "categories" else MISSING)]
    keys = dict(zip(found, map(_key_for(found), found))) if kind == "text" else {}
    commonest = {key: cell for cell, key in reversed(keys.items())}
    if len(commonest) > 1:  # with one, the letter case is all, as in AA, Aa and aa
        labels = {cell: commonest[key] for cell, key in keys.items()}
        order = tuple(commonest[key] for key in sorted(commonest))
        return Column(sheet.names[k], list(map(labels.get, cells)), order)
    try:
        order = tuple(sorted(found))
    except TypeError:
        order = tuple(sorted(found, key=str))
    values = list(map(dict(zip(found, found)).get, cells))
    return Column(sheet.names[k], values, order, as_given=True)


def _different(sheet: Sheet, k: int) -> list[Any]:
    """The column's different cells, with the commonest first."""
    try:
        counts = cells.counts if isinstance(cells := sheet.columns[k], Cells) else Counter(cells)
    except TypeError:
        raise sheet.stop(k, "holds a list where a number or a label belongs") from None
    return [cell for cell, _ in counts.most_common() if cell is not None]


def _key_for(spellings: Iterable[str]) -> Callable[[str], str]:
    """What a category is known by, in a column that has these. Among yes and no, Y is Yes."""
    words = next((x for x in _SHORTENED if all(_plain(cell) in x for cell in spellings)), ())
    return lambda cell: key[0] if (key := _plain(cell)) in words else key


def _plain(cell: str) -> str:
    return fold(cell).rstrip(".")


def _as_trained(sheet: Sheet, k: int, found: list[Any]) -> Column:
    """A category that training did not have is missing, unless most rows have such a one."""
    cells, trained = sheet.columns[k], sheet.trained[k]
    labels = {label: label for label in trained.labels}
    if others := [x for x in found if x not in labels]:
        key = str if trained.as_given else _key_for(list(map(str, labels)))
        by_key = {key(str(label)): label for label in labels}
        typed = {_meaning(label): label for label in labels if not isinstance(label, str)}
        labels |= {x: by_key.get(key(str(x)), typed.get(_meaning(x))) for x in others}
    if unseen := {x for x in others if labels[x] is None and fold(str(x)) not in MISSING}:
        rows = [cell for cell in cells if cell in unseen]
        listed = shorten(", ".join(map(str, trained.labels)), 200)
        error = sheet.stop(k, f"is none of the categories in training: {listed}", cell=rows[0])
        if len(rows) > len(cells) / 2:
            raise error
        warn(f"{error}. Took such a category as missing in {counted(len(rows), 'row')}")
    return replace(trained, values=list(map(labels.get, cells)))


def _meaning(value: Any) -> Any:
    """A file may have True as true, and 2 as 2.0."""
    reading = read_number(str(value))
    return reading.values.get(".") if reading and not reading.unit else fold(str(value))


def check_spellings(sheet: Sheet, k: int, column: Column) -> None:
    """People type red, Red or RED for one thing. Other capitals, as in bId or Aa, may tell."""
    key = _key_for(column.labels)
    labels = {key(label): label for label in column.labels}
    others = [x for x in _different(sheet, k) if fold(x) not in MISSING]
    merged = {cell: labels[key(cell)] for cell in others if labels[key(cell)] != cell}
    is_short = set(map(_plain, column.labels)) <= set().union(*_SHORTENED)
    for cell, label in merged.items():
        words = re.findall(r"[^\W\d_]+", f"{cell} {label}")
        is_odd = any(word not in (word.lower(), word.upper(), word.title()) for word in words)
        differs = cell.rstrip(".").split() != label.rstrip(".").split()
        if differs and not is_short and (is_odd or _ALLELES.fullmatch(_plain(cell))):
            cause = f"may differ from {label!r}"
            raise sheet.stop(k, cause, "spell them alike", "categories", cell=cell)
    if merged:
        took = ", ".join(f"{cell!r} as {label!r}" for cell, label in merged.items())
        sheet.notes.append(f"In {sheet.column_place(k)}, took {shorten(took, 200)}.")
