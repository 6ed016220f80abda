"""The 'save' message, and the format of a saved net. loading.py reads it back."""

import json
import math

from neuralobj import options
from neuralobj.data.documents import Format, write_document
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputTypeError
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.scheme.printer import format_number

SAVED_NET = Format("neuralobj-net", 2, "saved net")


def saved_matrices(net: Net) -> dict[str, Matrix]:
    names = ["W"] if len(net.weights) == 1 else ["V", "W", "V changes", "W changes"]
    return dict(zip(names, net.matrices))


def _encode(weight: float) -> float | str:
    """A JSON number is always a double. Exact numbers and the specials go as Scheme text."""
    return weight if type(weight) is float and math.isfinite(weight) else format_number(weight)


def _matrix(w: Matrix) -> str:
    return "[\n    " + ",\n    ".join(json.dumps(list(map(_encode, row))) for row in w) + "\n  ]"


def save(net: Net, path: FilePath | None) -> None:
    if path is None:
        raise InputTypeError("expected the path of a file, as in N('save', 'net.json')")
    # 64-bit numbers go as text, since many JSON tools would round them.
    settings = {name: str(x) if name == "seed" else x for name, x in net.settings.items()}
    fields = {
        "format": SAVED_NET.name,
        "version": 2 if options.not_at_default(net.settings) else 1,  # 1 opens in any release
        "factory": net.factory,
        "settings": settings,
        "trained": net.trained,
        "generator": str(net.random),
    }
    texts = {name: json.dumps(value) for name, value in fields.items()}
    texts.update({name: _matrix(w) for name, w in saved_matrices(net).items()})
    lines = ",\n".join(f'  "{name}": {value}' for name, value in texts.items())
    write_document(path, "{\n" + lines + "\n}\n", SAVED_NET)
