"""Measure generalisation over k-fold runs."""

from argparse import ArgumentParser, Namespace

from neuralobj.cli import learning


def add_arguments(parser: ArgumentParser) -> None:
    learning.add_training_arguments(parser)
    parser.add_argument("--k", type=int, help="folds (default: 10, or less for few rows or groups)")
    learning.add_result_arguments(parser)


def main(arguments: Namespace) -> int:
    from neuralobj.study.evaluation import evaluate

    return learning.measure_and_print(evaluate, arguments)
