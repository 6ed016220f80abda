"""The built-in suite: sessions, each with its golden transcript beside it."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_IN_A_WHEEL = os.path.join(_PACKAGE, "transcripts")
_IN_A_CHECKOUT = os.path.join(os.path.dirname(_PACKAGE), "transcripts")
FOLDER = _IN_A_WHEEL if os.path.isdir(_IN_A_WHEEL) else _IN_A_CHECKOUT


def built_in_sessions() -> dict[str, str]:
    """The path of each by its name, from easy to hard."""
    with open(os.path.join(FOLDER, "ORDER"), encoding="utf-8") as names:
        return {name: os.path.join(FOLDER, f"{name}.scm") for name in names.read().split()}
