"""load_net: a saved net, checked field by field. It is data only, and no code in it can run."""

import inspect
import json
import re
import reprlib
from collections.abc import Callable
from typing import Any

from neuralobj import limits, single_layer, two_layer
from neuralobj.data.examples import real_number
from neuralobj.engine.generator import MASK
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError, at
from neuralobj.files import FilePath, read_text
from neuralobj.messages import create_object
from neuralobj.saving import FORMAT, LAYER_NAMES, VERSION
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.reader import parse_number
from neuralobj.settings import whole
from neuralobj.state import Model, Net, State

DESIGNS: dict[str, Callable[..., tuple[Model, State]]] = {
    "create_neural_net": single_layer.model_and_state,
    "create_two_layer_net": two_layer.model_and_state,
}


def load_net(path: FilePath) -> Net:
    """The net that the 'save' message wrote to this file."""
    with at(path):
        return parse_net(read_text(path))


def parse_net(text: str) -> Net:
    saved = _document(text)
    version = whole("version", saved.get("version"))
    if version > VERSION:
        raise InputError(
            f"saved by a newer neuralobj, in format version {version}; this one reads {VERSION}"
        )
    with at("the saved net is damaged"):
        model, fresh = _design(saved)
        names = LAYER_NAMES[len(fresh.layers)]
        layers = [_matrix(saved, name, like) for name, like in zip(names, fresh.layers)]
        if len(layers) == 2:
            layers = [[list(map(inexact, row)) for row in w] for w in layers]
        state = State(layers, _word(saved, "generator"), _field(saved, "trained", bool))
    return create_object(model, state)


def _document(text: str) -> dict[str, Any]:
    if not text.strip():
        raise InputError("the file is empty")
    try:
        saved = json.loads(text, parse_int=parse_number)
    except RecursionError:
        raise InputError(f"nested deeper than the limit of {limits.NESTING}") from None
    except json.JSONDecodeError as error:
        start, ours = re.sub(r"\s", "", text[:200]), f'{{"format":"{FORMAT}"'
        if ours not in start and not ours.startswith(start):
            raise InputError(f"not a saved net: line {error.lineno} is not JSON") from None
        if text.count("{") > text.count("}"):
            raise InputError(f"the saved net is cut off, at line {error.lineno}") from None
        raise InputError(f"the saved net is damaged: line {error.lineno}: {error.msg}") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(f'not a saved net: it is JSON, but lacks "format": "{FORMAT}"')
    return saved


def _field(fields: dict[str, Any], name: str, kind: type) -> Any:
    if not isinstance(fields.get(name), kind):
        found = f"holds {reprlib.repr(fields[name])}" if name in fields else "is missing"
        raise InputError(f'"{name}" {found}')
    return fields[name]


def _word(fields: dict[str, Any], name: str) -> int:
    return whole(name, parse_number(_field(fields, name, str)), 0, MASK)


def _design(saved: dict[str, Any]) -> tuple[Model, State]:
    design = DESIGNS.get(_field(saved, "factory", str))
    if design is None:
        raise InputError(f'"factory" must be {" or ".join(DESIGNS)}')
    settings, names = _field(saved, "settings", dict), inspect.signature(design).parameters
    if settings.keys() != names.keys():
        raise InputError(f'"settings" must hold {", ".join(names)}')
    if "seed" in settings:
        settings["seed"] = _word(settings, "seed")
    return design(**settings)


def _matrix(saved: dict[str, Any], name: str, like: Matrix) -> Matrix:
    rows = _field(saved, name, list)
    if len(rows) != len(like):
        raise InputError(f"{name} has {len(rows)} rows; expected {len(like)}")
    for n, row in enumerate(rows):
        with at(f"{name}, row {n + 1}"):
            if not isinstance(row, list) or len(row) != len(like[0]):
                raise InputError(f"expected a list of {len(like[0])} weights")
            rows[n] = list(map(_weight, row))
    return list(rows)


def _weight(value: Any) -> Any:
    if type(value) in (int, float):
        return float(real_number(value))
    number = parse_number(value) if isinstance(value, str) else None
    if number is None:
        raise InputError(f"{reprlib.repr(value)} is not a weight")
    return number if isinstance(number, float) else real_number(number)
