"""The Scheme assignment's net: one layer of sigmoid units, trained by the delta rule.

It computes as Scheme does. Integers and ratios are exact until they meet a float; exact 0 times
anything is exact 0; and exp of exact 0 is exact 1. So with the starting weights, the inputs (-1, 1)
sum to exact 0, and the output is 1 / (1 + 1), which prints as 1/2. Any other sum gives a float,
even 0.0. The learning rate is always a float, so a weight becomes one at its first update by
anything but exact 0.

Python's own numbers do not follow those rules, so for a net with `exact=True` the kernel is given
the ones in scheme/numbers.py.
"""

from neuralobj.data.settings import check_settings, check_size
from neuralobj.extras import NetObject
from neuralobj.kernel import Matrix, Vector, Weights, activate, adjusted, output_deltas
from neuralobj.messages import create_object
from neuralobj.net import Net


def create_neural_net(
    n_in: int, n_out: int, *, learning_rate: float = 0.5, epochs: int = 1000
) -> NetObject:
    """A single-layer net, as a closure N(message, data). N('help') lists the messages."""
    settings = check_settings(n_in=n_in, n_out=n_out, learning_rate=learning_rate, epochs=epochs)
    check_size([(n_out, n_in)])
    w: Matrix = [[1] * n_in for _ in range(n_out)]  # exact 1, and there is no bias
    return create_object(Net("create_neural_net", settings, delta_rule, [w], exact=True))


# fmt: off
def delta_rule(weights: Weights, i: Vector, c: Vector, rate: float) -> Weights:
    """The weights after learning from one example, with inputs i and correct outputs c."""
    [w] = weights
    o = activate(w, i)                # sigmoid[w . i]
    odelta = output_deltas(c, o)      # (c - o) o (1 - o)
    w = adjusted(w, i, odelta, rate)  # w + rate (odelta . tr[i])
    return [w]
# fmt: on
