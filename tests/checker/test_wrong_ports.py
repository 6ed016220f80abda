"""No wrong port passes the suite: a right one is broken at each sentence of the porting guide."""
# ruff: noqa: E501

from functools import cache
from pathlib import Path

import pytest
from support import TRANSCRIPTS, golden

from neuralobj.checker.verdict import Checker
from neuralobj.session import read_session

SOURCE = (Path(__file__).parent / "guide_port.py").read_text()
LONG = ["example-1", "example-2", "zero-inputs", "rationals", "new-nets", "two-layer-xor"]
NAMES = [name for name in (TRANSCRIPTS / "ORDER").read_text().split() if name not in LONG] + LONG

# fmt: off
WRONG_NUMBERS = {
    "a sum from right to left": ("in zip(a, b):\n", "in list(zip(a, b))[::-1]:\n"),
    "a compensated sum": ("    return total\n", "    return total if exact(total) or not math.isfinite(total) else math.fsum(map(times, a, b))\n"),
    "hdelta's sum backwards": ("dot(column, odelta)", "dot(column[::-1], odelta[::-1])"),
    "no update where the input is 0": ("times(rate, times(d, b))", "(times(rate, times(d, b)) if b or exact(b) else 0.0)"),
    "no trace in a net of no epochs": ("twin.order(len(data)))", "twin.order(len(data)) if self.epochs else [])"),
    "a steeper sigmoid": ("exp(-u)", "exp(-1.001 * u)"),
    "a clipped sigmoid": ("exp(-u)", "exp(-max(-15, min(15, u)))"),
    "1 where exp overflows": ("return 0.0", "return 1.0"),
    "no care where exp overflows": ("except OverflowError", "except KeyError"),
    "NaN taken for 0": ("    try:\n", "    u = u if u == u else 0.0\n    try:\n"),
    "single floats for inputs": ("float(token) if", "__import__('array').array('f', [float(token)])[0] if"),
    "other starting weights": ("[ONE] * sizes[0]", "[ONE / 2] * sizes[0]"),
    "a single layer that shuffles": ("self.two and options.get", "options.get"),
    "another bias": ("[0.5, *floats(i)]", "[1.0, *floats(i)]"),
    "the bias last": ("[0.5, *floats(i)]", "[*floats(i), 0.5]"),
    "hdelta from the new W": ("zip(*w))]", "zip(*new_w))]"),
    "clipped weights": ("[[a + times(", "[[max(-10, min(10, a)) + times("),
    "a capped rate": ("self.rate = float(", "self.rate = (lambda x: min(x, 1.0))("),
    "a halved error": ("error / len(data)", "error / len(data) / 2"),
    "an error for each output": ("error / len(data)", "error / len(data) / len(o)"),
    "the first layer's default rate": ("1.0 if self.two else 0.5", "1.0"),
    "the second's default rate": ("1.0 if self.two else 0.5", "0.5"),
    "the first's default epochs": ("else 1000", "else 999"),
    "the second's default epochs": ("5000 if", "4999 if"),
    "a rate of 0 taken for none": ('options.get("learning-rate", 1.0 if self.two else 0.5)', 'options.get("learning-rate") or (1.0 if self.two else 0.5)'),
    "at least one epoch": ("range(self.epochs)", "range(max(1, self.epochs))"),
    "at least one epoch of two layers": ("range(self.epochs)", "range(max(self.two, self.epochs))"),
    "no updates that are small": ("        w = self.weights[-1]\n", "        odelta = [d if abs(d) > 1e-4 or self.two else ZERO for d in odelta]\n        w = self.weights[-1]\n"),
    "no shuffle by default": ('"shuffle", "#t"', '"shuffle", "#f"'),
    "any #:shuffle taken for #f": ('options.get("shuffle", "#t") == "#t"', '"shuffle" not in options'),
    "a seed always shuffles": ('options.get("shuffle", "#t") == "#t"', '"seed" in options'),
    "#:initial-bounds ignored": ('options.get("initial-bounds", 2.0)', "2.0"),
    "other default bounds": ('"initial-bounds", 2.0', '"initial-bounds", 1.0'),
    "a seed of 0 taken for none": ('options.get("seed", 99)', 'options.get("seed") or 99'),
    "a seed read as a double": ('int(options.get("seed", 99))', 'int(float(options.get("seed", 99)))'),
    "a seed of 63 bits": ('int(options.get("seed", 99))', 'int(options.get("seed", 99)) % 2**63'),
    "W drawn first": ("v = self.drawn(sizes[1], 1 + sizes[0])\n            self.weights = [v, self.drawn(sizes[2], sizes[1])]", "self.weights = [self.drawn(sizes[2], sizes[1]), self.drawn(sizes[1], 1 + sizes[0])][::-1]"),
    "W drawn by columns": ("self.drawn(sizes[2], sizes[1])", "list(map(list, zip(*self.drawn(sizes[1], sizes[2]))))"),
    "no draws before set-weights": ("            self.weights = floats(data)", "            self.state -= (self.stage == 'before') * sum(len(r) for w in self.weights for r in w) * 0x9E3779B97F4A7C15\n            self.weights = floats(data)"),
    "one generator for all": ("z = self.state = (self.state +", "z = Net.last = self.state = ((self.state if self.stage == 'before' else Net.last) +"),
    "a generator that restarts": ("        for _ in range(self.epochs):", "        self.state = self.first = getattr(self, 'first', self.state)\n        for _ in range(self.epochs):"),
    "a test that draws": ("        error = ZERO", "        self.order(len(data))\n        error = ZERO"),
    "a shuffle that goes on from the last": ("order = list(range(count))", "order = self.__dict__.setdefault(count, list(range(count)))"),
    "a shuffle from the front": ("range(count - 1, 0, -1)", "range(1, count)"),
    "a draw for place 0": ("range(count - 1, 0, -1)", "range(count - 1, -1, -1)"),
    "a swap never in place": ("* (k + 1))", "* k)"),
    "set-weights ignored in one layer": ("else [data]", "else self.weights"),
    "set-weights ignored after training": ('message == "set-weights":', 'message == "set-weights" and self.stage == "before":'),
    "a second training starts afresh": ("        for _ in range(self.epochs):", "        self.weights = list(self.__dict__.setdefault('start', list(self.weights)))\n        for _ in range(self.epochs):"),
    "a trace that trains": ("twin.weights = list(self.weights)", "pass"),
    "a trace that draws": ("twin.order(", "self.order("),
    "a trace that does not shuffle": ("twin.order(len(data))", "range(len(data))"),
    "a trace's examples by turn": ("example {n + 1}", "example {turn + 1}"),
    "a trace's examples from 0": ("example {n + 1}", "example {n}"),
    "a trace's old weights": ('"new W": new_w}', '"new W": w}'),
    "W displayed before V": ("for w in self.weights)", "for w in self.weights[::-1])"),
    "a stop at a bad operation": ('self.say(f"\\nERROR', 'exit(f"\\nERROR'),
}
WRONG_TEXT = {
    "the update's brackets": ("times(rate, times(d, b))", "times(times(rate, d), b)"),
    "the update's other brackets": ("times(rate, times(d, b))", "times(times(rate, b), d)"),
    "W's brackets in two layers": ("new_w = adjusted(w, x, odelta, self.rate)", "new_w = adjusted(w, x, [d * self.rate for d in odelta], 1) if self.two else adjusted(w, x, odelta, self.rate)"),
    "V's brackets": ("i, hdelta, self.rate)", "i, [d * self.rate for d in hdelta], 1)"),
    "odelta's brackets": ("times(times(cj - oj, oj), 1 - oj)", "times(cj - oj, times(oj, 1 - oj))"),
    "hdelta's brackets": ("(hk * (1 - hk)) * dot(column, odelta)", "hk * ((1 - hk) * dot(column, odelta))"),
    "one running sum of errors": ("error + dot(misses, misses)", "dot([error, *misses], [ONE, *misses])"),
    "an error times a reciprocal": ("error / len(data)", "error * Fraction(1, len(data))"),
    "a stable sigmoid": ("1 / (1 + math.exp(-u))", "1 / (1 + math.exp(-u)) if u > 0 else math.exp(u) / (1 + math.exp(u))"),
    "a sigmoid clipped far out": ("exp(-u)", "exp(min(-u, 709))"),
    "a weight drawn another way": ("self.uniform() * (2 * b) - b", "(2 * self.uniform() - 1) * b"),
    "all 64 bits in a draw": (">> 11) / 2**53", ") / 2**64"),
    "no exact half": ("return Fraction(1, 2)", "return 0.5"),
    "an exact half for 0.0": ("if exact(u) and u == 0", "if u == 0"),
    "exact 0 times a float": ("(exact(a) and a == 0) or ", ""),
    "a float times exact 0": (" or (exact(b) and b == 0)", ""),
    "0.0 times anything": ("(exact(a) and a == 0)", "a == 0"),
    "an exact rate": ("self.rate = float(", "self.rate = ("),
    "weights that start as floats": ("[ONE] * sizes[0]", "[1.0] * sizes[0]"),
    "weights set as floats": ("else [data]", "else [floats(data)]"),
    "an exact 1e0": (r'r"-?\d+(/\d+)?"', r'r"-?\d+(/\d+|e0)?"'),
    "exact weights in two layers": ("floats(data) if self.two", "list(data) if self.two"),
    "an error that is never exact": ("error = ZERO", "error = 0.0"),
    "repr for floats": ("else show_float(x)", "else repr(x)"),
    "positional from 0.001": ("-4 <= e", "-3 <= e"),
    "positional from 0.00001": ("-4 <= e", "-5 <= e"),
    "positional to 1e12": ("e <= 13", "e <= 12"),
    "positional to 1e14": ("e <= 13", "e <= 14"),
    "less padding": ("e - n <= 2", "e - n <= 1"),
    "more padding": ("e - n <= 2", "e - n <= 3"),
    "an exponent with no plus": ("{e:+}", "{e}"),
    "a padded exponent": ("{e:+}", "{e:+03}"),
    "a point before every exponent": ("{'.' * (n > 1)}{digits[1:]}", ".{digits[1:] or 0}"),
    "ties to even": ("str(int(digits) + 1)", "digits"),
    "another NaN": ('"+nan.0"', '"nan"'),
    "another infinity": ('"+inf.0"', '"inf.0"'),
    "another negative infinity": ('"-inf.0"', '"-inf"'),
    "a signed zero": ("x if x else abs(x)", "x"),
    "always before": ('self.stage = "after"', "pass"),
    "before, after no epochs": ('self.stage = "after"', 'self.stage = "after" if self.epochs else self.stage'),
    "after, after a trace": ("twin = copy.copy(self)", 'twin, self.stage = copy.copy(self), "after"'),
    "before, after set-weights": ("            self.weights = floats(data)", "            self.stage = 'before'\n            self.weights = floats(data)"),
    "after, for all nets": ('self.stage = "after"', 'Net.stage = self.stage = "after"; Net.__setattr__ = lambda s, k, x: x == "before" or object.__setattr__(s, k, x)'),
    "epochs in all": ("for {self.epochs} epochs", "for {self.__dict__.setdefault('n', [0]).append(0) or self.epochs * (len(self.n) - 1)} epochs"),
    "one epoch in the singular": ("{self.epochs} epochs.", "{self.epochs} epoch{'s' * (self.epochs != 1)}."),
    "updates from 0": ("{turn + 1}", "{turn}"),
    "new V before new W": ('"new W": new_w, "new V": new_v', '"new V": new_v, "new W": new_w'),
    "silence at a bad operation": ('self.say(f"\\nERROR', 'str(f"\\nERROR'),
    "no newline": ('head != "display"', 'head == "displayln"'),
}
# fmt: on


