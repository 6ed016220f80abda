"""Play a session and print its transcript."""

import sys
from argparse import ArgumentParser, Namespace

from neuralobj.cli.console import FAILURE, SUCCESS
from neuralobj.data.text_files import read_stream
from neuralobj.errors import errors_at
from neuralobj.extras.help import MESSAGES
from neuralobj.session import built_in_sessions, parse_session, play, read_session

SESSION_HELP = f"a .scm file, or one of {', '.join(built_in_sessions())}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="SESSION", help=f"- for standard input, {SESSION_HELP}")


def main(arguments: Namespace) -> int:
    if arguments.session == "-":
        with errors_at("-"):
            session = parse_session(read_stream(sys.stdin.buffer), "-")
    else:
        session = read_session(arguments.session)
    sent = [step.message for step, _ in play(session)]
    return SUCCESS if all(message in MESSAGES for message in sent) else FAILURE
