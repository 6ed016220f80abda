"""Rows to predict: matched to the training table's columns, and read as those were."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from neuralobj.data.examples import as_list, is_number
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputError, counted, errors_at, shorten, warn
from neuralobj.tables import frames
from neuralobj.tables.arff import is_arff, read_arff
from neuralobj.tables.cells import BLANK, MISSING, fold, read_number, shared_mark
from neuralobj.tables.columns import as_numbers, category_keys, text_of
from neuralobj.tables.grid import Grid
from neuralobj.tables.sheet import Options, Sheet, encoding_advice
from neuralobj.tables.sources import examples_in
from neuralobj.tables.table import Column, Table


class Schema(NamedTuple):
    """What is kept of a training table. Its columns have no values."""

    inputs: list[Column]
    targets: list[Column]
    layout: list[str]
    has_header: bool

    @property
    def input_names(self) -> list[str]:
        return [column.name for column in self.inputs]


def schema_of(table: Table) -> Schema:
    inputs = [replace(column, values=[]) for column in table.inputs]
    targets = [replace(column, values=[]) for column in table.targets]
    layout = table.layout or [column.name for column in inputs + targets]
    return Schema(inputs, targets, layout, table.has_header)


def file_sheet(
    schema: Schema,
    text: str,
    path: FilePath = "",
    header: int | None = None,
    skip: Iterable[int] = (),
) -> Sheet:
    """Every row below the header that is not empty, whatever it is called."""
    if table := examples_in(text, path):
        columns = table.inputs + table.targets
        names = [column.name for column in columns]
        return Sheet(names, [column.values for column in columns], ["number"] * len(names))
    if is_arff(text):
        return read_arff(text)
    first = schema.inputs[0].name
    is_named = header != 0 and (schema.has_header or fold(first) in fold(text.partition("\n")[0]))
    # With one input the file may have one column, in whose cells a comma separates nothing.
    is_headed = fold(text.lstrip().partition("\n")[0]).strip('"') == fold(first)
    is_lone = len(schema.inputs) == 1 and (is_headed or not re.search("[,;| \t]", text))
    options: Options = {"header": header if is_named or header else 0, "skip": skip}
    return Grid(text, first, options, is_new=True, separator="\t" if is_lone else "").sheet()


def rows_sheet(schema: Schema, rows: Any) -> tuple[Sheet, bool]:
    """Lists or dicts, and whether they came as one row alone."""
    if hasattr(rows, "iloc") and schema.has_header:
        is_numbered = any(isinstance(name, int) for name in rows.index)
        if not is_numbered or {*schema.input_names} <= {*map(str, rows.index)}:
            rows = rows.to_dict()  # a row of a DataFrame goes by name
    is_alone = isinstance(rows, Mapping | str) or is_number(rows)
    items = [rows] if is_alone else as_list(rows, "a row, or a list of rows")
    is_flat = bool(items) and (isinstance(items[0], str) or not isinstance(items[0], Iterable))
    names, cells = schema.input_names, []
    places: dict[tuple[Any, ...], list[int]] = {}  # for each order of keys
    for n, row in enumerate([items] if is_flat else items, 1):
        with errors_at(f"row {n}"):
            if isinstance(row, Mapping):
                keys, values = tuple(row), list(row.values())
                if keys not in places:
                    places[keys] = _by_name(schema, list(map(str, keys)))
                row = [values[k] for k in places[keys]]
            row = as_list(row, "a row")
            if len(row) != len(names):
                expected = shorten(", ".join(names), 500)
                raise InputError(f"has {counted(len(row), 'value')}; expected {expected}")
            cells.append(list(map(frames.plain_value, row)))
    sheet = Sheet(names, list(zip(*cells)) or [()] * len(names), ["values"] * len(names))
    return sheet, is_alone or is_flat


def input_values(schema: Schema, sheet: Sheet) -> list[list[Any]]:
    """For each input, the sheet's numbers or labels."""
    is_named = sheet.header and (schema.has_header or {*schema.input_names} <= {*sheet.names})
    places = _by_name(schema, sheet.names) if is_named else _by_position(schema, sheet)
    pairs = list(zip(places, schema.inputs))
    texts = {k: text_of(sheet.columns[k]) for k, column in pairs if not column.labels}
    # A file saved in another country may prove that its decimal mark is not the training file's.
    proven = shared_mark(texts.values())
    values = []
    for k, column in pairs:
        if column.labels:
            values.append(_labels(sheet, k, column))
            continue
        # The unit may be left off, but for a file's percent sign: 0.5 could be a half, or 0.5%.
        units = {"%"} if column.unit == "%" and sheet.kinds[k] == "text" else {column.unit, ""}
        values.append(as_numbers(sheet, k, texts[k].mark or proven or column.decimal_mark, units))
    return values


