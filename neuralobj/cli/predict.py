"""Print a table's rows as CSV, each with a saved predictor's answer."""

import re
from argparse import ArgumentParser, Namespace
from itertools import chain

from neuralobj.cli.console import SUCCESS, complain, print_result
from neuralobj.errors import errors_at

# A signed number, or a sign alone, which no spreadsheet takes for a formula.
_HARMLESS = re.compile(r"[-+][$€£¥]?[\d., ]*(?:[eE][-+]?\d+)?[%$€£¥]?")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("predictor", metavar="FILE", help="a predictor that `train` saved")
    add("data", metavar="NEW_DATA", help="a table with the training file's input columns")
    add("--header", type=int, metavar="LINE", help="the header's line, or 0 for none")


def main(arguments: Namespace) -> int:
    from neuralobj.data.settings import check_int
    from neuralobj.data.spreadsheet import csv_text, inert
    from neuralobj.data.text_files import read_text
    from neuralobj.study.predictor import load_predictor
    from neuralobj.tables.new_rows import file_sheet
    from neuralobj.tables.sheet import distinct

    def written(cell: object) -> str:
        text = "" if cell is None else str(cell)
        return text if _HARMLESS.fullmatch(text) else inert(text)

    predictor = load_predictor(arguments.predictor)
    header = None if arguments.header is None else check_int("header", arguments.header, 0)
    with errors_at(arguments.data):
        sheet = file_sheet(predictor.schema, read_text(arguments.data), arguments.data, header)
        answers = predictor.answers(predictor.values_in(sheet))
    for note in sheet.notes:
        complain(f"{arguments.data}: {note}")
    added = list(zip(*answers)) if len(predictor.schema.targets) > 1 else [tuple(answers)]
    new_names = distinct([*sheet.names, *["predicted"] * len(added)])[len(sheet.columns) :]
    rows = chain([[*(sheet.header or sheet.names), *new_names]], zip(*sheet.columns, *added))
    print_result(csv_text(rows, written), "csv")
    return SUCCESS
