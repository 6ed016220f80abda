"""The types of what users hand in and get back, for their editors and type checkers."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, overload

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FilePath = str | os.PathLike[str]
VectorData = Iterable[SupportsFloat] | SupportsFloat  # a lone number is a vector of one
ExampleData = Iterable[Iterable[VectorData]] | str  # (inputs, targets) pairs, or Scheme text
MatrixData = Iterable[Iterable[SupportsFloat]]
Datum = Sequence[MatrixData]  # the Lisp assignment's [input column, target column]


class NetObject(Protocol):
    """A net, as N(message, data)."""

    @overload
    def __call__(
        self, message: Literal["train", "test", "trace"], data: ExampleData, **options: float
    ) -> None: ...
    @overload
    def __call__(self, message: Literal["curve"], data: ExampleData) -> list[tuple[int, float]]: ...
    @overload
    def __call__(self, message: Literal["error"], data: ExampleData) -> float: ...
    @overload
    def __call__(self, message: Literal["copy"]) -> "NetObject": ...
    @overload
    def __call__(self, message: Literal["save"], data: FilePath) -> None: ...
    @overload
    def __call__(self, message: Literal["plot"], data: ExampleData) -> "Figure": ...
    @overload  # what 'predict' and 'weights' return is nested as deeply as the data, or the net
    def __call__(self, message: str, data: object = None, **options: object) -> Any: ...
