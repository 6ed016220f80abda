"""A process for each core, for long commands in plain Python."""

import os
import signal
import sys
import threading
from concurrent.futures import Executor
from contextlib import suppress

from neuralobj import engine

WORTH_PROCESSES = 1  # seconds of plain Python


class SpareCores(Executor):
    """Asks for a process a core, if the work is long and cannot be compiled.

    Only the commands use it: on Windows and macOS, each new process would run a script again.
    """

    pool: Executor | None = None

    def pool_for(self, seconds: float) -> Executor | None:
        if seconds < WORTH_PROCESSES or engine.cores() == 1 or engine.will_compile():
            return None
        with suppress(ImportError, NotImplementedError, OSError):  # as in a browser
            from concurrent.futures import ProcessPoolExecutor

            self.pool = self.pool or ProcessPoolExecutor(initializer=_end_with_parent)
        return self.pool

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self.pool:  # after Ctrl-C, the command ends without waiting, and its workers follow
            self.pool.shutdown(wait=sys.exc_info()[0] is None, cancel_futures=True)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
