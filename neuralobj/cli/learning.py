"""What the commands that learn from a table share."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from neuralobj.cli.console import SUCCESS, print_result

COLUMN_OPTIONS = {
    "--ignore": "columns to leave out",
    "--numbers": "columns to use as numbers",
    "--categories": "columns to use as categories, as they are spelled",
}


def boolean(text: str) -> bool:
    word = text.strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(text)
    return word in ("true", "yes", "on", "1")


SETTINGS: dict[str, tuple[Callable[[str], Any], str]] = {
    "hidden": (int, "hidden units"),
    "learning_rate": (float, "the assignment's alpha"),
    "initial_bounds": (float, "how far from 0 the weights start"),
    "epochs": (int, "passes over the rows"),
    "shuffle": (boolean, "take the rows in a new order in each epoch"),
    "bias": (float, "the bias input"),
    "output_bias": (boolean, "give the output units a bias too"),
    "momentum": (float, "the share of its last change that each weight adds"),
    "weight_decay": (float, "the pull of each weight towards 0"),
}


def add_file_arguments(parser: ArgumentParser) -> None:
    """For any table, be it to learn from or to predict."""
    add = parser.add_argument
    add("--header", type=int, metavar="LINE", help="the header's line; 0 for none")
    add("--skip", type=_list_of(int), metavar="N,M", action="extend", help="lines to pass over")
    add("--encoding", metavar="NAME", help="such as cp1252 (default: UTF-8)")


def add_training_arguments(parser: ArgumentParser, as_lists: bool = False) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a table; an ARFF, FANN or Lisp file; or a built-in name")
    add("--target", metavar="COLUMN", help="the column to predict: its name, or its number from 1")
    add("--task", choices=["classes", "numbers"], help="how to take the target")
    for option, meaning in COLUMN_OPTIONS.items():
        add(option, type=_columns, metavar="A,B", action="extend", help=meaning)
    add("--group", metavar="COLUMN", help="rows that share its value stay in one fold")
    add_file_arguments(parser)
    add("--keep", type=_list_of(int), metavar="N,M", action="extend", help="lines that are data")
    add("--variable", metavar="NAME", help="which data set, in a Scheme or Lisp file")
    add("--seed", type=int, metavar="N", help="repeat an earlier result")
    plain = "the assignment's algorithm and settings"
    if as_lists:
        read, meaning = _list_of(boolean), f"{plain} (the default)"
        add("--plain", type=read, nargs="?", const="true", metavar="true,false", help=meaning)
    else:
        add("--plain", action="store_true", help=plain)
    for name, (kind, meaning) in SETTINGS.items():
        option, read = "--" + name.replace("_", "-"), _list_of(kind) if as_lists else kind
        if kind is boolean:
            shown = "false,true" if as_lists else "false|true"
            add(option, type=read, nargs="?", const="true", metavar=shown, help=meaning)
        else:
            add(option, type=read, metavar="X,Y" if as_lists else "X", help=meaning)


def _columns(text: str) -> list[str]:
    """A line of CSV, so a name with a comma in it goes in double quotes."""
    import csv

    names = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return list(filter(None, names))


def _list_of(kind: Callable[[str], Any]) -> Callable[[str], list[Any]]:
    def read(text: str) -> list[Any]:
        try:
            return list(map(kind, text.split(",")))
        except ValueError:
            wanted = {int: "whole numbers", float: "numbers", boolean: "true or false"}[kind]
            raise ArgumentTypeError(
                f"expected {wanted} with commas between, not {text!r}"
            ) from None

    return read


def add_result_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--runs", type=int, default=30, metavar="N", help="runs, each a new start (default: 30)")
    add("--plot", metavar="FILE", help="draw the result to a .png, .svg or .pdf file")
    add("--format", choices=["text", "json"], default="text")


def keywords(arguments: Namespace) -> dict[str, Any]:
    """The net's settings, and the options for reading its table."""
    from neuralobj.tables.sheet import Options

    return {name: getattr(arguments, name) for name in [*SETTINGS, *Options.__annotations__]}


def measure_and_print(measure: Callable[..., Any], arguments: Namespace) -> int:
    """For evaluate or compare."""
    from neuralobj.study.plots import check_picture_path
    from neuralobj.study.running import SPARE_CORES

    if arguments.plot:
        check_picture_path(arguments.plot)  # before the long work, not after it
    names = "target", "task", "k", "runs", "seed", "plain"
    given = {name: getattr(arguments, name) for name in names}
    result = measure(arguments.data, executor=SPARE_CORES, **given, **keywords(arguments))
    text = json.dumps(result.as_dict(), indent=2) if arguments.format == "json" else result
    print_result(f"{text}\n", arguments.format)
    if arguments.plot:
        result.plot().savefig(arguments.plot)
    return SUCCESS
