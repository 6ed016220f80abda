"""The types of what users hand in, for their editors and type checkers."""

import os
from collections.abc import Iterable, Sequence
from typing import SupportsFloat

FilePath = str | os.PathLike[str]
VectorData = Iterable[SupportsFloat] | SupportsFloat  # a lone number is a vector of one
ExampleData = Iterable[Iterable[VectorData]] | str  # (inputs, targets) pairs, or Scheme text
MatrixData = Iterable[Iterable[SupportsFloat]]
Datum = Sequence[MatrixData]  # the Lisp assignment's [input column, target column]
