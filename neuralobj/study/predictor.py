"""train_predictor: a fitted recipe that takes and gives a table's own units and labels."""

from __future__ import annotations

import os
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from neuralobj import engine
from neuralobj.data.documents import write_document
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.settings import check_seed
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, errors_at, shorten
from neuralobj.extras.progress import progress
from neuralobj.study import recipes, saved
from neuralobj.study.cost import announce
from neuralobj.study.fitted import Fitted
from neuralobj.study.keywords import Keywords, split_keywords
from neuralobj.study.problem import Data, check_magnitude, load
from neuralobj.study.ranges import check_ranges
from neuralobj.tables import frames, new_rows
from neuralobj.tables.reading import DataFrame
from neuralobj.tables.sheet import ColumnName, Sheet
from neuralobj.tables.table import Encoded, Table, encode_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

Rows = Iterable[object] | Mapping[str, object] | float | DataFrame | os.PathLike[str]
Shares = dict[Hashable, float]

BATCH = 10_000  # rows that are encoded at a time


class Predictor:
    """Call it with a row, a list of rows, a DataFrame or a Path. A row is a list, or a dict."""

    def __init__(self, schema: new_rows.Schema, fitted: Fitted) -> None:
        self.schema, self._fitted = schema, fitted

    def __repr__(self) -> str:
        inputs = shorten(", ".join(self.schema.input_names), 500)
        return f"<predictor of {self.schema.targets[0].name} from {inputs}>"

    def __call__(self, rows: Rows) -> Any:
        """A label or a number, of the training data's own type, or a list of them."""
        values, is_one = self._read(rows)
        answers = self.answers(values)
        return answers[0] if is_one else answers

    def probabilities(self, rows: Rows) -> Shares | list[Shares]:
        """For each row, every class's share of the nets' outputs. The shares add up to 1."""
        labels = self.schema.targets[0].labels
        if not labels:
            raise InputError("this predictor gives numbers; only classes have probabilities")
        values, is_one = self._read(rows)
        outputs = (o for batch in self._batches(values) for o in self._fitted.predict(batch))
        shares = [dict(zip(labels, _shares(o))) for o in outputs]
        return shares[0] if is_one else shares

    def save(self, path: FilePath) -> None:
        """As JSON, for load_predictor. It replaces only a saved predictor or an empty file."""
        text = saved.predictor_text(self.schema, self._fitted)
        write_document(path, text, saved.SAVED_PREDICTOR)

    def values_in(self, sheet: Sheet) -> list[list[Any]]:
        """For each input, the sheet's numbers or labels."""
        values = new_rows.input_values(self.schema, sheet)
        for column, its_values in zip(self.schema.inputs, values):
            check_magnitude(column, its_values)
        return check_ranges(self.schema.inputs, self._fitted.input_scales, values, sheet)

    def answers(self, values: list[list[Any]]) -> list[Any]:
        """For what values_in gave."""
        targets = self.schema.targets
        return [x for batch in self._batches(values) for x in self._fitted.answers(targets, batch)]

    def _batches(self, values: list[list[Any]]) -> Iterator[list[Encoded]]:
        a_row = sum(engine.seconds_an_update(net.shapes) / 2 for net in self._fitted.nets)
        engine.expect(a_row * len(values[0]))
        for start in range(0, len(values[0]), BATCH):
            yield encode_rows(self.schema.inputs, [x[start : start + BATCH] for x in values])

    def _read(self, rows: Rows) -> tuple[list[list[Any]], bool]:
        """The inputs' values, and whether they came as one row alone."""
        if isinstance(rows, os.PathLike):
            with errors_at(rows):
                sheet = new_rows.file_sheet(self.schema, read_text(rows), rows)
                for note in sheet.notes:
                    if note.startswith("Skipped"):  # the answers would not line up with the rows
                        warnings.warn(f"{rows}: {note}", stacklevel=3)
                return self.values_in(sheet), False
        if frames.is_frame(rows):
            return self.values_in(frames.frame_sheet(rows)), False
        if isinstance(rows, str) and len(self.schema.inputs) > 1:
            raise InputError(f"{shorten(rows)!r} is not a row; give a file as a pathlib.Path")
        sheet, is_one = new_rows.rows_sheet(self.schema, rows)
        return self.values_in(sheet), is_one


def _shares(outputs: list[float]) -> list[float]:
    """Training aims at 0.1 and 0.9, so those stand for never and always."""
    levels = [max(0.0, (o - LOW) / (HIGH - LOW)) for o in outputs]
    if len(levels) == 1:
        return [1 - min(1.0, levels[0]), min(1.0, levels[0])]
    if not any(levels):
        levels = [float(o == max(outputs)) for o in outputs]
    total = sum(levels)
    return [level / total for level in levels]


def train_predictor(
    data: Data,
    *,
    target: ColumnName = None,
    task: str | None = None,
    seed: int | None = None,
    plain: bool = False,
    **keywords: Unpack[Keywords],
) -> Predictor:
    """Train on all the rows. The arguments mean what they do for evaluate."""
    options, settings = split_keywords(keywords)
    table = load(data, target, task, options)
    return fit_predictor(table, recipes.recipe_for(table, plain, settings), check_seed(seed))


def fit_predictor(table: Table, recipe: recipes.Recipe, seed: int) -> Predictor:
    announce(table, [recipe], 1)
    with progress("Training", 1) as advance:
        is_classes = bool(table.targets[0].labels)
        (fitted,) = recipes.fit(recipe, [(list(table), seed)], is_classes, advance)
    return Predictor(new_rows.schema_of(table), fitted)


def load_predictor(path: FilePath) -> Predictor:
    """The predictor that `save` wrote to this file. It is data only, and no code in it can run."""
    with errors_at(path):
        return Predictor(*saved.parse_predictor(read_text(path)))
