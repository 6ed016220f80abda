"""Empty matplotlib figures, for the `plot` extra's pictures."""

import io
from typing import Any

BLUE, GREY = "#2166ac", "#555555"


def new_figure(panels: int) -> tuple[Any, list[Any]]:
    """Made without pyplot, so it needs no screen and nothing keeps it alive."""
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        message = "pictures need matplotlib; install neuralobj's `plot` extra"
        raise ModuleNotFoundError(message, name="matplotlib") from None
    figure = Figure(figsize=(5 * panels, 4), layout="constrained")
    figure._repr_png_ = lambda: _png(figure)  # type: ignore[attr-defined]
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def _png(figure: Any) -> bytes:
    """For notebooks, which show a figure unasked only once pyplot has been used."""
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
