"""Recognises what languages print when a program stops with an error."""

import re
from itertools import pairwise

from neuralobj.checker.scanner import scan
from neuralobj.errors import one_line
from neuralobj.programs.process import Finished

LONGEST_QUOTE = 300

_SIGNS = re.compile(
    r"""Unhandled\ [A-Z] | debugger\ invoked | Exception\ in\ thread | panicked\ at
      | Segmentation\ fault | core\ dumped | Aborted | Floating\ point\ exception | stack\ smashing
      | Assertion\ .*\ failed | terminate\ called | ^panic: | ^\*\*\*\ - | ^Error\ in\ \S+\(
      | ^\S+:\ (?:contract\ violation | undefined | arity\ mismatch | index\ is\ out | division\ by)
      | ^;(?:Unbound|The\ object) | No\ such\ file | command\ not\ found | ^Error:\ Cannot\ find
      | ^(?:Type|Value|Index|Key|Name|Attribute|ZeroDivision|Overflow|Range|Reference)Error:
      | ^(?:Syntax|Runtime|Assertion)Error: | ^[\w.]+Exception:
    """,
    re.VERBOSE,
)
# These may also label a result, as in "MeanError" or "Average error: over all examples 0.47".
_WEAK_SIGNS = re.compile(
    r"^[\w.]*[a-z](?:Error|Exception)(?:: +[^\d\s.+-]|$)|\berror: [a-z]{2,} [a-z]"
)
_BACKTRACES = ("Traceback (most", "context...:", "Backtrace")


def quoted(text: str) -> str:
    return one_line(text, LONGEST_QUOTE)


def crash_in(text: str) -> tuple[int, str] | None:
    """The line at which the program seems to have stopped, and what it said there."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    backtrace = None
    for (n, line), (_, below) in pairwise([*lines, (0, "")]):
        start = line[:LONGEST_QUOTE]
        is_weak_sign = _WEAK_SIGNS.search(start)
        if _SIGNS.search(start) or (is_weak_sign and (backtrace or not _has_a_result(line, below))):
            goes_on = line.endswith((":", ";")) or "debugger invoked" in line
            quote = quoted(f"{line} {below}" if goes_on else line)
            return n, re.sub(r" in thread #<.*?>(?=:)", "", quote)
        if line.startswith(_BACKTRACES) and not backtrace:
            backtrace = n, quoted(line)
    return backtrace


def ending(finished: Finished) -> str:
    """How a program that failed has ended. Quotes its error, or else its last line."""
    status, said = finished.status, finished.errors.strip()
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    error = crash_in(said)
    last_words = quoted(error[1] if error else said.split("\n")[-1])
    return f"It {how}: {last_words}" if said else f"It {how}."


def _has_a_result(line: str, below: str) -> bool:
    (both,) = scan(f"{line} {below}"[:LONGEST_QUOTE])
    return any(not number.is_whole for number in both.numbers)
