"""The project's own readers, each with sample inputs. Any text must give a result or InputError."""

import contextlib
import io
import warnings
from functools import cache
from pathlib import Path

from neuralobj import InputError
from neuralobj.checker.verdict import Checker
from neuralobj.loading import parse_net
from neuralobj.session import parse_session, play, read_session
from neuralobj.study.problem import load
from neuralobj.tables.reading import parse_table

ROOT = Path(__file__).parents[3]


def session(text):
    """Plays it too, without the training and the files that it may ask for."""
    parsed = parse_session(text)
    steps = [step for step in parsed.steps if step.message not in ("save", "plot")]
    for net in parsed.nets:
        net.net.settings["epochs"] = min(3, net.net.settings["epochs"])
    list(play(parsed._replace(steps=steps)))


@cache
def _checker(name):
    return Checker(read_session(ROOT / "transcripts" / f"{name}.scm"), None, False)


def output(text):
    for name in ("one-update", "trace-single-layer"):
        str(_checker(name).check(text, "output"))


def table(text):
    list(load(parse_table(text, 2), None, None))


def saved(text):
    net = parse_net(text)
    net("help")
    weights = net("weights")
    two_layers = isinstance(weights[0][0], list)
    net("trace", [([1] * (len(weights[0][0]) - 1 if two_layers else len(weights[0])), 1)])


def _texts(*patterns):
    return [path.read_text()[:1500] for pattern in patterns for path in sorted(ROOT.glob(pattern))]


READERS = {
    "session": (session, _texts("transcripts/*.scm")),
    "output": (output, _texts("transcripts/one-update.txt", "transcripts/trace-single-layer.txt")),
    "table": (
        table,
        [text.rpartition("\n")[0] for text in _texts("neuralobj/data/files/*.data")]
        + ['Title\n\nid;y;"x";c\n1;1,5;$1.200;a\n2;2;?;B\n3;3;$5;b\nTotal;;;\n'],
    ),
    "saved": (saved, _texts("tests/saved/*.json")),
}


def feed(name, text):
    """Whether the reader accepted the text."""
    sink = io.StringIO()
    with (
        contextlib.redirect_stdout(sink),
        contextlib.redirect_stderr(sink),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        try:
            READERS[name][0](text)
        except InputError:
            return False
    return True
