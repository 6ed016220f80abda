"""A port with mistakes to plant, written without any of the package's code."""

from math import exp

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
    return 1 / (1 + exp(min(700, -u)))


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
    data = [(bias + x, c) for x, c in data]
    n_in, n_out = map(len, data[0])
    start = start or [[[planted.get("initial-weights", 1)] * n_in] * n_out]
    net = [[list(row) for row in w] for w in start]

    def slope(o):
        if "no-derivative" in planted:
            return 1
        return s(o) * (1 - s(o)) if "sigmoid-twice" in planted else o * (1 - o)

    def forward(x):
        values = [x]
        for w in net:
            values.append([s(sum(a * b for a, b in zip(row, values[-1]))) for row in w])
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
                    now = s(sum(a * b for a, b in zip(net[-1][j], below)))
                    delta = slope(now) * (c[j] - now)
                into[-1][j][k] += rate * delta * (1 if "no-input-factor" in planted else value)
        for k, h in enumerate(below if len(net) == 2 else []):
            w = net[-1] if "w-before-hdelta" in planted else old
            delta = slope(h) * sum(row[k] * d for row, d in zip(w, deltas))
            for m in range("frozen-bias" in planted, n_in):
                into[0][k][m] += rate * delta * (1 if "no-input-factor" in planted else x[m])

    before = test()
    for _ in range(planted.get("epochs", epochs)):
        into = [[list(row) for row in w] for w in net] if "batch" in planted else net
        for x, c in reversed(data) if "reversed-order" in planted else data:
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
    }
    return rng.choice(choices.get(name, [True]))
