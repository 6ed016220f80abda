"""The Scheme assignment's create-object: the closure that both factories return.

examples_for checks the data, and puts the net's bias, if it has one, before each example's inputs.
A porter need not open engine/, as it changes no digit:

    training              is  Net.trained_on, which is kernel.train
    engine.outputs        is  kernel.forward for each example
    engine.average_error  is  kernel.average_error
"""

import sys
from functools import partial
from typing import Any, TextIO

from neuralobj import engine, extras
from neuralobj.data.examples import check_learnable, examples_for
from neuralobj.extras import NetObject
from neuralobj.extras.progress import training
from neuralobj.net import Net
from neuralobj.scheme.printer import format_number, format_vector


def create_object(net: Net, out: TextIO | None = None) -> NetObject:
    """`net` holds the data members, and assigning to it is Scheme's set!.

    The object prints to `out`, or else to standard output.
    """
    say = partial(print, file=out)

    def dispatch(message: Any = None, data: Any = None, *more: Any, **options: Any) -> Any:
        nonlocal net
        match extras.checked(message, more, options):
            case "train":
                examples = examples_for(net, data)
                check_learnable(net, examples)
                start = net.epochs_done
                for so_far in training(net, examples, **options):
                    net = so_far  # always after a whole epoch, so Ctrl-C loses nothing
                say(f"Trained network for {net.epochs_done - start} epochs.")
            case "test":
                examples = examples_for(net, data)
                outputs = engine.outputs(net, examples.inputs)
                error = engine.average_error(examples.targets, outputs)
                stage = "after" if net.trained else "before"
                say(f"Network outputs {stage} training:")
                say("\n".join(map(format_vector, outputs)))
                say(f"Average sum squared error {stage} training: {format_number(error)}")
            case name if name in extras.MESSAGES:  # those beyond the assignment
                net, answer = extras.send(name, net, data, options, say)
                if name == "reset":  # perhaps with another seed
                    extras.add_help(dispatch, net)
                return answer
            case extras.DATA_MEMBERS:
                return net
            case name:
                say(f"\nERROR: Bad operation on object: {name}")
                if out is None:
                    print(extras.suggestion(name), file=sys.stderr)

    extras.add_help(dispatch, net)
    return dispatch


def data_members(dispatch: NetObject) -> Net:
    """What an object's `net` holds now, for the tools that load, replay and check nets."""
    net: Net = dispatch(extras.DATA_MEMBERS)
    return net
