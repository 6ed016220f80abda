"""The project's own readers, each with sample inputs. Any text must give a result or InputError."""

import contextlib
import io
import warnings
from functools import cache
from pathlib import Path

from neuralobj import InputError
from neuralobj.checker.requests import requests_for
from neuralobj.checker.verdict import Checker
from neuralobj.data.text_files import read_stream
from neuralobj.extras.saving import parse_net
from neuralobj.programs import protocol
from neuralobj.session import parse_session, play, read_session
from neuralobj.study.predictor import Predictor
from neuralobj.study.problem import load
from neuralobj.study.saved import parse_predictor
from neuralobj.tables.new_rows import file_sheet
from neuralobj.tables.reading import parse_table

ROOT = Path(__file__).parents[3]
PREDICTOR = (ROOT / "tests" / "saved" / "predictor-v1.json").read_text()
NEW_ROWS = 'Fruit\ncolour,name,grams\nred,a,"1,500.5 g"\nGreen,b,?\n?,c,20\n'
KEYWORDS = (
    """(define N (create-neural-net 1 1)) (N 'train '((1 0)) #:epochs 2 #:learning-rate 1/2)"""
)
ARFF = """% Fruit
@relation fruit
@attribute 'grams' real
@attribute colour {red,'green'}
@data
1.5,red
?,green,{2}
{0 3}
"""


def session(text):
    """Plays it too, without the training and the files that it may ask for."""
    parsed = parse_session(text)
    steps = [step for step in parsed.steps if step.message not in ("save", "plot", "explain")]
    steps = [step for step in steps if len(str(step.options.get("epochs"))) < 5]
    for net in parsed.nets:
        net.net.settings["epochs"] = min(3, net.net.settings["epochs"])
    list(play(parsed._replace(steps=steps)))


@cache
def _checker(name):
    return Checker(read_session(name), strict=True, budget=0.05)


def output(text):
    for name in ("one-update", "trace-single-layer", "one-backprop", "exact-error"):
        str(_checker(name).check(text))


def answers(text):
    for checker in map(_checker, ("one-update", "trace-single-layer")):
        requests = requests_for(checker.reference)
        with contextlib.suppress(protocol.BadAnswers):
            str(checker.check_answers(protocol.answers_in(text, requests)))


def _as_read(text):
    return read_stream(io.BytesIO(text.encode()))


def table(text):
    """As a file to train on. One that starts with a count or a bracket names its own targets."""
    target = None if text.startswith(("4 2 1", "(")) else 2
    options = {"header": 2, "categories": [1]} if text.startswith("Notes") else {}
    found = load(parse_table(_as_read(text), target, options), None, None, {})
    list(found)
    str(found)


def predictor(text):
    """As a saved predictor if it starts like one, and otherwise as a file to predict."""
    is_saved = text.startswith("{")
    loaded = Predictor(*parse_predictor(text if is_saved else PREDICTOR))
    sheet = file_sheet(loaded.schema, NEW_ROWS if is_saved else _as_read(text))
    loaded.answers(loaded.values_in(sheet))


def saved(text):
    net = parse_net(text)
    net("help")
    weights = net("weights")
    two_layers = isinstance(weights[0][0], list)
    net("trace", [([1] * (len(weights[0][0]) - 1 if two_layers else len(weights[0])), 1)])


def _texts(*patterns):
    return [path.read_text()[:1500] for pattern in patterns for path in sorted(ROOT.glob(pattern))]


READERS = {
    "session": (session, [*_texts("transcripts/*.scm"), KEYWORDS]),
    "output": (output, _texts("transcripts/one-update.txt", "transcripts/trace-single-layer.txt")),
    "answers": (
        answers,
        ["= 0.268941 0.398235\n= .3 -nan", "= 1 0 .5 .1 1 1\n" * 3 + "= 1 0 1 2e-1"],
    ),
    "table": (
        table,
        [text.rpartition("\n")[0] for text in _texts("neuralobj/data/files/*.data")]
        + ['Title\n\nid;y;"x";c\n1;1,5;$1.200;no\n2;2;?;Y\n3;3;$5;yes\nTotal;6,5;;\n']
        + ["hen,y,n\n" + "".join(f"{n // 3},{n % 2},{n * 2}\n" for n in range(24))]
        + ['Q1,Q2,\ncm,kg,\n" $(3.00)",1,\n$-,2,\n# seen\n-,-,\n$4,7,\nSource: me\n']
        + ["Notes\na,b,c\nx,1,2 kg\ny,2,3 kg\n", "n,x,y\na,1,2\nb,2,4\nc,6,3\nMean,3,3\nSD,2.6,1\n"]
        + [ARFF, "4 2 1\n" + "0 1\n1\n1 1\n0\n" * 2, "(defvar *a* '(((1 2) (1)) ((2 2) (0))))"],
    ),
    "saved": (saved, _texts("tests/saved/v*.json")),
    "predictor": (predictor, [PREDICTOR, NEW_ROWS, ARFF]),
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
