"""The file format of a saved net: writing it. loading.py reads it back."""

import json
import math
from typing import Any

from neuralobj import limits
from neuralobj.engine.kernel import Matrix
from neuralobj.errors import InputError
from neuralobj.files import FilePath, write_text
from neuralobj.scheme.printer import format_number
from neuralobj.state import Model, State

FORMAT = "neuralobj-net"
VERSION = 1
LAYER_NAMES = {1: ["W"], 2: ["V", "W"]}


def _encode(weight: Any) -> float | str:
    """A JSON number is always a double. Exact numbers and the specials go as Scheme text."""
    return weight if type(weight) is float and math.isfinite(weight) else format_number(weight)


def _matrix(w: Matrix) -> str:
    return "[\n    " + ",\n    ".join(json.dumps(list(map(_encode, row))) for row in w) + "\n  ]"


def save(path: FilePath, model: Model, state: State) -> None:
    # 64-bit numbers go as text, since many JSON tools would round them.
    settings = {name: str(x) if name == "seed" else x for name, x in model.settings.items()}
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "factory": model.factory,
        "settings": settings,
        "trained": state.trained,
        "generator": str(state.random),
    }
    texts = {name: json.dumps(value) for name, value in fields.items()}
    texts.update(zip(LAYER_NAMES[len(state.layers)], map(_matrix, state.layers)))
    text = "{\n" + ",\n".join(f'  "{name}": {value}' for name, value in texts.items()) + "\n}\n"
    if len(text) > limits.FILE_BYTES:
        raise InputError(f"the net would take more than the {limits.FILE_BYTES:,} bytes that load")
    write_text(path, text)
