"""Lines of Python that might help a net, each run on a copy of it within one fixed budget."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from neuralobj.data import Examples
from neuralobj.data.examples import examples_for, is_number, read_pairs, unreachable_target
from neuralobj.data.scaling import scale_data
from neuralobj.data.settings import count_weights
from neuralobj.errors import InputError
from neuralobj.extras.causes import Evidence
from neuralobj.extras.state import FACTORIES
from neuralobj.messages import create_object, data_members
from neuralobj.net import Net, Settings

BUDGET = 150_000_000  # updates times weights, for all the trials together
FEWEST_WEIGHTS = 150  # a smaller net counts as this many, since its updates are not much quicker
SHARES_FOR_STATE = 5  # of the budget, for training on as before; every other trial has one
LONGEST_LITERAL = 200  # characters of data in a line

AS_BEFORE, LOWER_RATE = "more epochs", "a lower rate"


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
            names = _set_up(trial, net, data) if allowed >= an_epoch(net) else None
            cost = an_epoch(data_members(names["N"]) if names else net)
            epochs = min(trial.epochs, allowed // cost)
            if names and epochs >= trial.fewest:
                advice = _train(trial, net, names, epochs)
                was_cut = epochs < trial.epochs
                outcomes.append(Outcome(trial.idea, epochs, was_cut, advice, _missed(names)))
                budget -= epochs * cost
            else:
                no_room += 1
    return outcomes, no_room


def _set_up(trial: Trial, net: Net, data: Any) -> dict[str, Any]:
    """The very text that the user gets is what runs. Only its printing goes elsewhere."""
    out = io.StringIO()

    def quiet(factory: Callable[..., Any], *sizes: int, **options: object) -> Any:
        return create_object(data_members(factory(*sizes, **options)), out)

    names: dict[str, Any] = {name: partial(quiet, factory) for name, factory in FACTORIES.items()}
    names |= {"N": create_object(net, out), "data": data, "scale_data": scale_data}
    exec(trial.setup, names)
    return names


def _train(trial: Trial, net: Net, names: dict[str, Any], epochs: int) -> Advice:
    options = f", epochs={epochs}" if epochs != data_members(names["N"]).settings["epochs"] else ""
    options += f", learning_rate={trial.rate:.3g}" if trial.rate is not None else ""
    training = f"N('train', data{options})"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(training, names)
    code = "; ".join(filter(None, [*_imports(net, trial.setup), trial.setup, training]))
    return Advice(code, names["N"]("error", names["data"]))


def _missed(names: dict[str, Any]) -> int:
    net = data_members(names["N"])
    return len(Evidence(net, examples_for(net, names["data"])).missed)


def _imports(net: Net, code: str) -> Iterator[str]:
    """Of the names that the user cannot be expected to have."""
    if "scale_data" in code:
        yield "from neuralobj.backprop import scale_data"
    if "create_two_layer_net" in code and net.exact:
        yield "from neuralobj import create_two_layer_net"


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
        setup = "data = scale_data(data); N('reset')"
        yield Trial("scaled data (new rows then need scaling too)", anew, setup)
    elif as_pairs is not None:
        scaled = "data = [(new[0], old[1]) for new, old in zip(scale_data(data), data)]"
        setup = f"{as_pairs}{scaled}; N('reset')"
        yield Trial("scaled inputs (new ones then need scaling too)", anew, setup)
    if net.exact:
        yield from _other_single_layers(net, data, as_pairs, anew)
    else:
        yield from _other_nets(net, anew)
    yield Trial("many more epochs", 10 * max(again, anew), fewest=2 * again)


def _other_single_layers(net: Net, data: Any, as_pairs: str | None, epochs: int) -> Iterator[Trial]:
    n_in, n_out = net.settings["n_in"], net.settings["n_out"]
    # A lone number serves as a vector of one.
    lone = {False} if as_pairs else set(map(is_number, read_pairs(data)[0]))
    if as_pairs is not None and len(lone) == 1:
        constant = f"data = [((1, {'i' if True in lone else '*i'}), c) for i, c in data]"
        wider = _new(net.factory, net.settings | {"n_in": n_in + 1})
        yield Trial("a constant input", epochs, f"{as_pairs}{constant}; {wider}")
    two = {"n_in": n_in, "n_hidden": max(4, n_in), "n_out": n_out, "seed": 1}
    its_epochs = _defaults("create_two_layer_net")["epochs"]
    yield Trial("a second layer", its_epochs, _new("create_two_layer_net", two))


def _other_nets(net: Net, epochs: int) -> Iterator[Trial]:
    for seed in [seed for seed in (1, 2, 3, 4) if seed != net.settings["seed"]][:3]:
        yield Trial("another seed", epochs, f"N('reset', seed={seed})")
    wider = {"n_hidden": 2 * net.settings["n_hidden"]}
    ideas: dict[str, Settings] = {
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
    defaults = _defaults(factory)
    sizes = [str(value) for name, value in settings.items() if name not in defaults]
    options = [f"{name}={x}" for name, x in settings.items() if defaults.get(name, x) != x]
    return f"N = {factory}({', '.join(sizes + options)})"


def _defaults(factory: str) -> Settings:
    return FACTORIES[factory].__kwdefaults__ or {}
