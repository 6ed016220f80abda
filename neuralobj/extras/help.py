"""How a net describes itself."""

from collections.abc import Callable

from neuralobj.net import Net

MESSAGES = {
    "train": ("examples", "Trains on from the current weights."),
    "test": ("examples", "Prints the outputs and the average sum squared error."),
    "predict": ("inputs", "Returns the outputs for one input vector, or for a list of them."),
    "error": ("examples", "Returns the average sum squared error."),
    "weights": ("", "Returns a copy of W, or of [V, W], with one row a unit."),
    "set-weights": ("weights", "Replaces the weights, and nothing else."),
    "copy": ("", "Returns a separate net in the same state. Python's deepcopy cannot."),
    "trace": ("examples", "Prints every number of the next epoch, and changes nothing."),
    "save": ("path", "Writes JSON that load_net(path) reads back."),
    "plot": ("examples", "Returns a matplotlib figure of what the net has learned."),
    "help": ("", "Prints this."),
}
LONGEST_TYPO = 50  # characters; comparing longer text is slow, and finds nothing


def add_help(dispatch: Callable[..., object], net: Net) -> None:
    """Make repr() show the call that made the net, and help() its messages too."""
    arguments = (
        f"{value}" if name.startswith("n_") else f"{name}={value}"
        for name, value in net.settings.items()
    )
    call = f"{net.factory}({', '.join(arguments)})"
    table = (f"  {name!r:15}{data:10}{effect}" for name, (data, effect) in MESSAGES.items())
    dispatch.__qualname__ = call
    dispatch.__doc__ = "\n".join([call, "", "Call it as N(message, data):", *table])


def suggestion(message: object) -> str:
    """Advice for someone who has sent an unknown message."""
    from difflib import get_close_matches

    if str(message).lower() == "load":
        return "load_net(path) gives back a saved net."
    nearest = get_close_matches(str(message).lower()[:LONGEST_TYPO], MESSAGES, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else "'help' lists the messages."