@cache
def checker(name):
    checker = Checker(read_session(name))
    checker.expect(golden(name))
    return checker


def transcripts(source):
    names = {}
    exec(source, names)
    for name in NAMES:
        try:
            yield name, names["transcript"]((TRANSCRIPTS / f"{name}.scm").read_text())
        except (OverflowError, SystemExit):
            yield name, ""


@cache
def right():
    return dict(transcripts(SOURCE))


def broken(old, new):
    """What it prints for each session on which the change shows."""
    assert SOURCE.count(old) == 1
    printed = transcripts(SOURCE.replace(old, new))
    return ((name, text) for name, text in printed if text.split() != right()[name].split())


def test_the_right_port_is_identical(rounded_exp):
    assert [name for name, text in transcripts(SOURCE) if text != golden(name)] == []


@pytest.mark.parametrize("mistake", WRONG_NUMBERS)
def test_wrong_numbers_fail(mistake):
    printed = broken(*WRONG_NUMBERS[mistake])
    results = (checker(name).check(text, with_notes=False, effort=0) for name, text in printed)
    assert not all(results)


@pytest.mark.parametrize("mistake", WRONG_TEXT)
def test_other_digits_or_words_fail_under_strict(mistake):
    assert any(broken(*WRONG_TEXT[mistake]))
