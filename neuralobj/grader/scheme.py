"""Marks the Scheme assignment: plays sessions through the solution's net, and checks the output."""

import json
import re
import threading
from functools import cache, partial

from neuralobj.checker.result import Result
from neuralobj.checker.verdict import Checker
from neuralobj.grader.marks import Fault, Part, judged
from neuralobj.grader.solution import Solution
from neuralobj.scheme.reader import Symbol
from neuralobj.session import Session, parse_session, read_session

FACTORY = "create-neural-net"
PARTS = ("example-1", "example-2", "other-data")
FEWEST_DECIMALS = 3  # its printing is free, and other-data shows mistakes in so few
DECIMALS_ALONE = 6  # for an example to pass where other-data does not

# The examples' inputs are whole, and mostly 0 or opposite, which hides several mistakes. The last
# row saturates the net, and its first output is just coming free at epoch 1000. It then falls by
# 0.003 an epoch, so a slightly wrong rate or count of epochs shows in three decimals.
OTHER_DATA = """
(define N (create-neural-net 4 2))
(define data
  '((#(0.5 -1.25 0.25 0.0) #(0.9 0.1))
    (#(-0.75 0.5 1.5 0.0) #(0.1 0.8))
    (#(1.25 0.75 -0.5 0.0) #(0.2 0.3))
    (#(-1.5 -0.25 0.75 0.0) #(0.7 0.9))
    (#(0.25 1.0 -1.75 0.0) #(0.4 0.1))
    (#(0.0 0.0 0.0 8.0) #(0.905 0.97))))
(N 'test data) (N 'train data) (N 'test data)
"""

_one_at_a_time = threading.Lock()  # since all the solutions share each checker's replays


def mark_scheme_assignment(solution: Solution) -> list[Part]:
    """Few decimals can hide a mistake in the examples, so they count only if other-data passes."""
    *examples, last = PARTS
    other_data = judged(last, partial(_judge, solution, last, FEWEST_DECIMALS))
    decimals = FEWEST_DECIMALS if other_data else DECIMALS_ALONE
    parts = [judged(name, partial(_judge, solution, name, decimals)) for name in examples]
    return [*parts, other_data]


def check_shared(session: str, text: str, decimals: int = FEWEST_DECIMALS) -> Result:
    with _one_at_a_time:
        return _checker(session).check(text, with_notes=False, fewest_decimals=decimals)


@cache
def session_named(name: str) -> Session:
    return parse_session(OTHER_DATA, name) if name == "other-data" else read_session(name)


@cache
def _checker(name: str) -> Checker:
    return Checker(session_named(name))


def _judge(solution: Solution, name: str, decimals: int) -> None:
    solution.start_part()
    solution.require(FACTORY, "inputs outputs")
    session = session_named(name)
    settings = session.nets[0].net.settings
    solution.call(FACTORY, settings["n_in"], settings["n_out"])
    printed = []
    for step in session.steps:
        value = solution.call("net", Symbol(step.message), step.data)
        # At a REPL, a net that prints nothing still shows what it returns.
        printed.append(solution.printed or ("" if value is None else json.dumps(value)))
    before, _, after = printed
    result = check_shared(name, f"{before}\n{after}", decimals)
    if not result and not result.causes:  # its 'train may print the errors that its 'test does not
        with_training = check_shared(name, "\n".join(printed), decimals)
        result = with_training if with_training or with_training.causes else result
    if not result:
        reason = re.sub(r"; the session [^.]*", "", result.reason)  # a solution can play no other
        if result.first_difference:
            what, expected, found, _ = result.first_difference
            place = what.partition("of the session ")[2].replace("(", "").replace(")", "")
            reason += f" The first ({place}) should be {expected}, and is {found}."
        raise Fault(reason, result.causes)
