"""Play a session and print its transcript."""

from argparse import ArgumentParser, Namespace

from neuralobj.cli.console import FAILURE, SUCCESS
from neuralobj.display.help import MESSAGES
from neuralobj.session import built_in_sessions, play, read_session

SESSION_HELP = f"a .scm file, or one of {', '.join(built_in_sessions())}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION", help=SESSION_HELP)


def main(options: Namespace) -> int:
    sent = [step.message for step, _ in play(read_session(options.session))]
    return SUCCESS if all(message in MESSAGES for message in sent) else FAILURE
