"""A port with mistakes to plant, written without any of the package's code."""

import copy
import math

SHORT_DATA = [
    ([0.5, -1.25, 0.25], [0.9, 0.1, 0.3]),
    ([-0.75, 0.5, 1.5], [0.1, 0.8, 0.6]),
    ([1.25, 0.75, -0.5], [0.2, 0.3, 0.9]),
    ([-1.5, -0.25, 0.75], [0.7, 0.9, 0.1]),
    ([0.25, 1.0, -1.75], [0.4, 0.1, 0.8]),
]
SHORT_WEIGHTS = [
    [[0.5, -1.0, 0.75, 1.25], [-0.75, 1.5, -0.25, 0.5]],
    [[1.5, -1.25], [-0.5, 2.0], [-1.75, 0.25]],
]
SESSIONS = {
    "example-1": (
        [([-1, -1], [0]), ([-1, 1], [1]), ([1, -1], [1]), ([1, 1], [1])],
        0.5,
        1000,
        None,
    ),
    "short-single-layer": (SHORT_DATA, 0.3, 10, None),
    "short-two-layer": (SHORT_DATA, 0.3, 10, SHORT_WEIGHTS),
}


def s(u):
    return 1 / (1 + math.exp(min(700, -u)))


def port(session, planted):
    """What the port prints before and after training: each time, rows of outputs and an error."""
    data, rate, epochs, start = SESSIONS[session]
    rate = planted.get("learning-rate", rate) * (-1 if "wrong-sign" in planted else 1)
    bias = (
        [planted.get("bias-value", 0.5)]
        if start
        else [planted["bias"]]
        if "bias" in planted
        else []
    )
    data = [(x + bias if "bias-last" in planted else bias + x, c) for x, c in data]
    n_in, n_out = map(len, data[0])
    start = start or [[[planted.get("initial-weights", 1)] * n_in] * n_out]
    net = [[list(row) for row in w] for w in start]
    extra = [planted["output-bias"]] if "output-bias" in planted else []
    net[-1] = [[0] * len(extra) + row for row in net[-1]]
    if "shared-rows" in planted:
        net[0] = [net[0][0]] * n_out
    last_changes = {}

    def slope(o):
        if "no-derivative" in planted:
            return 1
        return s(o) * (1 - s(o)) if "sigmoid-twice" in planted else o * (1 - o)

    def squash(u):
        u = -u if "flipped-sigmoid" in planted else u
        if planted.get("approximate") == "table":  # 4096 entries from -15 to 15
            return s(int((u + 15) * 4096 / 30 + 0.5) * 30 / 4096 - 15)
        return round(s(u), 3) if planted.get("approximate") == "outputs" else s(u)

    def change(into, layer, j, k, step):
        step += planted.get("momentum", 0) * last_changes.get((layer, j, k), 0)
        last_changes[layer, j, k] = step
        new = step if "replaced-weights" in planted else into[layer][j][k] + step
        into[layer][j][k] = round(new, 4) if planted.get("approximate") == "weights" else new

    def forward(x):
        values = [x]
        for w in net:
            if len(values) == 2:
                values[1] = extra + values[1]
            values.append([squash(sum(a * b for a, b in zip(row, values[-1]))) for row in w])
        return values

    def test():
        rows = [forward(x)[-1] for x, _ in data]
        error = sum((a - b) ** 2 for (_, c), o in zip(data, rows) for a, b in zip(c, o))
        error /= {"outputs": len(data) * n_out, "nothing": 1}.get(
            planted.get("averaged-error"), len(data)
        )
        return rows, error / 2 if "halved-error" in planted else error

    def learn(x, c, into, rate):
        *_, below, o = forward(x)
        deltas = [slope(oj) * (cj - oj) for cj, oj in zip(c, o)]
        old = [list(row) for row in net[-1]]
        for j, delta in enumerate(deltas):
            for k, value in enumerate(below):
                if "recomputed-output" in planted:
                    now = squash(sum(a * b for a, b in zip(net[-1][j], below)))
                    delta = slope(now) * (c[j] - now)
                change(
                    into, -1, j, k, rate * delta * (1 if "no-input-factor" in planted else value)
                )
        sent = {"c - o": [cj - oj for cj, oj in zip(c, o)], "o": o}.get(
            planted.get("raw-error"), deltas
        )
        for k, h in enumerate(below[len(extra) :] if len(net) == 2 else []):
            w = [row[len(extra) :] for row in (net[-1] if "w-before-hdelta" in planted else old)]
            weights = w[k] if "untransposed" in planted else [row[k] for row in w]
            terms = [weight * d for weight, d in zip(weights, sent)]
            delta = slope(h) * (terms[-1] if "last-output-only" in planted else sum(terms))
            rate = 1 if "no-rate" in planted else rate
            for m in range("frozen-bias" in planted, n_in):
                change(into, 0, k, m, rate * delta * (1 if "no-input-factor" in planted else x[m]))

    before = test()
    for _ in range(planted.get("epochs", epochs)):
        into = copy.deepcopy(net) if "batch" in planted else net
        rows = data[::-1] if "reversed-order" in planted else data
        skipped = {"first": rows[1:], "last": rows[:-1], "inputs": rows[: n_in - len(bias)]}
        for x, c in skipped.get(planted.get("skipped-example"), rows):
            learn(x, c, into, rate / len(data) if planted.get("batch") == "mean" else rate)
        net[:] = into
    return [before, test()]


def output(session, planted, form="{!r}"):
    return "".join(
        "".join(" ".join(map(form.format, row)) + "\n" for row in rows)
        + f"SSE {form.format(error)}\n"
        for rows, error in port(session, planted)
    )


def random_mistake(rng, name):
    choices = {
        "batch": ["sum", "mean"],
        "epochs": [1, 5, 9, 11, 17, 20, 100],
        "learning-rate": [0.01, 0.1, 0.15, 0.25, 0.37, 0.6, 1.0, 2.0],
        "initial-weights": [0, 0.05, 0.1, 0.5, -1, 2],
        "averaged-error": ["outputs", "nothing"],
        "bias": [1, 0.5, -1],
        "bias-value": [1, -1],
        "raw-error": ["c - o", "o"],
        "output-bias": [1, 0.5],
        "skipped-example": ["first", "last", "inputs"],
        "momentum": [0.05, 0.25, 0.5, 0.9],
        "approximate": ["table", "outputs", "weights"],
    }
    return rng.choice(choices.get(name, [True]))


def mistakes_of(session):
    """The names that can be planted in this session's net."""
    both = """batch reversed-order skipped-example epochs learning-rate momentum no-derivative
        sigmoid-twice recomputed-output averaged-error wrong-sign replaced-weights no-input-factor
        flipped-sigmoid approximate """
    single = "initial-weights halved-error bias shared-rows"
    two = """w-before-hdelta raw-error last-output-only untransposed bias-value output-bias
        frozen-bias bias-last no-rate"""
    return (both + (two if SESSIONS[session][3] else single)).split()
