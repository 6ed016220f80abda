"""From the data of evaluate, compare or train_predictor to a table that can be learned."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from neuralobj.data.datasets import NAMES, PUBLISHED
from neuralobj.data.examples import ExampleData, is_number
from neuralobj.data.text_files import check_path
from neuralobj.errors import InputError, counted
from neuralobj.study.scales import check_magnitude, encode, is_constant
from neuralobj.tables.built_in import built_in_table
from neuralobj.tables.frames import is_frame, is_pair
from neuralobj.tables.reading import Source, read_data, refuse_options
from neuralobj.tables.sheet import ColumnName, Options
from neuralobj.tables.table import Column, Table

Data = Source | Table | ExampleData

FEW = 10  # whole numbers, up to which a target is taken as classes


def load(data: Data, target: ColumnName, task: str | None, keywords: Mapping[str, Any]) -> Table:
    """A table whose rows all have a target, which has labels if it is to be taken as classes.

    Of the keywords it takes those for reading. The rest are the recipe's.
    """
    if task not in (None, "classes", "numbers"):
        raise InputError(f"task must be classes or numbers, not {task!r}")
    options = {name: x for name, x in keywords.items() if name in Options.__annotations__}
    table = read_table(data, target, cast(Options, options))
    known = [n for n, value in enumerate(table.targets[0].values) if value is not None]
    if len(known) < len(table):
        note = f"Left out {counted(len(table) - len(known), 'row')} whose target is empty, ? or NA."
        table = replace(table.select(known), notes=[*table.notes, note])
    for column in table.inputs + table.targets:
        if not column.labels:
            check_magnitude(column.name, column.values)
    if all(is_constant(min(x), max(x)) for x in encode(table.targets)):
        raise InputError("the target is the same in every row, so there is nothing to learn")
    return _with_task(table, task)


def is_examples(data: Data) -> bool:
    """Whether they are a net's own inputs and targets, and no table in other units."""
    if isinstance(data, str) and not os.path.exists(check_path(data)):
        is_pasted = data.lstrip()[:1] in ("(", "'", ";")
        return is_pasted or (data in NAMES and data not in PUBLISHED)
    return not (isinstance(data, str | os.PathLike | Table) or is_frame(data) or is_pair(data))


def read_table(data: Any, target: ColumnName, options: Options) -> Table:
    if isinstance(data, str) and data in NAMES:
        table = built_in_table(data)
    elif isinstance(data, Table):
        table = data
    elif is_examples(data):
        table = Table.from_examples(data)
    elif isinstance(data, str | os.PathLike) and not os.path.exists(check_path(data)):
        raise InputError(f"{data}: no such file, nor one of {', '.join(NAMES)}")
    else:
        return read_data(data, target=target, **options)
    refuse_options(options, "data that are already read")
    if target not in (None, table.targets[0].name):
        raise InputError("these data already have their target; only a table file takes one")
    return table


def _with_task(table: Table, task: str | None) -> Table:
    first = table.targets[0]
    if task == "numbers":
        if not all(map(is_number, first.labels)):
            raise InputError(f"{first.name} holds words, so it cannot be taken as numbers")
        return replace(table, targets=[replace(column, labels=()) for column in table.targets])
    if first.labels:
        return table
    levels = {x for column in table.targets for x in column.values}
    if len(table.targets) == 1:
        whole = len(levels) <= min(FEW, len(table) / 2) and all(x == int(x) for x in levels)
        if task or (whole and not first.unit) or len(levels) == 2:
            return replace(table, targets=[first.as_categories()])
        return table
    rows, high = list(zip(*(column.values for column in table.targets))), max(levels)
    if len(levels) == 2 and all(row.count(high) == 1 for row in rows):
        places = Column("the high target", [row.index(high) + 1 for row in rows])
        return replace(table, targets=[places.as_categories()])
    if task:
        raise InputError("several targets are classes only if exactly one is high in each row")
    return table
