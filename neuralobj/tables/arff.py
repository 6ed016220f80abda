"""Weka's ARFF files, which declare their columns' names and types."""

import re

from neuralobj import limits
from neuralobj.errors import InputError, counted, errors_at, shorten
from neuralobj.tables.cells import Cells, read_number
from neuralobj.tables.sheet import Kind, Sheet

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_TOKEN = re.compile(rf"%.*|({_QUOTED.pattern}|[{{}}]|[^\s{{}},%]+)")  # or a comment
_KINDS: dict[str, Kind] = {"string": "values", "date": "dates", "{": "categories"}
_KINDS |= dict.fromkeys(("numeric", "real", "integer"), "numbers")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}  # any other character stands for itself


def is_arff(text: str) -> bool:
    return "@" in text and bool(re.search(r"(?im)^[ \t]*@(?:relation|attribute)\s", text))


def read_arff(text: str) -> Sheet:
    sheet, in_data = Sheet([], [], []), False
    declared: list[list[str]] = []  # each column's labels
    rows: dict[int, list[str]] = {}  # by their lines
    for line, words in enumerate(text.split("\n"), 1):
        if not (tokens := list(filter(None, _TOKEN.findall(words)))):
            continue
        with errors_at(f"line {line}"):
            if any(token[0] in "'\"" and not _QUOTED.fullmatch(token) for token in tokens):
                raise InputError("a quotation mark is left open")
            if in_data:
                if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                    *tokens, _, weight, _ = tokens
                    sheet.notes = ["Left out the rows' weights; every row counts the same."]
                    if not read_number(weight):
                        raise InputError(f"the weight is {shorten(weight)!r}, not a number")
                rows[line] = _cells(tokens, declared)
            elif (keyword := tokens[0].lower()) == "@attribute":
                kind = _KINDS.get("".join(tokens[2:3]).lower())
                if not kind or (kind == "categories" and tokens[-1] != "}"):
                    raise InputError("expected a name, then numeric, string, date or {its labels}")
                sheet.header.append(_unquoted(tokens[1]))
                sheet.kinds.append(kind)
                declared.append(tokens[3:-1] if kind == "categories" else [])
            elif keyword == "@data":
                in_data = True
            elif keyword != "@relation":
                raise InputError(f"expected @attribute or @data, not {shorten(tokens[0])!r}")
            if len(rows) * len(declared) > limits.CELLS:
                raise InputError(f"the table is past the limit of {limits.CELLS:,} numbers")
    if not rows or not declared:
        raise InputError("there are no rows of data after @data")
    sheet.lines = list(rows)
    for k, (cells, kind) in enumerate(zip(zip(*rows.values()), sheet.kinds)):
        if kind == "numbers":  # which are read as any table's are
            sheet.columns.append(Cells(map(_unquoted, cells)))
            continue
        sheet.columns.append([None if x == "?" else _unquoted(x) for x in cells])
        others = {*sheet.columns[k]} - {None, *map(_unquoted, declared[k])}
        if kind == "categories" and others:
            raise sheet.stop(k, "is not among its declared labels", cell=min(others))
    return sheet


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _cells(tokens: list[str], declared: list[list[str]]) -> list[str]:
    """A sparse row is {place value, ...}, and the rest are 0 or their first label."""
    if tokens[0] != "{":
        if len(tokens) != len(declared):
            raise InputError(f"has {counted(len(tokens), 'value')}; expected {len(declared)}")
        return tokens
    if tokens[-1] != "}" or len(tokens) % 2:
        raise InputError("expected a sparse row such as {0 1.5, 3 yes}")
    filled = dict(zip(tokens[1:-1:2], tokens[2:-1:2]))
    cells = [filled.pop(str(k), its[0] if its else "0") for k, its in enumerate(declared)]
    if filled:
        raise InputError(f"there is no attribute {shorten(min(filled))}")
    return cells
