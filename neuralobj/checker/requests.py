"""A session in the protocol's words, from the steps that the reference has played."""

from collections.abc import Iterator
from itertools import chain

from neuralobj.checker.reference import Reference
from neuralobj.data import Examples
from neuralobj.net import Net
from neuralobj.options import not_at_default
from neuralobj.programs import protocol
from neuralobj.programs.protocol import Request
from neuralobj.session import Definition, Step


class Inexpressible(Exception):
    """Its text is the part of a session that there are no words for."""


def requests_for(reference: Reference) -> list[Request]:
    """A port has one net at a time. Nets share nothing, so each takes its turn."""
    by_net: dict[int, list[Request]] = {}
    for n, (step, net, examples) in enumerate(reference.played):
        for request in _sending(step, net, examples):
            if step.net not in by_net:
                by_net[step.net] = [_making(reference.session.nets[step.net])]
            by_net[step.net].append(request._replace(step=n))
    requests = list(chain(*by_net.values()))
    if not any(request.answers for request in requests):
        raise Inexpressible("a session that prints no results")
    return requests


def _making(definition: Definition) -> Request:
    settings = definition.net.settings
    if not_at_default(settings):
        raise Inexpressible(f"the options of the net on line {definition.line}")
    sizes = [settings[name] for name in ("n_in", "n_hidden", "n_out") if name in settings]
    if definition.seeded:
        return protocol.seeded_net(sizes, settings)
    return protocol.new_net(sizes, settings["learning_rate"], settings["epochs"])


def _sending(step: Step, net: Net, examples: Examples | None) -> Iterator[Request]:
    """A message that neither changes the net nor prints its numbers sends nothing."""
    place = f"'{step.message} on line {step.line}"
    pairs = [(i[len(net.bias) :], c) for i, c in examples.pairs()] if examples else []
    match step.message:
        case "train" | "test" | "trace" if step.options:
            raise Inexpressible(f"the options of {place}")
        case "train":
            yield protocol.train(pairs)
        case "test":
            yield protocol.test(pairs)
        case "trace":
            yield protocol.trace(pairs, net.weights)
        case "set-weights":
            yield protocol.set_weights(net.weights)
        case "weights" if step.is_displayed:
            yield protocol.get_weights(net.weights)
        case _ if step.is_displayed:
            raise Inexpressible(place)
