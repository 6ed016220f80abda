"""The catalogue. A mistake has an id and a fix, and each of its forms a wording and some edits.

An edit is named for the value in port.py that it replaces.
"""

from collections.abc import Callable
from itertools import chain, product

from neuralobj.checker.port import HIDDEN, OUTPUT, Change, Mistake
from neuralobj.kernel import Matrix, Vector, Weights, sigmoid

SINGLE, TWO, BOTH = (1,), (2,), (1, 2)
CATALOGUE: list[Mistake] = []


def add(*forms: Mistake) -> None:
    CATALOGUE.extend(forms)


def in_each_layer(form: Mistake) -> list[Mistake]:
    return [
        form._replace(depths=TWO, layers=(layer,), description=f"{form.description}, in the {name}")
        for layer, name in ((OUTPUT, "output layer"), (HIDDEN, "hidden layer"))
    ]


def saved_up(change: Change, divisor: float) -> Change:
    total, ends = change.memory + change.step, change.ends_epoch
    return change._replace(new=change.old + ends * total / divisor, memory=(1 - ends) * total)


def with_slope(slope: Callable[[float], float]) -> Callable[[Vector, Vector, Vector], Vector]:
    return lambda _, errors, outputs: [error * slope(o) for error, o in zip(errors, outputs)]


def widened(weights: Weights, first: Callable[[Vector], float]) -> Weights:
    """With one more column in W."""
    return [*weights[:-1], [[first(row), *row] for row in weights[-1]]]


def rows_for_columns(w: Matrix) -> Matrix:
    """w[k][j] where w[j][k] is meant, and 0 where there is none."""
    rows, columns = range(len(w)), range(len(w[0]))
    return [[w[k][j] if k in rows and j in columns else 0.0 for k in columns] for j in rows]


# fmt: off
it = Mistake("batch", BOTH, "epochs", "change the weights after each example")
add(it.form("sums the updates over an epoch, and applies them once",
            change=lambda change: saved_up(change, 1)),
    it.form("averages the updates over an epoch, and applies them once",
            change=lambda change: saved_up(change, change.examples)))

it = Mistake("reversed-order", BOTH, "epochs", "take them first to last")
add(it.form("takes the examples last to first", order=lambda rows, _: rows[::-1]))

it = Mistake("skipped-example", BOTH, "epochs", "learn from every example in every epoch")
add(it.form("leaves out the last example", order=lambda rows, _: rows[:-1]),
    it.form("leaves out the first example", order=lambda rows, _: rows[1:]),
    it.form("takes only as many examples as there are inputs", order=lambda rows, n: rows[:n]))

it = Mistake("epochs", BOTH, "epochs",
             "make one pass over the examples for each epoch; this session has {epochs}")
add(EPOCHS := it.form("trains for {} epochs", epochs=lambda count, _: int(count)))
ONE_MORE = it.form("trains for {} epochs", epochs=lambda _, right: right + 1)
ONE_FEWER = it.form("trains for {} epochs", epochs=lambda _, right: max(0, right - 1))

it = Mistake("learning-rate", BOTH, "update",
             "add {learning_rate} * (delta * x) to each weight, with no other factor")
add(RATE := it.form("uses a learning rate of {}, or scales the gradient to the same effect",
                    given_rate=lambda rate, _: rate))

it = Mistake("momentum", BOTH, "epochs", "leave the momentum term out")
add(MOMENTUM := it.form("adds {} of each weight's last change", change=lambda share, c:
        c._replace(new=c.new + share * c.memory, memory=c.step + share * c.memory)),
    it.form("adds {} of the last delta * x", change=lambda share, c:
        c._replace(new=c.new + share * c.memory, memory=c.gradient)))

it = Mistake("initial-weights", BOTH, "start", "start {starting_weights}")
add(START := it.form("starts every weight at {}",
                     start=lambda x, weights: [[[x] * len(row) for row in w] for w in weights]))

it = Mistake("no-derivative", BOTH, "update",
             "multiply each unit's error by o * (1 - o), where o is its output")
it = it.form("leaves out the derivative o * (1 - o)", deltas=with_slope(lambda _: 1.0))
add(it, *in_each_layer(it))

it = Mistake("sigmoid-twice", BOTH, "update",
             "use o * (1 - o), since o has been through the sigmoid already")
it = it.form("uses s(o) * (1 - s(o)) as the derivative",
             deltas=with_slope(lambda o: sigmoid(o) * (1 - sigmoid(o))))
add(it, *in_each_layer(it))

it = Mistake("flipped-sigmoid", BOTH, "forward", "use 1 / (1 + exp(-u))")
add(it.form("leaves the minus out of the sigmoid", sum=lambda u: -u))

it = Mistake("recomputed-output", BOTH, "update",
             "compute the outputs and deltas once for each example, then change all the weights")
add(it.form("recomputes the output after each single weight changes",
            turns=lambda _, rows, columns: [([j], [k]) for j, k in product(rows, columns)]),
    it.form("recomputes the output after each single weight of W changes",
            turns=lambda _, rows, columns: [(rows, [k]) for k in columns],
            )._replace(depths=TWO, layers=(OUTPUT,)))

it = Mistake("halved-error", SINGLE, "error", "leave out the factor 1/2")
add(HALVED := it.form("prints half the sum of squares", error=lambda error, *_: error / 2))
LISP_HALVED = HALVED._replace(depths=TWO)  # which is no mistake

it = Mistake("averaged-error", BOTH, "error",
             "sum over the outputs, and divide by the number of examples only")
