"""The kernel, run by Python on lists."""

from collections.abc import Sequence
from typing import Any

from neuralobj.engine import kernel
from neuralobj.engine.job import Job, Vectors
from neuralobj.engine.kernel import Matrix

COMPILED = False
SPEED = 1  # roughly, against this engine


def train(jobs: Sequence[Job], epochs: int) -> list[Job]:
    return [_train(job, epochs) for job in jobs]


def _train(job: Job, epochs: int) -> Job:
    layers, random = [kernel.new_layer(w) for w in job.layers], [job.random]
    inputs, targets = job.examples
    lesson = inputs.floats, targets.floats, list(job.rows), job.rate, epochs
    if len(layers) == 1:
        kernel.train_one_layer(layers[0], *lesson)
    else:
        kernel.train_two_layers(layers[0], layers[1], *lesson, job.shuffled, random)
    return job._replace(layers=[layer[0] for layer in layers], random=random[0])


def outputs(layers: list[Matrix], inputs: Vectors, rows: Sequence[int]) -> Matrix:
    floats = inputs.floats
    return [forward(layers, floats[n]) for n in rows]


def forward(layers: list[Matrix], x: list[Any]) -> list[Any]:
    """The last layer's outputs for one input vector, of floats or of Scheme's numbers."""
    for w in layers:
        o = [0.0] * len(w)
        kernel.activate(w, x, o, o)
        x = o
    return x
