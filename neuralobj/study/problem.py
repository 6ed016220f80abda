"""From the arguments of evaluate, compare or train_predictor to a table and the net's settings."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from neuralobj.data.datasets import NAMES
from neuralobj.data.examples import is_number
from neuralobj.data.signatures import ExampleData
from neuralobj.data.text_files import check_path
from neuralobj.errors import InputError, InputTypeError, counted
from neuralobj.net import Settings
from neuralobj.study.scales import is_constant
from neuralobj.tables import frames
from neuralobj.tables.built_in import built_in_table
from neuralobj.tables.reading import Source, read_data, refuse_options
from neuralobj.tables.sheet import ColumnName, Options
from neuralobj.tables.table import Column, Table

Data = Source | Table | ExampleData

TASKS = ("classes", "numbers")
FEW = 10  # whole numbers, up to which a target is taken as classes
LARGEST = 1e150  # so that squares stay finite


class Keywords(Options, total=False):
    """Those for reading the table, and the net's settings."""

    hidden: int | None
    learning_rate: float
    initial_bounds: float
    epochs: int
    shuffle: bool
    bias: float
    output_bias: bool
    momentum: float
    weight_decay: float


SETTINGS = [name for name in Keywords.__annotations__ if name not in Options.__annotations__]


def settings_in(keywords: Mapping[str, Any]) -> Settings:
    """Those that are for the net, not yet checked."""
    for name in keywords:
        if name not in Keywords.__annotations__:
            raise InputTypeError(f"there is no setting {name!r}; there are {', '.join(SETTINGS)}")
    return {name: x for name, x in keywords.items() if name in SETTINGS and x is not None}


def load(data: Data, target: ColumnName, task: str | None, keywords: Mapping[str, Any]) -> Table:
    """A table whose rows all have a target, which has labels if it is to be taken as classes."""
    if task not in (None, *TASKS):
        raise InputError(f"task must be {' or '.join(TASKS)}, not {task!r}")
    options = {name: x for name, x in keywords.items() if name not in SETTINGS}
    table = _table(data, target, cast(Options, options))
    known = [n for n, value in enumerate(table.targets[0].values) if value is not None]
    if len(known) < len(table):
        note = f"Left out {counted(len(table) - len(known), 'row')} whose target is empty, ? or NA."
        table = replace(table.select(known), notes=[*table.notes, note])
    for column in table.inputs + table.targets:
        if not column.labels:
            check_magnitude(column.name, max(map(abs, filter(None, column.values)), default=0))
    if all(map(_never_varies, table.targets)):
        raise InputError("the target is the same in every row, so there is nothing to learn")
    return _with_task(table, task)


def check_magnitude(name: str, largest: float) -> None:
    if largest > LARGEST:
        raise InputError(f"{name} holds a number past the limit of {LARGEST}")


def _never_varies(column: Column) -> bool:
    if column.labels:
        return len(set(column.values)) == 1
    return is_constant(min(column.values), max(column.values))


def _table(data: Any, target: ColumnName, options: Options) -> Table:
    is_pasted = isinstance(data, str) and data.lstrip()[:1] in ("(", "'", ";")
    if isinstance(data, str) and data in NAMES:
        table = built_in_table(data)
    elif isinstance(data, str | os.PathLike) and os.path.exists(check_path(data)):
        return read_data(data, target=target, **options)
    elif isinstance(data, str | os.PathLike) and not is_pasted:
        raise InputError(f"{data}: no such file, nor one of {', '.join(NAMES)}")
    elif frames.is_frame(data) or frames.is_pair(data):
        return read_data(data, target=target, **options)
    else:
        table = data if isinstance(data, Table) else Table.from_examples(data)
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
