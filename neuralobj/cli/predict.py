"""Print a table's rows as CSV, each with a saved predictor's answer."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from functools import cache
from typing import Any

from neuralobj.cli.console import SUCCESS, complain, print_result
from neuralobj.cli.learning import add_file_arguments
from neuralobj.errors import errors_at

# A signed number, or a sign alone, which no spreadsheet takes for a formula.
_HARMLESS = re.compile(r"[-+][$€£¥]?[\d., ]*(?:[eE][-+]?\d+)?[%$€£¥]?")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("predictor", metavar="FILE", help="a predictor that `train` saved")
    add("data", metavar="NEW_DATA", help="a table with the training file's input columns")
    add_file_arguments(parser)


def main(arguments: Namespace) -> int:
    from neuralobj.study.predictor import load_predictor
    from neuralobj.tables.sheet import distinct

    predictor, path = load_predictor(arguments.predictor), arguments.data
    options: Any = {name: getattr(arguments, name) for name in ("header", "skip", "encoding")}
    with errors_at(path):
        sheet = predictor.sheet_in(path, options)
        answers = predictor.answers(predictor.values_in(sheet))
    for note in sheet.notes:
        complain(f"{path}: {note}")
    added = list(zip(*answers)) if len(predictor.schema.targets) > 1 else [tuple(answers)]
    new_names = distinct([*sheet.names, *["predicted"] * len(added)])[len(sheet.columns) :]
    header = _fields([*(sheet.header or sheet.names), *new_names])
    rows = zip(*map(_fields, [*sheet.columns, *added]))
    print_result("\n".join([",".join(header), *map(",".join, rows), ""]), "csv")
    return SUCCESS


def _fields(cells: Iterable[object]) -> Iterable[str]:
    """As CSV has them. Going by columns spares the csv module's look at each digit of a number."""
    from neuralobj.data.tabular import inert
    from neuralobj.tables.cells import Cells

    @cache
    def field(text: str) -> str:
        text = text if _HARMLESS.fullmatch(text) else inert(text)
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text

    if isinstance(cells, Cells) and cells.is_bare("."):
        return cells
    return (str(x) if type(x) is float else field("" if x is None else str(x)) for x in cells)
