"""Lines of Python that might help a net, each run on a copy of it within one fixed budget."""

import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from neuralobj.data import Examples
from neuralobj.data.examples import (
    examples_for,
    is_number,
    read_pairs,
    to_python,
    unreachable_target,
)
from neuralobj.data.settings import count_weights
from neuralobj.errors import InputError
from neuralobj.extras import factory_call
from neuralobj.extras.causes import Evidence
from neuralobj.extras.state import FACTORIES
from neuralobj.messages import create_object, data_members
from neuralobj.net import Net, Settings

BUDGET = 150_000_000  # updates times weights, for all the trials together
FEWEST_WEIGHTS = 150  # a smaller net counts as this many, since its updates are not much quicker
SHARES_FOR_STATE = 5  # of the budget, for training on as before; every other trial has one
LONGEST_LITERAL = 200  # characters of data in a line

AS_BEFORE, LOWER_RATE = "more epochs", "a lower rate"
SCALING = "from neuralobj.backprop import scale_data"


class Trial(NamedTuple):
    idea: str
    epochs: int
    setup: str = ""  # statements that come before the training
    rate: float | None = None
    fewest: int = 1  # epochs, for it to be worth trying


class Advice(NamedTuple):
    code: str
    error: float


class Outcome(NamedTuple):
    idea: str
    epochs: int
    was_cut: bool  # by the budget
    advice: Advice
    missed: int  # examples that are then still not learned


def run_trials(net: Net, data: Any, examples: Examples) -> tuple[list[Outcome], int]:
    """What came of each trial, and how many more the budget had no room for."""
    trials, outcomes, no_room = list(_trials(net, data, examples)), [], 0
    budget, shares = BUDGET, SHARES_FOR_STATE + len(trials) - 1

    def an_epoch(net: Net) -> int:
        return len(examples.rows) * max(FEWEST_WEIGHTS, count_weights(net.shapes))

    for trial in trials:
        its_shares = SHARES_FOR_STATE if trial.idea == AS_BEFORE else 1
        allowed, shares = budget * its_shares // shares, shares - its_shares
        if trial.idea == AS_BEFORE:
            allowed = max(allowed, an_epoch(net))
        with suppress(InputError):  # the net may refuse this data, or these settings
            names = {"N": create_object(net), "data": data, net.factory: FACTORIES[net.factory]}
            if allowed >= an_epoch(net):
                exec(trial.setup, names)
            cost = an_epoch(data_members(names["N"]))
            epochs = min(trial.epochs, allowed // cost)
            if epochs >= trial.fewest:
                outcomes.append(_train(trial, names, epochs))
                budget -= epochs * cost
            else:
                no_room += 1
    return outcomes, no_room


def _train(trial: Trial, names: dict[str, Any], epochs: int) -> Outcome:
    """The very text that the user gets is what runs. Only its printing goes elsewhere."""
    ready = data_members(names["N"])
    options = f", epochs={epochs}" if epochs != ready.settings["epochs"] else ""
    options += f", learning_rate={trial.rate:.3g}" if trial.rate is not None else ""
    training, names["N"] = f"N('train', data{options})", create_object(ready, io.StringIO())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(training, names)
    seen = Evidence(data_members(names["N"]), examples_for(ready, names["data"]))
    advice = Advice(f"{trial.setup}; {training}" if trial.setup else training, seen.error)
    return Outcome(trial.idea, epochs, epochs < trial.epochs, advice, len(seen.missed))


def _trials(net: Net, data: Any, examples: Examples) -> Iterator[Trial]:
    """The first is training on as before, for as long again."""
    again = max(1, net.epochs_done, net.settings["epochs"])
    defaults = _defaults(net.factory)
    anew = max(net.settings["epochs"], defaults["epochs"])
    yield Trial(AS_BEFORE, again)
    yield Trial(LOWER_RATE, again, rate=net.rate / 10)
    yield Trial(LOWER_RATE, again, rate=net.rate / 100)
    yield Trial("a higher rate", again, rate=max(4 * net.rate, defaults["learning_rate"]))
    yield Trial("a new start at a lower rate", anew, "N('reset')", net.rate / 10)
    as_pairs = _as_pairs(data, examples)
    if unreachable_target(examples):
        setup = f"{SCALING}; data = scale_data(data); N('reset')"
        yield Trial("scaled data (new rows then need scaling too)", anew, setup)
    elif as_pairs is not None:
        scaled = "data = [(i, c) for (i, _), (_, c) in zip(scale_data(data), data)]"
        setup = f"{SCALING}; {as_pairs}{scaled}; N('reset')"
        yield Trial("scaled inputs (new ones then need scaling too)", anew, setup)
    if net.exact:
        yield from _other_single_layers(net, data, as_pairs, anew)
    else:
        yield from _other_nets(net, anew)
    yield Trial("many more epochs", 10 * max(again, anew), fewest=2 * again)


def _other_single_layers(net: Net, data: Any, as_pairs: str | None, epochs: int) -> Iterator[Trial]:
    n_in, n_out = net.settings["n_in"], net.settings["n_out"]
    # A lone number serves as a vector of one.
    lone = {False} if as_pairs else {is_number(to_python(i)) for i in read_pairs(data)[0]}
    if as_pairs is not None and len(lone) == 1:
        constant = f"data = [((1, {'i' if True in lone else '*i'}), c) for i, c in data]"
        wider = _new(net.factory, net.settings | {"n_in": n_in + 1})
        yield Trial("a constant input", epochs, f"{as_pairs}{constant}; {wider}")
    two = {"n_in": n_in, "n_hidden": max(4, n_in), "n_out": n_out, "seed": 1}
    factory = "create_two_layer_net"
    setup = f"from neuralobj import {factory}; {_new(factory, two)}"
    yield Trial("a second layer", _defaults(factory)["epochs"], setup)


def _other_nets(net: Net, epochs: int) -> Iterator[Trial]:
    for seed in [seed for seed in (1, 2, 3, 4) if seed != net.settings["seed"]][:3]:
        yield Trial("another seed", epochs, f"N('reset', seed={seed})")
    wider = {"n_hidden": 2 * net.settings["n_hidden"]}
    ideas: dict[str, Settings] = {
        "the usual starting weights": {"initial_bounds": _defaults(net.factory)["initial_bounds"]},
        "more hidden units": wider,
        "an output bias": {"output_bias": True},
        "momentum": {"momentum": 0.9},
        "more hidden units, an output bias and momentum": wider
        | {"output_bias": True, "momentum": 0.9},
    }
    for idea, changes in ideas.items():
        if net.settings | changes != net.settings:
            yield Trial(idea, epochs, _new(net.factory, net.settings | changes))


def _as_pairs(data: Any, examples: Examples) -> str | None:
    """Statements after which `data` can be gone through, if that can be done."""
    if not isinstance(data, str) and not hasattr(data, "columns"):  # Scheme text, or a frame
        return ""
    literal = repr(list(zip(examples.inputs.given, examples.targets.given)))
    is_usable = len(literal) <= LONGEST_LITERAL and "Fraction" not in literal
    return f"data = {literal}; " if is_usable else None


def _new(factory: str, settings: Settings) -> str:
    given = {name: x for name, x in settings.items() if _defaults(factory).get(name) != x}
    return f"N = {factory_call(factory, given)}"


def _defaults(factory: str) -> Settings:
    return FACTORIES[factory].__kwdefaults__ or {}
