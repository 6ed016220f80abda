"""Marks the Scheme assignment: plays sessions through the solution's net, and checks the output."""

import json
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from neuralobj.checker.result import Cause, Result
from neuralobj.checker.verdict import Checker
from neuralobj.grader import choices
from neuralobj.grader.choices import Unmeasured
from neuralobj.grader.marks import Crashed, Fault, Part, Review, judged
from neuralobj.grader.solution import Solution
from neuralobj.programs.process import OverLimit
from neuralobj.scheme.printer import format_form
from neuralobj.scheme.reader import Symbol
from neuralobj.session import Session, parse_session, read_session

FACTORY = "create-neural-net"
PARTS = ("example-1", "example-2", "other-data")
OPEN = {"initial-weights", "learning-rate", "epochs"}  # the checker's names for the open choices


class Trust(NamedTuple):
    decimals: int  # the fewest that it must print
    most_epochs: int  # that are replayed


TRUSTED = Trust(3, 100_000)  # its printing is free, and other-data shows mistakes in so few
SUSPECT = Trust(6, 10_000)  # for the examples, where other-data does not pass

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


def mark_scheme_assignment(solution: Solution, strict: bool) -> list[Part]:
    """Few decimals can hide a mistake in the examples, so they count only if other-data passes."""
    *examples, last = PARTS
    other_data = judged(last, partial(_judge, solution, last, TRUSTED, strict))
    trust = TRUSTED if other_data else SUSPECT
    parts = [judged(name, partial(_judge, solution, name, trust, strict)) for name in examples]
    return [*parts, other_data]


def check_shared(session: str, text: str, **options: Any) -> Result:
    with _one_at_a_time:
        return _checker(session).check(text, with_notes=False, **options)


@cache
def session_named(name: str) -> Session:
    return parse_session(OTHER_DATA, name) if name == "other-data" else read_session(name)


@cache
def _checker(name: str) -> Checker:
    return Checker(session_named(name))


def _judge(solution: Solution, name: str, trust: Trust, strict: bool) -> list[str]:
    """By the published choices, or else by its own."""
    solution.start_part()
    solution.require(FACTORY, "inputs outputs")
    session = session_named(name)
    printed = _play(_new_net(solution, *_sizes(session)), session)
    check = partial(_checked, partial(check_shared, name, fewest_decimals=trust.decimals), printed)
    if check(effort=0):
        return []
    if strict:
        published = check()
        raise Fault(_reason(published), published.causes)
    try:
        return _judge_own_choices(solution, session, trust)
    except (Unmeasured, Crashed, OverLimit) as unmeasured:
        published = check()
        reason = f"Its choices could not be measured. {unmeasured}"
        could_be_right = published.causes or published.verdict == "inconclusive"
        fault = Review(reason) if could_be_right else Fault(f"{_reason(published)} {reason}")
    except Fault as own_fault:
        published, fault = check(), own_fault
    if published.causes and published.causes == _mistakes(published):
        raise Fault(_reason(published), published.causes)
    raise fault


def _judge_own_choices(solution: Solution, session: Session, trust: Trust) -> list[str]:
    """One net is measured and then played, since the next may start with other weights."""
    (n_in, n_out), data = _sizes(session), session.steps[0].data
    rate = choices.rate_of(_new_net(solution, 2, 1))
    net = _new_net(solution, n_in, n_out)
    start = choices.weights_of(net, n_in, n_out)
    printed = _play(net, session)
    floats = [(list(map(float, x)), list(map(float, c))) for x, c in data]
    own = choices.fit(start, rate, net, floats, trust.most_epochs)

    # The checker reads what it printed in the session, and may know a wrong rule.
    epochs = choices.EPOCHS if own.mismatch else own.epochs
    text = f"""(define N ({FACTORY} {n_in} {n_out} #:learning-rate {own.rate} #:epochs {epochs}))
        (define data '{format_form(data)})
        (N 'set-weights '{format_form(list(map(tuple, own.start)))})
        (N 'test data) (N 'train data) (N 'test data)"""
    checker = Checker(parse_session(text, session.name), own.tolerance)
    check = partial(checker.check, with_notes=False, fewest_decimals=trust.decimals)
    if not own.mismatch and _checked(check, printed, effort=0):
        return [f"It is the delta rule with {own}."]
    result = _checked(check, printed, effort=1)
    kind = Review if result.verdict == "inconclusive" and not own.mismatch else Fault
    raise kind(own.mismatch or _reason(result), _mistakes(result))


def _sizes(session: Session) -> tuple[int, int]:
    settings = session.nets[0].net.settings
    return settings["n_in"], settings["n_out"]


def _new_net(solution: Solution, n_in: int, n_out: int) -> choices.Net:
    def net(message: str, data: Any) -> str:
        value = solution.call("net", Symbol(message), data)
        # At a REPL, a net that prints nothing still shows what it returns.
        return solution.printed or ("" if value is None else json.dumps(value))

    solution.start_part()
    solution.call(FACTORY, n_in, n_out)
    return net


def _play(net: choices.Net, session: Session) -> list[str]:
    return [net(step.message, step.data) for step in session.steps]


def _checked(check: Callable[..., Result], printed: list[str], **options: int) -> Result:
    """Its 'train may print the errors that its 'test does not."""
    before, _, after = printed
    result = check(f"{before}\n{after}", **options)
    if result or result.causes:
        return result
    with_training = check("\n".join(printed), **options)
    return with_training if with_training or with_training.causes else result


def _mistakes(result: Result) -> list[Cause]:
    return [cause for cause in result.causes if not OPEN.issuperset(cause.ids)]


def _reason(result: Result) -> str:
    if not (first := result.first_difference):
        return result.reason
    where = f"The first ({result.place}) should be {first.expected}, and is {first.found}."
    return f"{result.reason} {where}"
