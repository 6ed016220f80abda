"""The kernel, compiled by numba. Nothing in this folder is needed to understand the library.

This file moves numbers between lists and the arrays that layout.py describes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neuralobj.engine.compiled import layout, loops
from neuralobj.engine.job import Job, Vectors
from neuralobj.engine.kernel import Matrix

LANES = (4, 8)  # each width is compiled separately
COMPILED = True
SPEED = 100


def _unpack(arrays: list[Any], job: Job, lane: int = 0, lanes: int = 1) -> list[Matrix]:
    return [layout.unpack(array, len(w), lane, lanes) for array, w in zip(arrays, job.layers)]


def _address(vectors: Vectors) -> int:
    return vectors.doubles.buffer_info()[0]


def _indexes(rows: Sequence[int]) -> Any:
    if isinstance(rows, range):
        return np.arange(rows.start, rows.stop, rows.step)
    return np.asarray(rows, dtype=np.intp)


def train(jobs: Sequence[Job], epochs: int) -> list[Job]:
    """Train one net, or up to 8 two-layer nets of one shape."""
    return [_train_one(jobs[0], epochs)] if len(jobs) == 1 else _train_in_lanes(jobs, epochs)


def _train_one(job: Job, epochs: int) -> Job:
    arrays, random = [layout.pack([w]) for w in job.layers], np.array([job.random], np.uint64)
    lesson = len(job.layers[-1]), *map(_address, job.examples), _indexes(job.rows), job.rate, epochs
    if len(arrays) == 1:
        loops.train_one_layer(*arrays, *lesson)
    else:
        loops.train_two_layers(*arrays, *lesson, job.shuffled, random)
    return job._replace(layers=_unpack(arrays, job), random=int(random[0]))


def _train_in_lanes(jobs: Sequence[Job], epochs: int) -> list[Job]:
    lanes = min(lanes for lanes in LANES if lanes >= len(jobs))
    arrays = [layout.pack(matrices, lanes) for matrices in zip(*(job.layers for job in jobs))]
    counts = np.array([len(job.rows) for job in jobs])
    rows = np.zeros((lanes, counts.max()), np.intp)
    for lane, job in enumerate(jobs):
        rows[lane, : counts[lane]] = _indexes(job.rows)
    random = np.array([job.random for job in jobs], np.uint64)
    inputs, targets = jobs[0].examples
    filled = [*jobs] + [jobs[0]._replace(rate=0.0)] * (lanes - len(jobs))  # with idle nets
    loops.train_in_lanes(
        *arrays,
        targets.width,
        tuple(_address(job.examples.inputs) for job in filled),
        tuple(_address(job.examples.targets) for job in filled),
        rows,
        counts,
        tuple(job.rate for job in filled),
        epochs,
        jobs[0].shuffled,
        random,
        layout.zeros((inputs.width + targets.width) * lanes),
    )
    return [
        job._replace(layers=_unpack(arrays, job, lane, lanes), random=int(random[lane]))
        for lane, job in enumerate(jobs)
    ]


def outputs(layers: list[Matrix], inputs: Vectors, rows: Sequence[int]) -> Matrix:
    address, indexes = _address(inputs), _indexes(rows)
    for w in layers:
        o = np.empty((len(rows), len(w)))
        loops.activate(layout.pack([w]), address, indexes, o)
        held = o  # the next layer reads this array through its address
        address, indexes = held.ctypes.data, np.arange(len(rows))
    result: Matrix = held.tolist()
    return result