def _by_name(schema: Schema, names: list[str]) -> list[int]:
    """Letter case and spacing may differ, unless they are what tells two columns apart."""
    exact = {name: k for k, name in enumerate(names)}
    folded = {fold(name): k for k, name in enumerate(names)}
    theirs, ours = Counter(map(fold, names)), Counter(map(fold, schema.layout))
    places = []
    for name in schema.input_names:
        if f"{name} (2)" in exact and f"{name} (2)" not in schema.layout:
            raise InputError(f"more than one column is {name!r}")
        if name not in exact and not theirs[fold(name)] == ours[fold(name)] == 1:
            found = shorten(", ".join(names), 500)
            advice = encoding_advice(found + name)
            raise InputError(f"has no column {name!r}, which is an input; it has {found}{advice}")
        places.append(exact[name] if name in exact else folded[fold(name)])
    return places


def _by_position(schema: Schema, sheet: Sheet) -> list[int]:
    """Without names, the columns are the training file's, with or without the target."""
    if schema.has_header and sheet.header is None:
        expected = shorten(", ".join(schema.input_names), 500)
        raise InputError(f"found no header; it must name the columns {expected}")
    targets = {column.name for column in schema.targets}
    without_targets = [name for name in schema.layout if name not in targets]
    for names in (schema.layout, without_targets, schema.input_names):
        if len(names) == len(sheet.columns):
            return _by_name(schema, names)
    raise InputError(
        f"has {counted(len(sheet.columns), 'column')}; expected the training data's"
        f" {len(schema.layout)}, or {len(without_targets)} without the target"
    )


def _labels(sheet: Sheet, k: int, column: Column) -> list[Any]:
    """A category that training did not have is missing, unless most rows have such a one."""
    key = str if column.as_given else category_keys(map(str, column.labels))
    known: dict[Any, Any] = {key(str(label)): label for label in column.labels}
    known |= {fold(str(x)): x for x in column.labels if not isinstance(x, str)}  # true, for True
    known |= {None: None} | {label: label for label in column.labels}
    unseen: list[Any] = []

    def label_for(cell: Any) -> Any:
        text = str(cell)
        if key(text) in known:
            return known[key(text)]
        if fold(text) in (BLANK if column.as_given else MISSING):
            return None
        reading = read_number(text)
        value = reading.values.get(".") if reading and not reading.unit else fold(text)
        if value is not None and not isinstance(known.get(value, ""), str):
            return known[value]
        unseen.append(cell)
        return None

    cells = sheet.columns[k]
    try:
        counts = Counter(cells)
    except TypeError:
        raise InputError(f"{sheet.column_place(k)} holds a list where a label belongs") from None
    found = {x: known[x] if x in known else label_for(x) for x in counts}
    if rows := sum(counts[x] for x in unseen):
        listed = shorten(", ".join(map(str, column.labels)), 200)
        error = sheet.complaint(k, unseen[0], f"is none of the categories in training: {listed}")
        if rows > len(cells) / 2:
            raise error
        warn(f"{error}. Took such a category as missing in {counted(rows, 'row')}")
    return list(map(found.__getitem__, cells))
