"""Two classic AI-course neural networks, true to the last digit, and a checker for ports."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if sys.version_info < (3, 10):  # noqa: UP036
    _too_old = "neuralobj needs Python 3.10 or later, and this is {}.{}".format(*sys.version_info)
    raise (SystemExit if sys.argv[:1] == ["-m"] else ImportError)(_too_old)

if TYPE_CHECKING:
    from neuralobj.checker.suite import run_suite as run_suite
    from neuralobj.checker.verdict import assert_matches as assert_matches
    from neuralobj.checker.verdict import check as check
    from neuralobj.data.datasets import dataset as dataset
    from neuralobj.errors import InputError as InputError
    from neuralobj.extras.saving import load_net as load_net
    from neuralobj.grader.grading import grade as grade
    from neuralobj.single_layer import create_neural_net as create_neural_net
    from neuralobj.study.comparing import compare as compare
    from neuralobj.study.evaluation import evaluate as evaluate
    from neuralobj.study.predictor import load_predictor as load_predictor
    from neuralobj.study.predictor import train_predictor as train_predictor
    from neuralobj.tables.reading import read_data as read_data
    from neuralobj.two_layer import create_two_layer_net as create_two_layer_net

__version__ = "0.3.0"

# Imported on first use, since start-up is most of the time that `neuralobj run` takes.
_HOMES = {
    "InputError": "errors",
    "assert_matches": "checker.verdict",
    "check": "checker.verdict",
    "compare": "study.comparing",
    "create_neural_net": "single_layer",
    "create_two_layer_net": "two_layer",
    "dataset": "data.datasets",
    "evaluate": "study.evaluation",
    "grade": "grader.grading",
    "load_net": "extras.saving",
    "load_predictor": "study.predictor",
    "read_data": "tables.reading",
    "run_suite": "checker.suite",
    "train_predictor": "study.predictor",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'neuralobj' has no attribute {name!r}")
    return getattr(import_module(f"neuralobj.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
