"""Train a predictor on all of a table's rows, and save it."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from neuralobj.cli.console import SUCCESS
from neuralobj.errors import InputError

if TYPE_CHECKING:
    from neuralobj.tables.sheet import Options

COLUMN_OPTIONS = {
    "--ignore": "columns to leave out",
    "--numbers": "columns to use as numbers",
    "--categories": "columns to use as categories, as they are spelled",
}


def add_training_arguments(parser: ArgumentParser) -> None:
    """Those of every command that learns from a table."""
    add = parser.add_argument
    add("data", metavar="DATA", help="a table; an ARFF, FANN or Lisp file; or voting, mpg or wine")
    add("--target", metavar="COLUMN", help="the column to predict: its name, or its number from 1")
    add("--task", choices=["classes", "numbers"], help="how to take the target")
    for option, meaning in COLUMN_OPTIONS.items():
        add(option, metavar="A,B", action="append", default=[], help=meaning)
    add("--header", type=int, metavar="LINE", help="the header's line, or 0 for none")
    add("--variable", metavar="NAME", help="which data set, in a Scheme or Lisp file")
    add("--hidden", type=int, metavar="N", help="hidden units")
    add("--seed", type=int, metavar="N", help="repeat an earlier result")
    add("--plain", action="store_true", help="use the assignment's algorithm and settings")


def table_options(options: Namespace) -> Options:
    """A list of columns is a line of CSV, so a name with a comma in it goes in double quotes."""
    import csv

    def columns(lists: list[str]) -> list[str]:
        rows = csv.reader((" ".join(text.splitlines()) for text in lists), skipinitialspace=True)
        return [name for row in rows for name in row if name]

    return {
        "ignore": columns(options.ignore),
        "numbers": columns(options.numbers),
        "categories": columns(options.categories),
        "header": options.header,
        "variable": options.variable,
    }


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("--save", metavar="FILE", required=True, help="where to keep it, as JSON")


def main(options: Namespace) -> int:
    from neuralobj.data.documents import check_replaceable
    from neuralobj.data.settings import check_seed
    from neuralobj.data.text_files import check_path
    from neuralobj.study import predictor, problem, recipes, saved

    path = check_path(options.save)  # checked before the long work, not after it
    if os.path.isdir(path) or not os.access(os.path.dirname(path) or ".", os.W_OK):
        raise InputError(f"{path}: cannot write a file there")
    check_replaceable(path, saved.SAVED_PREDICTOR)
    recipe, seed = recipes.chosen(options.plain, options.hidden), check_seed(options.seed)
    table = problem.load(options.data, options.target, options.task, table_options(options))
    print(table, flush=True)
    predictor.fit_predictor(table, recipe, seed).save(path)
    print(f"Saved the predictor in {options.save}; seed {seed}.")
    return SUCCESS
