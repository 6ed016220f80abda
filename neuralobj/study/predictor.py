"""train_predictor: a fitted recipe that takes and gives a table's own units and labels."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.settings import check_seed
from neuralobj.data.text_files import FilePath, read_text
from neuralobj.errors import InputError, counted, errors_at, shorten, visible, warn
from neuralobj.kernel import Vector
from neuralobj.study import saved
from neuralobj.study.problem import Data, load
from neuralobj.study.running import run
from neuralobj.study.scales import Scale, check_magnitude
from neuralobj.study.training import Fitted, Recipe, decode, fit, recipe_for, settings_in
from neuralobj.tables import frames, new_rows
from neuralobj.tables.quantities import CODES, means_missing
from neuralobj.tables.reading import DataFrame, refuse_options
from neuralobj.tables.sheet import ColumnName, Options, Sheet
from neuralobj.tables.table import Table

Rows = Iterable[object] | Mapping[str, object] | float | DataFrame | os.PathLike[str]
Shares = dict[Hashable, float]

BATCH = 10_000  # rows that are encoded at a time
FAR = 0.25  # times a column's range, beyond either end of it


def train_predictor(
    data: Data,
    *,
    target: ColumnName = None,
    task: str | None = None,
    seed: int | None = None,
    plain: bool = False,
    **keywords: Any,
) -> "Predictor":
    """Train on all the rows. The arguments mean what they do for evaluate."""
    settings, table = settings_in(keywords), load(data, target, task, keywords)
    return fit_predictor(table, recipe_for(table, plain, settings), check_seed(seed))


def fit_predictor(table: Table, recipe: Recipe, seed: int) -> "Predictor":
    everything = list(range(len(table))), seed
    ((fitted,),) = run("Training", table, partial(fit, table), [recipe], [everything])
    return Predictor(new_rows.schema_of(table), fitted)


def load_predictor(path: FilePath) -> "Predictor":
    """The predictor that `save` wrote to this file. It is data only, and no code in it can run."""
    with errors_at(path):
        return Predictor(*saved.parse_predictor(read_text(path)))


class Predictor:
    """Call it with a row, a list of rows, a DataFrame or a Path. A row is a list, or a dict.

    With a Path, it takes read_data's `header`, `skip` and `encoding`.
    """

    def __init__(self, schema: Table, fitted: Fitted) -> None:
        self.schema, self._fitted = schema, fitted

    def __repr__(self) -> str:
        inputs = shorten(", ".join(self.schema.input_names), 500)
        return visible(f"<predictor of {self.schema.targets[0].name} from {inputs}>")

    def __call__(self, rows: Rows, **options: Any) -> Any:
        """A label or a number, of the training data's own type, or a list of them."""
        values, is_one = self._read(rows, options)
        answers = self.answers(values)
        return answers[0] if is_one else answers

    def probabilities(self, rows: Rows, **options: Any) -> Shares | list[Shares]:
        """For each row, every class's share of the nets' outputs. The shares add up to 1."""
        labels = self.schema.targets[0].labels
        if not labels:
            raise InputError("this predictor gives numbers; only classes have probabilities")
        values, is_one = self._read(rows, options)
        outputs = (o for batch in self._outputs(values) for o in zip(*batch))
        shares = [dict(zip(labels, _shares(o))) for o in outputs]
        return shares[0] if is_one else shares

    def save(self, path: FilePath) -> None:
        """As JSON, for load_predictor. It replaces only a saved predictor or an empty file."""
        saved.save_predictor(path, self.schema, self._fitted)

    def sheet_in(self, path: FilePath, options: Options) -> Sheet:
        refuse_options(options, "rows to predict", "header", "skip", "encoding")
        text = read_text(path, options.get("encoding"))
        return new_rows.file_sheet(self.schema, text, path, **options)

    def values_in(self, sheet: Sheet) -> list[list[Any]]:
        """For each input, the sheet's numbers or labels."""
        values = new_rows.input_values(self.schema, sheet)
        scales = {scale.place: scale for scale in self._fitted.scales.inputs if not scale.is_gap}
        places = accumulate((column.width for column in self.schema.inputs), initial=0)
        for n, (column, place) in enumerate(zip(self.schema.inputs, places)):
            if not column.labels and place in scales:
                values[n] = _checked(column.name, values[n], scales[place], sheet)
        return values

    def answers(self, values: list[list[Any]]) -> list[Any]:
        """For what values_in gave."""
        return [x for batch in self._outputs(values) for x in decode(self.schema.targets, batch)]

    def _outputs(self, values: list[list[Any]]) -> Iterator[list[Vector]]:
        for start in range(0, len(values[0]), BATCH):
            pairs, batch = zip(self.schema.inputs, values), slice(start, start + BATCH)
            yield self._fitted.outputs([replace(column, values=x[batch]) for column, x in pairs])

    def _read(self, rows: Rows, options: Any) -> tuple[list[list[Any]], bool]:
        """The inputs' values, and whether they came as one row alone."""
        if isinstance(rows, os.PathLike):
            with errors_at(rows):
                return self.values_in(self.sheet_in(rows, options)), False
        refuse_options(options, "rows that are not in a file")
        if frames.is_frame(rows):
            return self.values_in(frames.frame_sheet(rows)), False
        if isinstance(rows, str) and len(self.schema.inputs) > 1:
            raise InputError(f"{shorten(rows)!r} is not a row; give a file as a pathlib.Path")
        sheet, is_one = new_rows.rows_sheet(self.schema, rows)
        return self.values_in(sheet), is_one


def _checked(name: str, values: list[Any], scale: Scale, sheet: Sheet) -> list[Any]:
    """The numbers, with a gap for a code such as -999. It warns of those, and of far ones.

    Sigmoids level off, so an answer far outside the training rows means little.
    """
    least, most = scale.least, scale.most
    outside = [x for x in values if x is not None and not least <= x <= most]
    check_magnitude(name, outside)
    for code in sorted(CODES.intersection(outside)):
        if means_missing(code, least, most):
            warn(f"in {name}, took {code:g} as missing")
            values = [None if x == code else x for x in values]
            outside = [x for x in outside if x != code]
    reach = FAR * (most - least)  # which is 0 for a constant column, and that has no effect
    if reach and (far := [x for x in outside if not least - reach <= x <= most + reach]):
        others = f", nor that of {counted(len(far) - 1, 'more such row')}" if far[1:] else ""
        warn(
            f"{sheet.row_place(values.index(far[0]))}: {name} is {far[0]:g}, far outside the"
            f" {least:g} to {most:g} that it was trained on, so the answer cannot be"
            f" trusted{others}"
        )
    return values


def _shares(outputs: tuple[float, ...]) -> Vector:
    """Training aims at 0.1 and 0.9, so those stand for never and always."""
    levels = [max(0.0, (o - LOW) / (HIGH - LOW)) for o in outputs]
    if len(levels) == 1:
        return [1 - min(1.0, levels[0]), min(1.0, levels[0])]
    if not any(levels):
        levels = [float(o == max(outputs)) for o in outputs]
    total = sum(levels)
    return [level / total for level in levels]
