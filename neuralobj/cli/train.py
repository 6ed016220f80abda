"""Train a predictor on all of a table's rows, and save it."""

from argparse import ArgumentParser, Namespace

from neuralobj.cli.console import SUCCESS
from neuralobj.cli.learning import add_training_arguments, keywords


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("--save", metavar="FILE", required=True, help="where to keep it, as JSON")


def main(arguments: Namespace) -> int:
    from neuralobj.data.documents import check_replaceable
    from neuralobj.data.settings import check_seed
    from neuralobj.data.text_files import check_writable
    from neuralobj.study import predictor, problem, saved, training

    check_writable(arguments.save)
    check_replaceable(arguments.save, saved.SAVED_PREDICTOR)
    given = keywords(arguments)
    table = problem.load(arguments.data, arguments.target, arguments.task, given)
    recipe = training.recipe_for(table, arguments.plain, training.settings_in(given))
    seed = check_seed(arguments.seed)
    print(table, flush=True)
    predictor.fit_predictor(table, recipe, seed).save(arguments.save)
    print(f"Saved the predictor in {arguments.save}; seed {seed}.")
    return SUCCESS
