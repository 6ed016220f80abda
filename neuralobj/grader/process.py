"""Another program, running in a scratch folder, with limits on its time and output."""

import os
import queue
import subprocess
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from neuralobj.checker.crashes import crash_in
from neuralobj.checker.quotes import quoted
from neuralobj.grader import limits
from neuralobj.grader.marks import Crashed, TimedOut

LONGEST_WAIT = 0.05  # seconds between looks at the limits


class Run(NamedTuple):
    """What the processes of one program share."""

    scratch: str
    timeout: float  # seconds for a part
    stop: threading.Event  # set when the user has given up


class Stopped(Exception):
    pass


class Process:
    """Threads carry its input and output, so that a program that ignores them blocks nothing."""

    def __init__(self, command: list[str], run: Run, **variables: str) -> None:
        self.run, self.deadline = run, time.monotonic() + run.timeout
        self._errors = open(os.path.join(run.scratch, ".stderr"), "a+b", 0)  # noqa: SIM115
        self._errors.truncate(0)
        self._errors_read = self._bytes_read = 0
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=run.scratch,
            env={**limits.environment(run.scratch), **variables},
            start_new_session=True,
        )
        self._end = limits.confine(self._popen.pid)
        self._input: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        for carrier in (self._carry_input, self._carry_output):
            threading.Thread(target=carrier, daemon=True).start()

    def send(self, text: str | None) -> None:
        """Text for its standard input, or None for the end of that."""
        self._input.put(text)

    def next_line(self) -> str | None:
        """A line of its standard output, or None at the end."""
        has_ended = False
        while True:
            self._check_limits()
            try:
                return self._output.get(timeout=LONGEST_WAIT)
            except queue.Empty:
                if has_ended and self._output.empty():  # a child of its own holds the pipe open
                    return None
                has_ended = self._popen.poll() is not None

    def new_errors(self) -> str:
        """What it has written to standard error since the last call."""
        with open(self._errors.name, "rb") as file:
            file.seek(self._errors_read)
            raw = file.read(limits.OUTPUT)
        self._errors_read += len(raw)
        return raw.decode(errors="replace").replace("\r\n", "\n")

    def status(self) -> int:
        """Its exit status, once it has one."""
        while True:
            self._check_limits()
            with suppress(subprocess.TimeoutExpired):
                return self._popen.wait(LONGEST_WAIT)

    def crash(self) -> Crashed:
        """For a program that has ended without an answer."""
        status, said = self.status(), self.new_errors().strip()
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return Crashed(f"It {how}: {quoted(last_words(said))}" if said else f"It {how}.")

    def close(self) -> None:
        self._end()
        self._popen.kill()
        self._popen.wait()
        self.send(None)
        self._errors.close()

    def _check_limits(self) -> None:
        if self.run.stop.is_set():
            raise Stopped
        if self._bytes_read + os.fstat(self._errors.fileno()).st_size > limits.OUTPUT:
            raise TimedOut(f"It was stopped after printing {limits.OUTPUT // 2**20} MB.")
        if time.monotonic() > self.deadline:
            raise TimedOut(f"It gave no answer in {self.run.timeout:g} s.")

    def _carry_input(self) -> None:
        assert self._popen.stdin
        with suppress(OSError), self._popen.stdin as pipe:
            while (text := self._input.get()) is not None:
                pipe.write(text.encode())
                pipe.flush()

    def _carry_output(self) -> None:
        assert self._popen.stdout
        with suppress(OSError), self._popen.stdout as pipe:
            while self._bytes_read <= limits.OUTPUT and (line := pipe.readline(limits.OUTPUT)):
                self._bytes_read += len(line)
                self._output.put(line.decode(errors="replace"))
        self._output.put(None)


def last_words(text: str) -> str:
    """The line that names the error, if one does, and else the last."""
    crash = crash_in(text)
    return crash[1] if crash else text.split("\n")[-1]
