"""The format of a saved predictor: written as JSON, and checked field by field when read."""

import math
import reprlib
from typing import Any

from neuralobj import limits
from neuralobj.data.documents import Document, Format, field, parse_document, write_document
from neuralobj.data.examples import check_number, read_matrix
from neuralobj.data.settings import check_int, check_size
from neuralobj.data.text_files import FilePath
from neuralobj.errors import InputError, errors_at
from neuralobj.net import Net
from neuralobj.options import inner_bias, with_output_bias
from neuralobj.study.scales import LARGEST, NARROWEST, Scale, Scales, TargetScale
from neuralobj.study.training import Fitted
from neuralobj.tables.table import Column, Table
from neuralobj.two_layer import backpropagation

SAVED_PREDICTOR = Format("neuralobj-predictor", 1, "saved predictor")


def save_predictor(path: FilePath, schema: Table, fitted: Fitted) -> None:
    fields = {"layout": schema.layout, "has_header": schema.has_header}
    lists = {
        "inputs": list(map(_column_fields, schema.inputs)),
        "targets": list(map(_column_fields, schema.targets)),
        "input_scales": [scale._asdict() for scale in fitted.scales.inputs],
        "target_scales": [scale._asdict() for scale in fitted.scales.targets],
        "nets": list(map(_net_fields, fitted.nets)),
    }
    write_document(path, SAVED_PREDICTOR, fields, lists)


def _check_labels(name: str, labels: Any) -> None:
    for label in labels:
        if type(label) not in (str, int, float, bool) or label in (math.inf, -math.inf):
            raise InputError(
                f"{name} has the label {reprlib.repr(label)}; a saved predictor holds only text,"
                " numbers, true and false"
            )


def _column_fields(column: Column) -> Document:
    _check_labels(column.name, column.labels)
    names = "name", "labels", "unit", "decimal_mark", "as_given"
    return {name: getattr(column, name) for name in names}


def _net_fields(net: Net) -> Document:
    v, w = net.weights
    return {"bias": net.bias[0], "output_bias": bool(inner_bias(net)), "V": v, "W": w}


def parse_predictor(text: str) -> tuple[Table, Fitted]:
    saved = parse_document(text, SAVED_PREDICTOR)
    with errors_at("the saved predictor is damaged"):
        inputs, targets = _each(saved, "inputs", _column), _each(saved, "targets", _column)
        layout, names = field(saved, "layout", list), [c.name for c in inputs + targets]
        if not all(isinstance(name, str) for name in layout):
            raise InputError('"layout" must hold names')
        if not all(column.name in layout for column in inputs):  # a one-hot target need not be
            raise InputError('"layout" must name every input')
        if len(set(names)) < len(names):
            raise InputError("two columns have one name")
        if len(targets) > 1 and any(column.labels for column in targets):
            raise InputError("several targets must all be numbers")
        width = sum(column.width for column in inputs)
        scales = _each(saved, "input_scales", _scale, width)
        target_scales = _each(saved, "target_scales", _target_scale)
        if len(target_scales) != sum(column.width for column in targets):
            raise InputError('"target_scales" does not fit "targets"')
        nets = _each(saved, "nets", _net, len(scales), len(target_scales))
        schema = Table(inputs, targets, [], layout, field(saved, "has_header", bool))
    return schema, Fitted(Scales(scales, target_scales), nets)


def _each(saved: Document, name: str, read: Any, *sizes: int) -> list[Any]:
    """A list of objects, with `read` applied to each."""
    items = []
    for n, item in enumerate(field(saved, name, list), 1):
        with errors_at(f'"{name}", item {n}'):
            if not isinstance(item, dict):
                raise InputError(f"expected an object, not {reprlib.repr(item)}")
            items.append(read(item, *sizes))
    if not items:
        raise InputError(f'"{name}" is empty')
    return items


def _number(fields: Document, name: str) -> float:
    with errors_at(f'"{name}"'):
        number = float(check_number(fields.get(name)))
        if abs(number) > 2 * LARGEST:
            raise InputError(f"{number} is too large")
    return number


def _column(fields: Document) -> Column:
    name, labels = field(fields, "name", str), field(fields, "labels", list)
    _check_labels(name, labels)
    if len(labels) > limits.CATEGORIES or len({x for x in labels if x == x}) < len(labels):
        raise InputError(f'"labels" must all differ, and be at most {limits.CATEGORIES}')
    mark = field(fields, "decimal_mark", str)
    if mark not in ("", ".", ","):
        raise InputError('"decimal_mark" must be a point, a comma or empty')
    unit, as_given = field(fields, "unit", str), field(fields, "as_given", bool)
    return Column(name, [], tuple(labels), unit, mark, as_given)


def _scale(fields: Document, width: int) -> Scale:
    place = check_int("place", fields.get("place"), 0, width - 1)
    mean, least, most = (_number(fields, name) for name in ("mean", "least", "most"))
    deviation = None if fields.get("deviation", 0) is None else _number(fields, "deviation")
    return Scale(place, field(fields, "is_gap", bool), mean, least, most, deviation)


def _target_scale(fields: Document) -> TargetScale:
    scale = TargetScale(*(_number(fields, name) for name in TargetScale._fields))
    if scale.high - scale.low < NARROWEST or scale.most < scale.least:
        raise InputError('"high" must be above "low", and "most" not below "least"')
    return scale


def _net(fields: Document, n_in: int, n_out: int) -> Net:
    settings = {"output_bias": field(fields, "output_bias", bool)}
    v = read_matrix(field(fields, "V", list), "V", None, 1 + n_in).floats
    width = 1 + len(v) if settings["output_bias"] else len(v)
    w = read_matrix(field(fields, "W", list), "W", n_out, width).floats
    bias = (_number(fields, "bias"),)
    net = Net("create_two_layer_net", settings, backpropagation, [v, w], bias=bias)
    check_size(net.shapes)
    return with_output_bias(net) if settings["output_bias"] else net
