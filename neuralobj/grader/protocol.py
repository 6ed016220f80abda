"""Talks to a port in any language: words and numbers in, and lines that start with = out."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from neuralobj.errors import counted
from neuralobj.grader.marks import Fault, Missing, crash
from neuralobj.kernel import Matrix, Vector
from neuralobj.programs.process import run
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.reader import parse_number

ONE_NET = " If it has only one of the nets, say which with --net."

Example = tuple[Vector, Vector]


class Request(NamedTuple):
    text: str
    answer: int = 0  # how many numbers it should get back


def new_net(sizes: Sequence[int], rate: float, epochs: int) -> Request:
    return Request(_words("single" if len(sizes) == 2 else "two", *sizes, rate, epochs))


def set_weights(weights: list[Matrix]) -> Request:
    return Request(_words("set-weights", *flat(weights)))


def train(examples: Sequence[Example]) -> Request:
    return Request(_words("train", len(examples), *chain(*chain(*examples))))


def test(examples: Sequence[Example]) -> Request:
    outputs = sum(len(targets) for _, targets in examples)
    return Request(_words("test", len(examples), *chain(*chain(*examples))), outputs + 1)


def get_weights(like: list[Matrix]) -> Request:
    return Request("weights", len(flat(like)))


def flat(weights: list[Matrix]) -> Vector:
    return list(chain(*chain(*weights)))


def _words(*words: object) -> str:
    return " ".join(map(str, words))


def ask(command: list[str], timeout: float, requests: Sequence[Request]) -> list[Vector]:
    """The answers to these requests, from one run of the command."""
    finished = run(command, "".join(f"{request.text}\n" for request in requests), timeout)
    answers = [numbers for line in finished.output.split("\n") if (numbers := _answer(line))]
    asked = [request for request in requests if request.answer]
    if len(answers) < len(asked) and finished.status:
        raise crash(finished)
    if not answers:
        raise Missing(f"After `{requests[0].text}` it prints no line of = and numbers.{ONE_NET}")
    if len(answers) != len(asked):
        raise Fault(
            f"It gives {counted(len(answers), 'answer')} to {len(asked)} questions.{ONE_NET}"
        )
    for request, numbers in zip(asked, answers):
        if len(numbers) != request.answer:
            raise Fault(
                f"It answers `{request.text}` with {counted(len(numbers), 'number')},"
                f" not {request.answer}."
            )
    return answers


def _answer(line: str) -> Vector:
    """The numbers after an =, or none if the line is anything else."""
    found = re.fullmatch(r"\s*=(.*)", line, re.DOTALL)
    try:
        return [_number(word) for word in found[1].split()] if found else []
    except ValueError:
        return []


def _number(word: str) -> float:
    number = parse_number(word)
    return float(word.replace(",", ".")) if number is None else inexact(number)
