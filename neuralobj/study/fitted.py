"""Trained nets, with the scales that take a table's own units to them and back."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from neuralobj import engine
from neuralobj.data import Vectors
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.study.scales import Scale, TargetScale
from neuralobj.tables.table import Column, Encoded


class Fitted(NamedTuple):
    input_scales: list[Scale]
    target_scales: list[TargetScale]
    nets: list[Net]  # each with the bias that it was trained with

    def inputs(self, rows: Sequence[Encoded], bias: tuple[float, ...]) -> Vectors:
        columns = list(zip(*rows))
        scaled = [scale.apply(columns) for scale in self.input_scales]
        return Vectors(zip(*scaled), len(scaled), bias)

    def predict(self, rows: Sequence[Encoded]) -> Matrix:
        """The nets' average outputs, in the targets' own units."""
        inputs = {bias: self.inputs(rows, bias) for bias in {net.bias for net in self.nets}}
        answers = [engine.outputs(net, inputs[net.bias]) for net in self.nets]
        return [
            [s.undo(math.fsum(os) / len(os)) for s, os in zip(self.target_scales, zip(*row))]
            for row in zip(*answers)
        ]

    def answers(self, targets: list[Column], rows: Sequence[Encoded]) -> list[Any]:
        """For each row: a label, a number, or for several targets a list of numbers."""
        return decoded(targets, self.predict(rows))


def decoded(targets: list[Column], outputs: Matrix) -> list[Any]:
    if targets[0].labels:
        return list(map(targets[0].decode, outputs))
    return [o[0] for o in outputs] if len(targets) == 1 else outputs
