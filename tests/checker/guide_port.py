"""A port that prints transcripts, written from docs/porting.md without any of the package's code.

test_wrong_ports.py breaks it at each sentence of that page.
"""

import copy
import math
import re
from decimal import Decimal
from fractions import Fraction

ZERO, ONE = Fraction(0), Fraction(1)


def exact(x):
    return isinstance(x, Fraction)


def times(a, b):
    return ZERO if (exact(a) and a == 0) or (exact(b) and b == 0) else a * b


def dot(a, b):
    total = ZERO
    for x, y in zip(a, b):
        total = total + times(x, y)
    return total


def sigmoid(u):
    if exact(u) and u == 0:
        return Fraction(1, 2)
    try:
        return 1 / (1 + math.exp(-u))
    except OverflowError:
        return 0.0


def adjusted(w, x, delta, rate):
    return [[a + times(rate, times(d, b)) for a, b in zip(row, x)] for row, d in zip(w, delta)]


def floats(tree):
    return [floats(part) for part in tree] if isinstance(tree, list) else float(tree)


def show_float(x):
    if not math.isfinite(x):
        return "+nan.0" if x != x else "+inf.0" if x > 0 else "-inf.0"
    if x == 0:
        return repr(x)
    shortest = Decimal(repr(abs(x))).normalize()
    digits, e = "".join(map(str, shortest.as_tuple().digits)), shortest.adjusted()
    if "".join(map(str, Decimal(abs(x)).as_tuple().digits)) == digits + "5":
        digits = str(int(digits) + 1)
    sign, n = "-" * (x < 0), len(digits)
    if -4 <= e <= 13 or (e >= 14 and e - n <= 2):
        whole, _, rest = f"{Decimal(digits).scaleb(e - n + 1):f}".partition(".")
        return f"{sign}{whole}.{rest or 0}"
    return f"{sign}{digits[0]}{'.' * (n > 1)}{digits[1:]}e{e:+}"


def show(x):
    return str(x) if exact(x) else show_float(x)


def vectors(rows):
    return " ".join(f"#({' '.join(map(show, row))})" for row in rows)


class Net:
    def __init__(self, sizes, options, say):
        self.say, self.two, self.stage = say, len(sizes) == 3, "before"
        self.rate = float(options.get("learning-rate", 1.0 if self.two else 0.5))
        self.epochs = int(options.get("epochs", 5000 if self.two else 1000))
        self.shuffles = self.two and options.get("shuffle", "#t") == "#t"
        self.state = int(options.get("seed", 99))
        self.bounds = float(options.get("initial-bounds", 2.0))
        if self.two:
            v = self.drawn(sizes[1], 1 + sizes[0])
            self.weights = [v, self.drawn(sizes[2], sizes[1])]
        else:
            self.weights = [[[ONE] * sizes[0] for _ in range(sizes[1])]]

    def uniform(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        return ((z ^ (z >> 31)) >> 11) / 2**53

    def drawn(self, rows, columns):
        b = self.bounds
        return [[self.uniform() * (2 * b) - b for _ in range(columns)] for _ in range(rows)]

    def order(self, count):
        order = list(range(count))
        for k in range(count - 1, 0, -1) if self.shuffles else []:
            j = int(self.uniform() * (k + 1))
            order[k], order[j] = order[j], order[k]
        return order

    def forward(self, i):
        """Each layer's inputs, sums and outputs."""
        layers, x = [], [0.5, *floats(i)] if self.two else i
        for w in self.weights:
            sums = [dot(row, x) for row in w]
            layers.append((x, sums, list(map(sigmoid, sums))))
            x = layers[-1][2]
        return layers

    def learn(self, i, c):
        *hidden, (x, osum, o) = self.forward(i)
        odelta = [times(times(cj - oj, oj), 1 - oj) for cj, oj in zip(c, o)]
        w = self.weights[-1]
        self.weights[-1] = new_w = adjusted(w, x, odelta, self.rate)
        lines = {"output sums": [osum], "outputs": [o], "output deltas": [odelta]}
        if not hidden:
            return {**lines, "new W": new_w}
        ((i, hsum, h),) = hidden
        hdelta = [(hk * (1 - hk)) * dot(column, odelta) for hk, column in zip(h, zip(*w))]
        self.weights[0] = new_v = adjusted(self.weights[0], i, hdelta, self.rate)
        last = {"hidden deltas": [hdelta], "new W": new_w, "new V": new_v}
        return {"hidden sums": [hsum], "hidden outputs": [h], **lines, **last}

    def train(self, data):
        for _ in range(self.epochs):
            for n in self.order(len(data)):
                self.learn(*data[n])
        self.stage = "after"
        self.say(f"Trained network for {self.epochs} epochs.\n")

    def test(self, data):
        self.say(f"Network outputs {self.stage} training:\n")
        error = ZERO
        for i, c in data:
            o = self.forward(i)[-1][2]
            self.say(f"{vectors([o])}\n")
            misses = [cj - oj for cj, oj in zip(c, o)]
            error = error + dot(misses, misses)
        self.say(f"Average sum squared error {self.stage} training: {show(error / len(data))}\n")

    def trace(self, data):
        self.say("Trace of the next epoch:\n")
        twin = copy.copy(self)
        twin.weights = list(self.weights)
        for turn, n in enumerate(twin.order(len(data))):
            self.say(f"Update {turn + 1}, example {n + 1}:\n")
            for name, rows in twin.learn(*data[n]).items():
                unsigned = [[x if x else abs(x) for x in row] for row in rows]
                self.say(f"  {name}: {vectors(unsigned)}\n")

    def send(self, message, data=None):
        if message == "set-weights":
            self.weights = floats(data) if self.two else [data]
        elif message == "weights":
            matrices = " ".join(f"({vectors(w)})" for w in self.weights)
            return f"({matrices})" if self.two else matrices
        elif message in ("train", "test", "trace"):
            getattr(self, message)(data)
        else:
            self.say(f"\nERROR: Bad operation on object: {message}\n")


def read(tokens):
    forms = []
    for token in tokens:
        if token == ")":
            break
        if re.fullmatch(r"-?\d+(/\d+)?", token):
            forms.append(Fraction(token))
        else:
            is_float = re.match(r"-?\.?\d", token)
            forms.append(read(tokens) if token == "(" else float(token) if is_float else token)
    return forms


def transcript(session):
    printed, names = [], {}

    def value(form):
        if not isinstance(form, list):
            return form.strip('"') if form[0] == '"' else names[form]
        head, *rest = form
        if not isinstance(head, str):
            return form
        if head == "define":
            names[rest[0]] = value(rest[1])
        elif head.startswith("create"):
            count = 3 if "two" in head else 2
            options = {name[2:]: x for name, x in zip(rest[count::2], rest[count + 1 :: 2])}
            return Net(list(map(int, rest[:count])), options, printed.append)
        elif head in ("display", "displayln", "newline"):
            printed.append("".join(map(value, rest)) + "\n" * (head != "display"))
        else:
            return names[head].send(rest[0], *map(value, rest[1:]))

    for form in read(
        iter(re.findall(r'"[^"]*"|[()]|#:?\w[\w-]*|[^\s()\'#]+', re.sub(";.*", "", session)))
    ):
        value(form)
    return "".join(printed)
