"""Weka's ARFF files, which declare their columns' names and types."""

import math
import re
from typing import Any

from neuralobj import limits
from neuralobj.errors import InputError, counted, errors_at, shorten
from neuralobj.tables.sheet import Kind, Sheet

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("numeric", "real", "integer"), "number"),
    "string": "values",
    "date": "dates",
}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}  # any other character stands for itself


def is_arff(text: str) -> bool:
    return "@" in text and bool(re.search(r"(?im)^[ \t]*@(?:relation|attribute)\s", text))


def _tokens(line: str) -> list[str]:
    tokens = []
    for found in _TOKEN.finditer(line):
        token = found[0]
        if token[0] in "'\"" and (len(token) == 1 or token[-1] != token[0]):
            raise InputError("a quotation mark is left open")
        if token[0] != "%" and token != ",":
            tokens.append(token)
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def read_arff(text: str) -> Sheet:
    names: list[str] = []
    kinds: list[Kind] = []
    labels: list[dict[str, None]] = []  # those declared for each column, in order
    rows, lines, in_data, is_weighted = [], [], False, False
    for number, line in enumerate(text.split("\n"), 1):
        with errors_at(f"line {number}"):
            tokens = _tokens(line)
            keyword = tokens[0].lower() if tokens else ""
            if tokens and in_data:
                if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:  # the row's weight
                    *tokens, _, weight, _ = tokens
                    is_weighted |= _value(weight, "the weight", "number", {}) != 1
                cells = _unpacked(tokens, labels) if keyword == "{" else tokens
                if len(cells) != len(names):
                    raise InputError(f"has {counted(len(cells), 'value')}; expected {len(names)}")
                rows.append(list(map(_value, cells, names, kinds, labels)))
                lines.append(number)
            elif keyword == "@attribute":
                kinds.append(_kind(tokens[2:]))
                names.append(_unquoted(tokens[1]))
                listed = tokens[3:-1] if kinds[-1] == "categories" else []
                labels.append(dict.fromkeys(map(_unquoted, listed)))
            elif keyword == "@data":
                in_data = True
            elif keyword not in ("", "@relation"):
                raise InputError(f"expected @attribute or @data, not {shorten(tokens[0])!r}")
            if len(rows) * len(names) > limits.CELLS:
                raise InputError(f"the table is past the limit of {limits.CELLS:,} numbers")
    if not rows or not names:
        raise InputError("there are no rows of data after @data")
    notes = ["Left out the rows' weights; every row counts the same."] if is_weighted else []
    return Sheet(names, list(zip(*rows)), kinds, lines, notes)


def _kind(tokens: list[str]) -> Kind:
    if len(tokens) > 2 and (tokens[0], tokens[-1]) == ("{", "}"):
        return "categories"
    if not tokens or tokens[0].lower() not in _KINDS:
        raise InputError("expected a name, then numeric, string, date or {a list of labels}")
    return _KINDS[tokens[0].lower()]


def _unpacked(tokens: list[str], labels: list[dict[str, None]]) -> list[str]:
    """A sparse row, {place value, ...}, in which the rest are 0 or their first label."""
    cells = [next(iter(its_labels), "") or "0" for its_labels in labels]
    if tokens[-1] != "}" or len(tokens) % 2:
        raise InputError("expected a sparse row such as {0 1.5, 3 yes}")
    for place, token in zip(tokens[1:-1:2], tokens[2:-1:2]):
        if not re.fullmatch("[0-9]{1,9}", place) or int(place) >= len(cells):
            raise InputError(f"there is no attribute {shorten(place)}")
        cells[int(place)] = token
    return cells


def _value(token: str, name: str, kind: Kind, labels: dict[str, None]) -> Any:
    cell = _unquoted(token)
    if token == "?":
        return None
    if kind == "categories" and cell not in labels:
        raise InputError(f"{name} is {shorten(cell)!r}, which is not among its declared labels")
    if kind != "number":
        return cell
    try:
        if math.isfinite(number := float(cell)):
            return int(number) if cell.lstrip("-").isdigit() else number
    except ValueError:
        pass
    raise InputError(f"{name} is {shorten(cell)!r}, which is not a finite number")
