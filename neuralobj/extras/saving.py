"""A saved net: the 'save' message, and load_net. It is data only, and no code in it can run."""

import inspect
import math
import reprlib
from typing import Any

from neuralobj import options
from neuralobj.data.documents import Document, Format, field, parse_document, write_document
from neuralobj.data.examples import check_number
from neuralobj.data.settings import check_int
from neuralobj.data.text_files import FilePath, read_text
from neuralobj.errors import InputError, InputTypeError, errors_at
from neuralobj.extras import NetObject
from neuralobj.extras.state import FACTORIES
from neuralobj.generator import MASK
from neuralobj.kernel import Matrix
from neuralobj.messages import create_object, data_members
from neuralobj.net import Net
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.printer import format_number
from neuralobj.scheme.reader import parse_number

SAVED_NET = Format("neuralobj-net", 2, "saved net")


def saved_matrices(net: Net) -> dict[str, Matrix]:
    names = ["W"] if len(net.weights) == 1 else ["V", "W", "V changes", "W changes"]
    return dict(zip(names, net.matrices))


def _encode(weight: float) -> float | str:
    """A JSON number is always a double. Exact numbers and the specials go as Scheme text."""
    return weight if type(weight) is float and math.isfinite(weight) else format_number(weight)


def save(net: Net, path: FilePath | None) -> None:
    if path is None:
        raise InputTypeError("expected the path of a file, as in N('save', 'net.json')")
    # 64-bit numbers go as text, since many JSON tools would round them.
    settings = {name: str(x) if name == "seed" else x for name, x in net.settings.items()}
    fields = {
        "version": 2 if options.not_at_default(net.settings) else 1,  # 1 opens in any release
        "factory": net.factory,
        "settings": settings,
        "trained": net.trained,
        "generator": str(net.random),
    }
    matrices = saved_matrices(net).items()
    lists = {name: [list(map(_encode, row)) for row in w] for name, w in matrices}
    write_document(path, SAVED_NET, fields, lists)


def load_net(path: FilePath) -> NetObject:
    """The net that the 'save' message wrote to this file."""
    with errors_at(path):
        return parse_net(read_text(path))


def parse_net(text: str) -> NetObject:
    saved = parse_document(text, SAVED_NET)
    with errors_at("the saved net is damaged"):
        net = _new_net(saved)
        matrices = [_matrix(saved, name, like) for name, like in saved_matrices(net).items()]
        if not net.exact:
            matrices = [[list(map(inexact, row)) for row in w] for w in matrices]
        net = net.after(0, matrices, _word(saved, "generator"))
        net = net._replace(trained=field(saved, "trained", bool))
    return create_object(net)


def _new_net(saved: Document) -> Net:
    """The net as its factory first made it."""
    factory = FACTORIES.get(field(saved, "factory", str))
    if factory is None:
        raise InputError('"factory" must be create_neural_net or create_two_layer_net')
    settings, names = field(saved, "settings", dict), inspect.signature(factory).parameters
    needed = [name for name in names if name not in options.DEFAULTS]
    if not set(needed) <= settings.keys() <= names.keys():
        raise InputError(f'"settings" must hold {", ".join(needed)}')
    if "seed" in settings:
        settings["seed"] = _word(settings, "seed")
    return data_members(factory(**settings))


def _word(fields: Document, name: str) -> int:
    """A 64-bit number, which is saved as a string of digits."""
    return check_int(name, parse_number(field(fields, name, str)), 0, MASK)


def _matrix(saved: Document, name: str, like: Matrix) -> Matrix:
    rows, height, width = field(saved, name, list), len(like), len(like[0])
    if len(rows) != height:
        raise InputError(f"{name} has {len(rows)} rows; expected {height}")
    matrix = []
    for n, row in enumerate(rows, 1):
        with errors_at(f"{name}, row {n}"):
            if not isinstance(row, list) or len(row) != width:
                raise InputError(f"expected a list of {width} weights")
            matrix.append(list(map(_weight, row)))
    return matrix


def _weight(value: object) -> Any:
    if type(value) in (int, float):
        return float(check_number(value))
    number = parse_number(value) if isinstance(value, str) else None
    if number is None:
        raise InputError(f"{reprlib.repr(value)} is not a weight")
    return number if isinstance(number, float) else check_number(number)
