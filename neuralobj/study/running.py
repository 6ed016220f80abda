"""Runs many fits: says what they will cost, and shares them among threads or processes."""

import gc
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from neuralobj import engine
from neuralobj.data.folds import split
from neuralobj.data.settings import check_size
from neuralobj.engine import Advance, threads
from neuralobj.errors import counted, warn
from neuralobj.extras.progress import progress
from neuralobj.study.training import Recipe
from neuralobj.tables.table import Table

Item = TypeVar("Item")
Result = TypeVar("Result")

# Asks for a process a core, if the work is long and cannot be compiled. Only the commands do:
# on Windows and macOS, each new process would run a user's script again.
SPARE_CORES = Executor()

LANES = 8  # lone nets in one batch, to fill the lanes; a committee fills them alone
WORTH_PROCESSES = 1  # seconds of plain Python
LONG = 20  # seconds
LARGE = 1e9  # bytes
COMPILED_SPEED = 110  # roughly, in lanes against plain Python
SECONDS_A_ROW, SECONDS_A_NUMBER = 5e-6, 0.35e-6  # scaling and scoring, which are not compiled
BYTES_A_NUMBER = 100  # in each fit that is under way


def run(
    label: str,
    table: Table,
    work: Callable[[Recipe, list[Item], Advance], list[Result]],
    recipes: list[Recipe],
    items: list[Item],
    executor: Executor | None = None,
) -> list[list[Result]]:
    """For each recipe, a result for each item, which is one fit. `work` takes a few at a time."""
    seconds = len(items) * sum(_plain_seconds(table, recipe) for recipe in recipes)
    is_compiled, fits = engine.can_compile(), len(recipes) * len(items)
    cores = threads.cores()
    if executor is SPARE_CORES and (is_compiled or seconds < WORTH_PROCESSES or cores < 2):
        executor = None
    _announce(table, fits, seconds, min(fits, cores) if is_compiled or executor else 1)
    jobs = []
    for recipe in recipes:
        size = LANES if recipe.plain and is_compiled else 1
        # Even batches, since a small last one would have narrower lanes compiled just for itself.
        parts = split(len(items), math.ceil(len(items) / size))
        jobs += [partial(work, recipe, items[part.start : part.stop]) for part in parts]
    # Only compiled code gains by threads, and a lone job shares out its nets among them.
    each: Any = threads.map_in_threads if is_compiled and jobs[1:] else map
    with progress(label, fits) as advance:
        done = _run_elsewhere(jobs, executor, advance) if executor else []
        done += each(lambda job: job(advance), jobs[len(done) :])
    results = [result for batch in done for result in batch]
    return [results[start : start + len(items)] for start in range(0, fits, len(items))]


def _plain_seconds(table: Table, recipe: Recipe) -> float:
    """Roughly, for one fit in plain Python."""
    n_in, n_out = (sum(column.width for column in side) for side in (table.inputs, table.targets))
    shapes = [(recipe.settings["hidden"], 1 + n_in), (n_out, recipe.settings["hidden"])]
    check_size(shapes)
    epochs: float = recipe.settings["epochs"] / (1 if recipe.plain else 2)  # as it stops early
    return engine.seconds_an_update(shapes) * len(table) * epochs * recipe.nets


def _announce(table: Table, fits: int, seconds: float, at_once: int) -> None:
    """Of a long or large job, on standard error, whether or not that is a terminal."""
    numbers = len(table) * sum(column.width for column in table.inputs + table.targets)
    seconds /= at_once * (COMPILED_SPEED if engine.can_compile() else 1)
    seconds += fits * (len(table) * SECONDS_A_ROW + numbers * SECONDS_A_NUMBER)
    remarks = []
    if seconds > LONG:
        minutes = math.ceil(seconds / 60)
        time = counted(minutes, "minute") if minutes < 120 else counted(minutes // 60, "hour")
        remarks.append(f"This may take {time}.")
        if not engine.can_compile():
            remarks.append("The `fast` extra would make it far quicker, with the same result.")
    if (size := numbers * BYTES_A_NUMBER * at_once) > LARGE:
        remarks.append(f"It may need {math.ceil(size / 1e9)} GB of memory.")
    if remarks:
        print(*remarks, file=sys.stderr, flush=True)


def _run_elsewhere(
    jobs: Sequence[Callable[[Advance], list[Result]]], executor: Executor, advance: Advance
) -> list[list[Result]]:
    """The results of all the jobs, or of the first few if the executor breaks."""
    done = []
    # Jobs are called off last, since doing that to a pool as it breaks upsets Python 3.10.
    with ExitStack() as leaving, _opened(executor) as pool:
        try:
            futures = [pool.submit(job, _unwatched) for job in jobs] if pool else []
            for future in futures:
                leaving.callback(future.cancel)
            for future in futures:
                done.append(future.result())
                advance(len(done[-1]))
        except BrokenExecutor:
            advance(0)
            warn("a worker process was ended, so the rest runs here")
    return done


def _unwatched(_: float) -> None:
    """Stands for `advance` in another process."""


@contextmanager
def _opened(executor: Executor) -> Iterator[Executor | None]:
    """The user's executor as it is, or for SPARE_CORES a new pool if there can be one."""
    if executor is not SPARE_CORES:
        yield executor
        return
    try:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import active_children

        pool = ProcessPoolExecutor(initializer=_end_with_parent)
    except (ImportError, NotImplementedError, OSError):  # as in a browser
        yield None
        return
    with pool:
        try:
            yield pool
        except BaseException:  # such as Ctrl-C, after which their work is not waited for
            for worker in active_children():
                worker.kill()
            pool.shutdown()
            gc.collect()  # or PyPy would report its semaphores as leaked
            raise


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
