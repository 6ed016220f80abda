"""Measure generalisation over k-fold runs."""

import json
from argparse import ArgumentParser, Namespace

from neuralobj.cli.console import SUCCESS
from neuralobj.cli.train import add_training_arguments, table_options


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser)
    add = parser.add_argument
    add("--k", type=int, default=10, help="folds (default: 10)")
    add("--runs", type=int, default=30, metavar="N", help="runs, each on new folds (default: 30)")
    add("--plot", metavar="FILE", help="draw the result to a .png, .svg or .pdf file")
    add("--format", choices=["text", "json"], default="text")


def main(options: Namespace) -> int:
    from neuralobj.study import evaluation, plots

    if options.plot:
        plots.check_picture_path(options.plot)  # before the long work, not after it
    names = "target", "task", "k", "runs", "hidden", "seed", "plain"
    settings = {name: getattr(options, name) for name in names}
    result = evaluation.evaluate(options.data, **settings, **table_options(options))
    print(json.dumps(result.as_dict(), indent=2) if options.format == "json" else result)
    if options.plot:
        result.plot().savefig(options.plot)
    return SUCCESS
