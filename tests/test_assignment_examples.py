"""The Scheme assignment's two examples, with the output that it publishes."""

from neuralobj import create_neural_net

EXAMPLE_1 = """\
Network outputs before training:
#(0.11920292202211755)
#(1/2)
#(1/2)
#(0.8807970779778823)
Average sum squared error before training: 0.13210466830930553
Trained network for 1000 epochs.
Network outputs after training:
#(0.01612309163838964)
#(0.4838939964137099)
#(0.5161060035862901)
#(0.9838769083616103)
Average sum squared error after training: 0.12525967871775076
"""

EXAMPLE_2 = """\
Network outputs before training:
#(0.7310585786300049 0.7310585786300049)
#(0.7310585786300049 0.7310585786300049)
#(0.7310585786300049 0.7310585786300049)
#(0.7310585786300049 0.7310585786300049)
Average sum squared error before training: 0.6067761335170363
Trained network for 1000 epochs.
Network outputs after training:
#(0.034080451841329365 0.966593407668862)
#(0.034080451841329365 0.966593407668862)
#(0.966593407668862 0.034080451841329365)
#(0.966593407668862 0.034080451841329365)
Average sum squared error after training: 0.002277477608888016
"""


def test_example_1(capsys, rounded_exp):
    N = create_neural_net(2, 1)
    train_data = [
        ((-1, -1), (0,)),
        ((-1, 1), (1,)),
        ((1, -1), (1,)),
        ((1, 1), (1,)),
    ]
    N("test", train_data)
    N("train", train_data)
    N("test", train_data)
    assert capsys.readouterr().out == EXAMPLE_1


def test_example_2(capsys, rounded_exp):
    N = create_neural_net(4, 2)
    train_data = [
        ((1, 0, 0, 0), (0, 1)),
        ((0, 1, 0, 0), (0, 1)),
        ((0, 0, 1, 0), (1, 0)),
        ((0, 0, 0, 1), (1, 0)),
    ]
    N("test", train_data)
    N("train", train_data)
    N("test", train_data)
    assert capsys.readouterr().out == EXAMPLE_2
