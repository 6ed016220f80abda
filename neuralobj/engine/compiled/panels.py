"""The kernel's loops over a layer's weights, run on a panel of units at a time.

The numbers in a panel belong to different sums, so no sum is reordered. They are neighbouring units
of one net, and the same unit of several nets. layout.py puts them side by side.
"""

from typing import Any

from numba import njit
from numba.extending import overload

from neuralobj import kernel, options
from neuralobj.engine.compiled.lanes import Lanes, width_of
from neuralobj.engine.compiled.layout import OPTIONS
from neuralobj.engine.compiled.views import PANEL, View, moved, view


def run_by_panels(function: Any, backwards: bool) -> None:
    """Run the kernel's function(w, x, units, ...) with each panel of units as one wide unit."""
    compiled = njit(**OPTIONS)(function)

    @overload(function, jit_options=OPTIONS, strict=False)
    def _(w: Any, *_: Any) -> Any:
        if not isinstance(w, View):
            return None
        few = max(4, width_of(w.item.item))  # a last panel this empty is worked narrow
        wide, narrow = View(Lanes(PANEL)), View(Lanes(few))
        wide_matrix, narrow_matrix = View(wide), View(narrow)

        def by_panels(w: Any, x: Any, units: Any, *rest: Any) -> None:
            width = len(units) * units.step
            panels = (width + PANEL - 1) // PANEL
            for count in range(panels):
                n = panels - 1 - count if backwards else count
                weights, own = w.address + 8 * n * w.panel_step, units.address + 8 * n * PANEL
                if width - n * PANEL > few:
                    wide_w = view(wide_matrix, weights, 1, 0, len(x), PANEL, 0)
                    compiled(wide_w, x, view(wide, own, 1, 0), *rest)
                else:
                    narrow_w = view(narrow_matrix, weights, 1, 0, len(x), PANEL, 0)
                    compiled(narrow_w, x, view(narrow, own, 1, 0), *rest)

        return by_panels


run_by_panels(kernel.weigh, backwards=False)
run_by_panels(kernel.adjust, backwards=True)  # weigh has just left the last panels in the cache

_adjust_with_memory = njit(**OPTIONS)(options.adjust_with_memory)


def _adjust_with_offset(w: Any, x: Any, delta: Any, offset: int, *rest: Any) -> None:
    """The changes lie as the weights do, so each panel of them is at one offset from theirs."""
    _adjust_with_memory(w, x, delta, moved(w, offset), *rest)


run_by_panels(_adjust_with_offset, backwards=True)


@overload(options.adjust_with_memory, jit_options=OPTIONS, strict=False)
def _by_offset(*_: Any) -> Any:
    def adjust(w: Any, x: Any, delta: Any, changes: Any, *rest: Any) -> None:
        _adjust_with_offset(w, x, delta, changes.address - w.address, *rest)

    return adjust
