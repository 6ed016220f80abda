"""The working of a trace. Python itself checks each line's arithmetic."""

import math
import re

import pytest
from support import OR, XOR, printed

from neuralobj import InputError, create_neural_net, create_two_layer_net

NETS = {
    "single": lambda: create_neural_net(2, 1),
    "two": lambda: create_two_layer_net(2, 3, 1, seed=1),
    "one hidden": lambda: create_two_layer_net(2, 1, 1, seed=1, learning_rate=0.3),
    "output bias": lambda: create_two_layer_net(2, 2, 1, seed=1, output_bias=True, bias=1),
    "momentum": lambda: create_two_layer_net(2, 2, 1, seed=1, momentum=0.9, weight_decay=1e-5),
}


@pytest.mark.parametrize("data", [OR, XOR])
@pytest.mark.parametrize("name", NETS)
def test_every_number_of_the_trace_is_worked(name, data):
    lines = printed(NETS[name](), "trace", data, working=True).splitlines(keepends=True)
    plain = printed(NETS[name](), "trace", data)
    assert "".join(line for line in lines if not line.startswith("    ")) == plain
    worked = [line.split(" = ")[1:] for line in lines if line.lstrip().startswith("=")]
    numbers = " ".join(re.findall(r"#\((.*?)\)", plain)).split()
    assert [result.strip() for _, result in worked] == numbers
    assert [eval(filled, {"exp": math.exp}) for filled, _ in worked] == list(map(eval, numbers))


def test_the_formulas_are_the_porting_guide_s():
    text = printed(create_two_layer_net(1, 2, 2), "trace", [(1, (0, 1))], working=True)
    assert {line.strip() for line in text.splitlines()} >= {
        "hsum[2] = 0 + v[2][0] * i[0] + v[2][1] * i[1]",
        "h[2] = 1 / (1 + exp(-hsum[2]))",
        "osum[1] = 0 + w[1][1] * h[1] + w[1][2] * h[2]",
        "odelta[2] = ((c[2] - o[2]) * o[2]) * (1 - o[2])",
        "hdelta[1] = (h[1] * (1 - h[1])) * (0 + w[1][1] * odelta[1] + w[2][1] * odelta[2])",
        "new w[2][1] = w[2][1] + rate * (odelta[2] * h[1])",
        "new v[1][0] = v[1][0] + rate * (hdelta[1] * i[0])",
    }


def test_working_is_true_or_false():
    with pytest.raises(InputError, match="working"):
        create_neural_net(2, 1)("trace", OR, working="yes")
