"""Empty matplotlib figures, for the `plot` extra's pictures."""

import sys
import threading
from importlib.util import find_spec
from typing import Any

BLUE, RED, GREY = "#2166ac", "#b2182b", "#555555"


def require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        message = "pictures need the `plot` extra; get it with: pip install matplotlib"
        raise ModuleNotFoundError(message, name="matplotlib")


def new_figure(panels: int) -> tuple[Any, list[Any]]:
    """A figure of pyplot's, so that show() and notebooks work. At a prompt it appears by itself."""
    require_matplotlib()
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    is_main_thread = threading.current_thread() is threading.main_thread()  # as windows need
    create: Any = pyplot.figure if is_main_thread else Figure
    figure = create(figsize=(5 * panels, 4), layout="constrained")
    if figure.canvas.required_interactive_framework and hasattr(sys, "ps1"):
        figure.show()
    elif "inline" in pyplot.get_backend():
        figure._ipython_display_ = lambda: _display_once(figure)
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def _display_once(figure: Any) -> None:
    """A notebook would show a figure as the cell's value, and again as one that is still open."""
    from matplotlib import pyplot

    del figure._ipython_display_
    sys.modules["IPython"].display.display(figure)
    pyplot.close(figure)


def style_epochs(axes: Any, last: int) -> None:
    """An axis of epochs that is logarithmic, and still starts at 0."""
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set(xlabel="epochs", xlim=(-0.1, 1.3 * max(1, last)))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
