"""Recognises what languages print when a program stops with an error."""

import re

from neuralobj.checker.quotes import LONGEST_QUOTE, quoted

_SIGNS = re.compile(
    r"""Unhandled\ [A-Z] | debugger\ invoked | Exception\ in\ thread | panicked\ at
      | Segmentation\ fault | core\ dumped | Aborted | Floating\ point\ exception | stack\ smashing
      | Assertion\ .*\ failed | terminate\ called | ^panic: | ^\*\*\*\ - | ^Error\ in\ \S+\(
      | ^[\w.]*[a-z](?:Error|Exception)(?::\ +[^\d\s.+-] | $)  # but not "meanError: 0.1"
      | ^\S+:\ (?:contract\ violation | undefined | arity\ mismatch | index\ is\ out | division\ by)
      | ^;(?:Unbound|The\ object) | \berror:\ [a-z]{2,}\ [a-z]
      | No\ such\ file | command\ not\ found
    """,
    re.VERBOSE,
)


def crash_in(text: str) -> tuple[int, str] | None:
    """The line at which the program seems to have stopped, and what it said there."""
    lines = text.split("\n")
    for n, line in enumerate(lines):
        if _SIGNS.search(line[:LONGEST_QUOTE].strip()):
            goes_on = line.rstrip().endswith((":", ";")) or "debugger invoked" in line
            quote = quoted(" ".join(lines[n : n + 2]) if goes_on else line)
            return n + 1, re.sub(r" in thread #<.*?>(?=:)", "", quote)
    for n, line in enumerate(lines):
        if line.lstrip().startswith(("Traceback (most", "context...:", "Backtrace")):
            return n + 1, quoted(line)
    return None
