"""Measure generalisation over k-fold runs."""

import json
from argparse import ArgumentParser, Namespace

from neuralobj.cli.console import SUCCESS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a table, a Scheme or Lisp data file, or voting, mpg or wine")
    add("--target", metavar="COLUMN", help="the column to predict: its name, or its number from 1")
    add("--task", choices=["classes", "numbers"], help="how to take the target")
    add("--k", type=int, default=10, help="folds (default: 10)")
    add("--runs", type=int, default=30, metavar="N", help="runs, each on new folds (default: 30)")
    add("--hidden", type=int, metavar="N", help="hidden units")
    add("--seed", type=int, metavar="N", help="repeat an earlier result")
    add("--plain", action="store_true", help="use the assignment's algorithm and settings")
    add("--plot", metavar="FILE", help="draw the result to a .png, .svg or .pdf file")
    add("--format", choices=["text", "json"], default="text")


def main(options: Namespace) -> int:
    from neuralobj.study import evaluation, plots

    if options.plot:
        plots.check_picture_path(options.plot)  # before the long work, not after it
    names = "target", "task", "k", "runs", "hidden", "seed", "plain"
    result = evaluation.evaluate(options.data, **{name: getattr(options, name) for name in names})
    print(json.dumps(result.as_dict(), indent=2) if options.format == "json" else result)
    if options.plot:
        result.plot().savefig(options.plot)
    return SUCCESS
