"""Rows to predict: which of their columns is which of the training table's."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, cast

from neuralobj.data.examples import as_list, is_number
from neuralobj.data.text_files import FilePath
from neuralobj.errors import InputError, counted, errors_at, shorten
from neuralobj.tables.arff import is_arff, read_arff
from neuralobj.tables.cells import fold
from neuralobj.tables.columns import read_columns
from neuralobj.tables.frames import plain_value
from neuralobj.tables.grid import Grid
from neuralobj.tables.sheet import Options, Sheet, with_encoding_advice
from neuralobj.tables.sources import examples_in
from neuralobj.tables.table import Table


def schema_of(table: Table) -> Table:
    """What is kept of a training table: all but its rows."""
    names = [*table.layout, *(column.name for column in table.inputs + table.targets)]
    return replace(table.select([]), layout=list(dict.fromkeys(names)))


def file_sheet(schema: Table, text: str, path: FilePath = "", **options: Any) -> Sheet:
    """Every row below the header that is not empty, whatever it is called."""
    if table := examples_in(text, path):
        columns = {column.name: column.values for column in table.inputs + table.targets}
        return Sheet(list(columns), list(columns.values()), ["numbers"] * len(columns))
    if is_arff(text):
        return read_arff(text)
    name, top = schema.inputs[0].name, fold(text.lstrip().partition("\n")[0])
    if not (options.get("header") or schema.has_header or fold(name) in top):
        options["header"] = 0
    # With one input the file may have one column, in whose cells a comma separates nothing.
    is_lone = top.strip('"') == fold(name) or not re.search("[,;| \t]", text)
    separator = "\t" if is_lone and len(schema.inputs) == 1 else ""
    return Grid(text, name, cast(Options, options), is_new=True, separator=separator).sheet()


def rows_sheet(schema: Table, rows: Any) -> tuple[Sheet, bool]:
    """Lists or dicts, and whether they came as one row alone."""
    names, cells = schema.input_names, []
    if hasattr(rows, "iloc") and schema.has_header:
        is_numbered = any(isinstance(name, int) for name in rows.index)
        if not is_numbered or {*names} <= {*map(str, rows.index)}:
            rows = rows.to_dict()  # a row of a DataFrame goes by name
    is_alone = isinstance(rows, Mapping | str) or is_number(rows)
    items = [rows] if is_alone else as_list(rows, "a row, or a list of rows")
    is_flat = bool(items) and (isinstance(items[0], str) or not isinstance(items[0], Iterable))
    places = cache(partial(_places, schema))  # for each order of keys
    for n, row in enumerate([items] if is_flat else items, 1):
        with errors_at(f"row {n}"):
            values = list(row.values()) if isinstance(row, Mapping) else as_list(row, "a row")
            if isinstance(row, Mapping):
                values = [values[k] for k in places(tuple(map(str, row)))]
            if len(values) != len(names):
                raise InputError(f"has {counted(len(values), 'value')}; expected {_listed(names)}")
            cells.append(list(map(plain_value, values)))
    sheet = Sheet([*names], list(zip(*cells)) or [()] * len(names), ["values"] * len(names))
    return sheet, is_alone or is_flat


def input_values(schema: Table, sheet: Sheet) -> list[list[Any]]:
    """For each input, the sheet's numbers or labels. They are read as any table's are."""
    places = _places(schema, _names(schema, sheet))
    found = read_columns(replace(sheet, trained=dict(zip(places, schema.inputs))), places)
    return [found[k].values for k in places]


def _names(schema: Table, sheet: Sheet) -> list[str]:
    """With none of their own, its columns are the training file's, with or without the target."""
    if sheet.header and (schema.has_header or {*schema.input_names} <= {*sheet.names}):
        return sheet.names
    if schema.has_header:
        raise InputError(f"found no header; it must name the columns {_listed(schema.input_names)}")
    targets = {column.name for column in schema.targets}
    without_targets = [name for name in schema.layout if name not in targets]
    for names in (schema.layout, without_targets, schema.input_names):
        if len(names) == len(sheet.columns):
            return names
    raise InputError(
        f"has {counted(len(sheet.columns), 'column')}; expected the training data's"
        f" {len(schema.layout)}, or {len(without_targets)} without the target"
    )


def _places(schema: Table, names: Iterable[str]) -> list[int]:
    """Of the inputs. Letter case and spacing may differ, unless they tell two columns apart."""
    places = {name: k for k, name in enumerate(names)}
    if not places.keys() >= {*schema.input_names}:
        theirs, ours = Counter(map(fold, names)), Counter(map(fold, schema.layout))
        folded = {fold(x): k for x, k in places.items() if theirs[fold(x)] == ours[fold(x)] == 1}
        places = {x: folded[fold(x)] for x in schema.input_names if fold(x) in folded} | places
    for name in schema.input_names:
        if f"{name} (2)" in places and f"{name} (2)" not in schema.layout:
            raise InputError(f"more than one column is {name!r}")
        if name not in places:
            cause = f"has no column {name!r}, which is an input; it has {_listed(names)}"
            raise InputError(with_encoding_advice(cause))
    return [places[name] for name in schema.input_names]


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(names), 500)
