"""Talks to a port in any language: words and numbers in, and lines that start with = out."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from neuralobj.errors import counted, one_line, shorten
from neuralobj.kernel import Example, Matrix, Vector
from neuralobj.net import Settings
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.reader import parse_number

_LIKE_AN_ANSWER = re.compile(r"^[ \t]*=.*\d.*", re.MULTILINE)


class Request(NamedTuple):
    text: str
    answers: Sequence[int] = ()  # how many numbers each line of its answer should have
    step: int = 0  # its place in Session.steps, if it came from there


class Answer(NamedTuple):
    request: Request
    line: int
    words: list[str]
    numbers: Vector


class BadAnswers(Exception):
    """Its text says how the answers fail to fit the requests."""


class NoAnswers(BadAnswers):
    pass


def new_net(sizes: Sequence[int], rate: float, epochs: int) -> Request:
    return Request(_words("single" if len(sizes) == 2 else "two", *sizes, rate, epochs))


def seeded_net(sizes: Sequence[int], settings: Settings) -> Request:
    names = "learning_rate", "epochs", "initial_bounds", "seed"
    return Request(_words("seeded", *sizes, *map(settings.get, names), int(settings["shuffle"])))


def set_weights(weights: list[Matrix]) -> Request:
    return Request(_words("set-weights", *map(inexact, flat(weights))))


def train(examples: Sequence[Example]) -> Request:
    return _with_examples("train", examples, [])


def test(examples: Sequence[Example]) -> Request:
    return _with_examples("test", examples, [sum(len(c) for _, c in examples) + 1])


def trace(examples: Sequence[Example], like: list[Matrix]) -> Request:
    """An update has its example's number, each unit's sum, output and delta, and the weights."""
    numbers = 1 + 3 * sum(map(len, like)) + len(flat(like))
    return _with_examples("trace", examples, [numbers] * len(examples))


def get_weights(like: list[Matrix]) -> Request:
    return Request("weights", [len(flat(like))])


def flat(weights: list[Matrix]) -> Vector:
    return list(chain(*chain(*weights)))


def _with_examples(word: str, examples: Sequence[Example], answers: list[int]) -> Request:
    return Request(_words(word, len(examples), *chain(*chain(*examples))), answers)


def _words(*words: object) -> str:
    return " ".join(map(str, words))


def text_of(requests: Sequence[Request]) -> str:
    return "".join(f"{request.text}\n" for request in requests)


def answers_in(output: str, requests: Sequence[Request]) -> list[Answer]:
    """One for each line that the requests ask for."""
    asked = [(request, count) for request in requests for count in request.answers]
    lines = [(n, *found) for n, line in enumerate(output.split("\n"), 1) if (found := _read(line))]
    if len(lines) != len(asked):
        said = f"It gives {counted(len(lines), 'answer')} to {counted(len(asked), 'question')}."
        unread = (line for line in _LIKE_AN_ANSWER.findall(output) if not _read(line))
        example = next((f", not `{one_line(line, 60)}`" for line in unread), "")
        form = f"An answer is a line of = and numbers with spaces between{example}."
        raise (BadAnswers if lines else NoAnswers)(f"{said} {form}")
    answers = [Answer(request, *line) for (request, _), line in zip(asked, lines)]
    for (request, count), answer in zip(asked, answers):
        if len(answer.numbers) != count:
            raise BadAnswers(
                f"It answers `{shorten(request.text, 200)}` with"
                f" {counted(len(answer.numbers), 'number')}, not {count}."
            )
    return answers


def _read(line: str) -> tuple[list[str], Vector] | None:
    """The words after an = and their values, if they are all numbers."""
    start, _, rest = line.partition("=")
    words = [] if start.strip("\ufeff \t") else rest.split()
    try:
        return (words, list(map(value_of, words))) if words else None
    except ValueError:
        return None


def value_of(word: str) -> float:
    """As Scheme, Lisp or C prints it; Microsoft's C has -nan(ind), and .NET a sign for infinity."""
    if (number := parse_number(word)) is not None:
        return inexact(number)
    return float(word.removesuffix("(ind)").replace("\u221e", "inf").replace(",", "."))
