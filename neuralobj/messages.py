"""The Scheme assignment's create-object: the closure that both factories return.

engine.train, engine.outputs and engine.average_error are faster ways to run kernel.train,
kernel.forward and kernel.average_error. They change no digit, so a porter need not open engine/.
examples_for checks the data, and puts the net's bias, if it has one, before the inputs.
"""

import sys
from functools import partial
from typing import Any, TextIO

from neuralobj import engine
from neuralobj.data.examples import examples_for
from neuralobj.data.for_net import check_learnable, inputs_for, weights_for
from neuralobj.data.saving import save
from neuralobj.data.signatures import NetObject
from neuralobj.extras.help import add_help, suggestion
from neuralobj.extras.plots import History, history_for, plot_net
from neuralobj.extras.progress import with_progress
from neuralobj.extras.trace import print_trace
from neuralobj.net import Net
from neuralobj.scheme.printer import format_number, format_vector


def create_object(net: Net, out: TextIO | None = None, history: History | None = None) -> NetObject:
    """`net` holds the data members, and assigning to it is Scheme's set!.

    The object prints to `out`, or else to standard output. `history` is only for 'plot'.
    """
    say = partial(print, file=out)
    epochs = net.settings["epochs"]

    def dispatch(message: str, data: Any = None) -> Any:
        nonlocal net, history
        match str(message):
            case "train":
                examples = check_learnable(net, examples_for(net, data))
                history = history_for(net, examples, history)
                start = net.epochs_done
                try:
                    for so_far in with_progress(engine.train(net, examples, epochs), net):
                        net = so_far  # always after a whole epoch, so Ctrl-C loses nothing
                except KeyboardInterrupt:
                    stopped = f"Stopped after {net.epochs_done - start} of {epochs} epochs"
                    print(f"{stopped}; 'train' goes on from there.", file=sys.stderr)
                    raise
                net = net._replace(trained=True)
                say(f"Trained network for {epochs} epochs.")
            case "test":
                examples = examples_for(net, data)
                outputs = engine.outputs(net, examples.inputs)
                error = engine.average_error(examples.targets, outputs)
                stage = "after" if net.trained else "before"
                say(f"Network outputs {stage} training:")
                say("\n".join(map(format_vector, outputs)))
                say(f"Average sum squared error {stage} training: {format_number(error)}")

            # The assignment asks only for 'train', 'test', and the error for a bad operation.
            case "predict":
                inputs, is_one_vector = inputs_for(net, data)
                outputs = engine.as_floats(engine.outputs(net, inputs))
                return outputs[0] if is_one_vector else outputs
            case "error":
                examples = examples_for(net, data)
                outputs = engine.outputs(net, examples.inputs)
                return float(engine.average_error(examples.targets, outputs))
            case "weights":
                copies = [[list(row) for row in w] for w in net.weights]
                return copies[0] if len(copies) == 1 else copies
            case "set-weights":
                net = net._replace(weights=weights_for(net, data))
                history = None
            case "copy":
                return create_object(net, out, history)
            case "trace":
                print_trace(net, check_learnable(net, examples_for(net, data)), say)
            case "save":
                save(net, data)
            case "plot":
                return plot_net(net, history, examples_for(net, data))
            case "help":
                say(dispatch.__doc__)
            case _:
                say(f"\nERROR: Bad operation on object: {message}")
                if out is None:
                    print(suggestion(message), file=sys.stderr)

    add_help(dispatch, net)
    return dispatch


def data_members(dispatch: Any) -> Net:
    """What an object's `net` holds now, for the tools that load, replay and check nets."""
    cells = dict(zip(dispatch.__code__.co_freevars, dispatch.__closure__))
    net: Net = cells["net"].cell_contents
    return net
