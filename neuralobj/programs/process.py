"""Another program, with limits on its time, memory and output.

Its clock counts the time that it computes or sleeps, and not the time that it waits for a
processor. So a busy machine makes it slower, and changes no result.
"""

import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from io import BufferedReader
from typing import NamedTuple

from neuralobj.engine import threads
from neuralobj.programs import limits

LOOK = 0.25  # seconds between looks at the limits


class OverLimit(Exception):
    """Its text says which limit the program passed."""


class Finished(NamedTuple):
    output: str
    errors: str
    status: int  # below 0 for a signal


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="neuralobj-", ignore_cleanup_errors=True)


def run(command: list[str], text: str, timeout: float) -> Finished:
    """Run it in the current folder, with this text as its standard input."""
    with closing(Process(command, timeout)) as process:
        process.send(text)
        return process.finish()


class Process:
    """Threads carry its input and output, so that a program that ignores them blocks nothing.

    Given a scratch folder, it runs there, and its standard error is part of its output.
    """

    def __init__(self, command: list[str], timeout: float, scratch: str | None = None) -> None:
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if scratch else subprocess.PIPE,
            cwd=scratch,
            env=limits.environment(scratch),
            start_new_session=True,
            creationflags=limits.CREATION_FLAGS,
        )
        self._family = limits.Family(self._popen.pid, limits_files=bool(scratch))
        self._looked, self._computed = time.monotonic(), 0.0
        self.allow(timeout)
        self._input: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._output, self._errors = bytearray(), bytearray()
        self._pipes = [pipe for pipe in (self._popen.stdout, self._popen.stderr) if pipe]
        self._news = threading.Condition()
        threading.Thread(target=self._carry_in, daemon=True).start()
        for pair in list(zip(self._pipes, (self._output, self._errors))):
            threading.Thread(target=self._carry_out, args=pair, daemon=True).start()

    def allow(self, timeout: float) -> None:
        """Start the limits on time and output afresh."""
        self._timeout, self._spent, self._printed = timeout, 0.0, 0

    def send(self, text: str) -> None:
        self._input.put(text)

    def read_to(self, mark: str) -> str | None:
        """What it prints before the mark, or None if it ends first."""
        wanted = mark.encode()
        self._wait(lambda: wanted in self._output or not self._pipes)
        with self._news:
            if (place := self._output.find(wanted)) < 0:
                return None
            text = _decoded(self._output[:place])
            del self._output[: place + len(wanted)]
        return text

    def finish(self) -> Finished:
        """End its input, and wait for all that is still unread."""
        self._input.put(None)
        self._wait(lambda: not self._pipes)
        while self._popen.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(LOOK)
            self._check_limits(waited=LOOK)
        return Finished(_decoded(self._output), _decoded(self._errors), self._popen.returncode)

    def close(self) -> None:
        self._family.end()
        self._popen.kill()
        self._popen.wait()
        self._input.put(None)

    def _wait(self, is_done: Callable[[], bool]) -> None:
        while True:
            with self._news:
                done = self._news.wait_for(is_done, LOOK)
            self._check_limits(waited=0 if done else LOOK)
            if done:
                return
            if self._popen.poll() is not None:
                self._family.end()  # a child of its own holds the pipe open

    def _check_limits(self, waited: float) -> None:
        threads.stop_if_asked()
        if self._printed > limits.OUTPUT:
            raise OverLimit(f"It was stopped after printing {limits.OUTPUT // 2**20} MB.")
        now = time.monotonic()
        if now < self._looked + LOOK:
            return
        usage = self._family.usage()
        computed = max(0, usage.seconds - self._computed)
        # Several threads together are charged no more than the time that has passed.
        self._spent += min(computed, now - self._looked) if computed or usage.is_ready else waited
        self._looked, self._computed = now, usage.seconds
        if usage.memory > limits.MEMORY:
            raise OverLimit(
                f"It was stopped for using over {limits.MEMORY / 2**30:g} GB of memory."
            )
        if self._spent > self._timeout:
            raise OverLimit(f"It gave no answer in {self._timeout:g} s.")

    def _carry_in(self) -> None:
        assert self._popen.stdin
        with suppress(OSError), self._popen.stdin as pipe:
            while (text := self._input.get()) is not None:
                pipe.write(text.encode())
                pipe.flush()

    def _carry_out(self, pipe: BufferedReader, unread: bytearray) -> None:
        with suppress(OSError), pipe:
            while self._printed <= limits.OUTPUT and (chunk := pipe.read1()):
                with self._news:
                    unread += chunk
                    self._printed += len(chunk)
                    self._news.notify()
        with self._news:
            self._pipes.remove(pipe)
            self._news.notify()


def _decoded(raw: bytearray) -> str:
    return raw.decode(errors="replace").replace("\r\n", "\n")
