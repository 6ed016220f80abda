"""Measure whether a setting helps, and which is best."""

from argparse import ArgumentParser, Namespace

from neuralobj.cli import learning


def add_arguments(parser: ArgumentParser) -> None:
    learning.add_training_arguments(parser, as_lists=True)
    parser.add_argument("--k", type=int, help="folds; without them, convergence is measured")
    learning.add_result_arguments(parser)


def main(arguments: Namespace) -> int:
    from neuralobj.study.comparing import compare

    return learning.measure_and_print(compare, arguments)
