"""The one diagnosis: what explains an output that is further off than a right port could be."""

from collections.abc import Iterable
from itertools import product

from neuralobj.checker import mistakes as known
from neuralobj.checker.drift import Allowances
from neuralobj.checker.findings import Findings
from neuralobj.checker.port import Mistakes
from neuralobj.checker.reference import ERROR, OUTPUT, TRACE
from neuralobj.checker.result import Cause
from neuralobj.checker.search import Search

ROUGHEST = 0.02  # how far an approximate sigmoid moves an output, at most
COARSER = 1000  # times the rounding of the errors

ERROR_FORMULAS = [
    tuple(filter(None, choices))
    for choices in product([None, *known.AVERAGED], [None, known.HALVED], [None, known.LISP_HALVED])
]


def diagnose(
    search: Search, found: Findings, effort: int, suspects: Iterable[Mistakes]
) -> list[Cause]:
    """Alternatives. The outputs are explained first, and then the errors."""
    stated, tight = found.reading.stated_epochs, found.drift.for_mistakes(in_doubles=True)
    if not (found.misses or found.is_double):  # single floats excuse all but a proved miscount
        fitting = search.miscounts(seen := found.seen(tight))
        return [_cause(search, its) for its in fitting if search.is_no_accident(its, seen)]
    if not (effort and search.applies):
        return []
    allowances = found.drift.for_mistakes(found.is_double)
    if causes := _with_errors(search, (), found, allowances):
        return causes
    explanations = search.causes(found.seen(allowances), stated, effort, suspects)
    if not explanations and _has_coarse_outputs(found):  # the errors may show what they hide
        explanations = search.causes(found.seen(tight, errors=True), stated, effort)
    for its in explanations:
        causes += _with_errors(search, its, found, allowances) or [_cause(search, its, False)]
    return causes or [_cause(search, (rough,)) for rough in known.ROUGH.at(*_roughness(found))]


def hidden(search: Search, found: Findings, allowances: Allowances) -> list[str] | None:
    """The mistakes that would have printed these numbers too; None if it takes too long."""
    nearby = [*known.RATE.at(search.net.rate * 2), *known.MOMENTUM.at(0.5)]
    nearby += known.START.at(0.5) if search.net.exact else []
    tried = [*search.fixed, *search.off_by_one, *nearby, *known.AVERAGED]
    if search.replayer.seconds * len(tried) > search.budget:
        return None
    seen, excused = found.seen(allowances, errors=True), [known.LISP_HALVED] if found.halved else []
    ids = {mistake.id for mistake in tried if search.fits((mistake, *excused), seen)}
    return [id for id in known.IDS if id in ids]


def _with_errors(
    search: Search, mistakes: Mistakes, found: Findings, allowances: Allowances
) -> list[Cause]:
    """The mistakes, with each simplest formula that then gives all the numbers."""
    # An error that is not divided by the examples is off by that much more.
    wider = {slot: x * slot.rows if slot.kind == ERROR else x for slot, x in allowances.items()}
    seen = found.seen(wider, errors=True)
    fitting = [
        tuple(mistake for mistake in mistakes + formula if mistake is not known.LISP_HALVED)
        for formula in ERROR_FORMULAS
        if search.fits(mistakes + formula, seen)
    ]
    simplest = [its for its in dict.fromkeys(fitting) if len(its) == min(map(len, fitting))]
    return [_cause(search, its) for its in simplest if its]


def _has_coarse_outputs(found: Findings) -> bool:
    finest = min((each.slack for each in found.all if each.slot.kind == ERROR), default=1)
    return any(each.slack > COARSER * finest for each in found.all if each.slot.kind == OUTPUT)


def _roughness(found: Findings) -> list[float]:
    """How far the outputs are off, if all are near and most of the untrained ones are off."""
    misses = [each for each in found.misses if each.slot.kind != ERROR]
    untrained = {slot for slot in found.allowances if slot.kind == OUTPUT and slot.is_untrained}
    distinct = {x for slot in untrained for x in slot.numbers}
    off = {each.slot.numbers[each.place] for each in misses if each.slot in untrained}
    farthest = max((each.miss for each in misses), default=0)
    traces = {slot for slot in found.allowances if slot.kind == TRACE}
    if traces and traces.isdisjoint(each.slot for each in misses):
        return []  # they show that its sigmoid is right
    is_rough = len(off) > max(1, len(distinct) / 2) and farthest < ROUGHEST
    return [float(f"{farthest * 1.5:.1g}")] if is_rough else []


def _cause(search: Search, mistakes: Mistakes, explains_errors: bool = True) -> Cause:
    net = search.net
    start = "every weight at 1" if net.exact else "from the session's weights, or the seed's"
    in_order = sorted(mistakes, key=lambda mistake: known.IDS.index(mistake.id))
    doings = [mistake.description.format(f"{mistake.value or 0:.12g}") for mistake in in_order]
    fixes = [mistake.fix.format(**net.settings, starting_weights=start) for mistake in in_order]
    odd = "" if explains_errors else " Its error also follows no known formula."
    description = f"Consistent with a port that {', and '.join(doings)}.{odd}"
    return Cause([m.id for m in in_order], description, f"{'; '.join(fixes)}.", mistakes)