AVERAGED = [it.form("divides the error by the number of outputs too",
                    error=lambda error, _, outputs: error / outputs),
            it.form("does not divide the error by the number of examples",
                    error=lambda error, examples, _: error * examples)]
add(*AVERAGED)

it = Mistake("bias", SINGLE, "forward", "remove it; the single-layer net has no bias")
add(*it.form("adds a bias input of {}", i=lambda bias, i: [bias, *i],
             shape=lambda _, weights: widened(weights, lambda row: row[0])).at(1, 0.5, -1),
    *it.form("adds a bias input of {} whose weight starts at 0", i=lambda bias, i: [bias, *i],
             shape=lambda _, weights: widened(weights, lambda _: 0.0)).at(1, 0.5))

it = Mistake("shared-rows", SINGLE, "start", "make a new list for each output's row of weights")
it = it.form("has one row of weights for all its outputs",
             used_deltas=lambda deltas: [sum(deltas)] * len(deltas))
add(it, it.form(it.description, **dict(it.edits),  # each output sees the changes before it
                turns=lambda _, rows, columns: [([j], columns) for j in rows]))

it = Mistake("w-before-hdelta", TWO, "update", "compute hdelta before W changes")
add(it.form("computes hdelta from the new W", w=lambda _, new: new))

it = Mistake("raw-error", TWO, "update", "send odelta back, which has the factor o * (1 - o)")
add(it.form("sends c - o back in place of odelta",
            sent=lambda _, c, o: [cj - oj for cj, oj in zip(c, o)]),
    it.form("sends o back in place of odelta", sent=lambda _, c, o: o))

it = Mistake("last-output-only", TWO, "update", "add up the terms of all the outputs")
add(it.form("keeps only the last output's term in hdelta",
            sent=lambda sent, *_: [0.0] * (len(sent) - 1) + sent[-1:]))

it = Mistake("untransposed", TWO, "update",
             "weigh the output deltas by column k of W for hidden unit k")
add(it.form("uses a row of W for a column", back=rows_for_columns),
    it.form("uses a row of W for a column",  # in a matrix that is kept as one long array
            back=lambda w: [list(chain(*w))[j :: len(w)] for j in range(len(w))]))

it = Mistake("bias-value", TWO, "forward", "make the first input 0.5")
add(*it.form("uses a bias input of {}", i=lambda bias, i: [bias, *i[1:]]).at(1, 0, -1))

it = Mistake("bias-last", TWO, "forward", "put the bias before the inputs")
add(it.form("puts the bias after the inputs", i=lambda i: [*i[1:], i[0]]))

it = Mistake("output-bias", TWO, "epochs", "remove it; only the inputs have a bias")
add(*it.form("has a bias of {} on h too, with weights from 0", h=lambda bias, h: [bias, *h],
             shape=lambda _, weights: widened(weights, lambda _: 0.0)).at(1, 0.5, -1))

it = Mistake("wrong-sign", BOTH, "update", "use c - o, and add the update")
it = it.form("moves the weights the wrong way", rate=lambda rate: -rate)
add(it, *in_each_layer(it))

it = Mistake("no-rate", TWO, "update", "multiply the updates of both V and W by the rate")
add(*in_each_layer(it.form("leaves the rate out", rate=lambda _: 1.0)))

it = Mistake("replaced-weights", BOTH, "update", "add the update to the weight, with += and not =")
it = it.form("replaces each weight by its update", change=lambda c: c._replace(new=c.step))
add(it, *in_each_layer(it))

it = Mistake("no-input-factor", BOTH, "update",
             "multiply each weight's update by that weight's input")
it = it.form("leaves the input out of the update", x=lambda x: [1.0] * len(x))
add(it, *in_each_layer(it))

it = Mistake("frozen-bias", TWO, "update", "update V's first column like the others")
add(it.form("never changes the bias weights",
            turns=lambda turns, *_: [(rows, [k for k in columns if k]) for rows, columns in turns],
            )._replace(layers=(HIDDEN,)))

# These show only in a session that goes on after a trace.
it = Mistake("trace-learns", BOTH, "trace", "trace a copy of the weights and of the generator")
AFTER_A_TRACE = [
    it.form("keeps what a trace learns", traced=lambda _, new: new),
    it.form("keeps what a trace learns", traced=lambda old, new: new._replace(random=old.random)),
    it.form("lets a trace draw from the net's generator",
            traced=lambda old, new: old._replace(random=new.random)),
]

it = Mistake("approximate", BOTH, "forward",
             "keep every digit, and compute the sigmoid with exp")
DECIMALS, ENTRIES = range(2, 7), (4, 8, 10, 16, 20, 32, 64, 100, 128, 256, 1000)
APPROXIMATIONS = [
    *it.form("rounds its outputs to {} decimals as it trains",
             output=lambda decimals, o: round(o, decimals)).at(*DECIMALS),
    *it.form("rounds its weights to {} decimals as it trains",
             change=lambda decimals, c: c._replace(new=round(c.new, decimals))).at(*DECIMALS),
    *it.form("takes the sigmoid from a table with steps of 1/{}",
             sum=lambda n, u: u * n // 1 / n).at(*ENTRIES),
    *it.form("takes the sigmoid from a table with steps of 1/{}",  # its nearest entry
             sum=lambda n, u: (u * n + 0.5) // 1 / n).at(*ENTRIES),
]
# This one cannot be replayed. It is named when everything is slightly off, from the start.
ROUGH = it.form(
    "computes the sigmoid only roughly: its outputs are within {}, but off even before training")
# fmt: on

IDS = list(dict.fromkeys(mistake.id for mistake in [*CATALOGUE, *AFTER_A_TRACE, ROUGH]))
