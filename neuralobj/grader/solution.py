"""A solution as handed in, loaded by its language's driver, whose functions can be called.

The driver reads data in its own language: first a list of names, and then for each call
[name, stand-ins, arguments]. It reports on lines that start with "neuralobj ", in JSON:

    ["value", x]                  the result; at first, the arities and the troubles of loading
    ["error", text]               the call failed
    ["stand-in", name, arguments] a stand-in was called, and waits for its result

What the solution prints goes to standard error. A net that a call returned goes by "net".
"""

import json
import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from neuralobj.checker.quotes import quoted
from neuralobj.data.text_files import read_text
from neuralobj.errors import counted
from neuralobj.grader.languages import Language
from neuralobj.grader.marks import Crashed, Fault, Misshapen, Missing, crash
from neuralobj.programs.process import Process

StandIns = Mapping[str, Callable[..., Any]]

MARK = "\nneuralobj "
LOADING = 3  # times a part's timeout
_UNDEFINED = re.compile(r"The function \S+ is undefined|: undefined;|^NameError")


class Run(NamedTuple):
    scratch: str
    timeout: float  # seconds for a part
    stop: threading.Event  # set when the user has given up


class Solution:
    def __init__(
        self, language: Language, files: list[str], names: Sequence[str], run: Run
    ) -> None:
        self.language, self.names, self.run = language, names, run
        copies = [
            os.path.join(run.scratch, f"{n}-{os.path.basename(f)}") for n, f in enumerate(files)
        ]
        for file, copy in zip(files, copies):
            text = read_text(file)
            with open(copy, "w", encoding="utf-8") as out:
                out.write(text)
        self._command = language.command(os.path.dirname(os.path.abspath(files[-1])), copies)
        self._is_alone = len(files) == 1
        self._process: Process | None = None
        self._arities: dict[str, list[int] | None] = {}
        self._troubles: list[str] = []
        self.printed = ""  # by the latest call

    def start_part(self) -> None:
        """Load it, if it is not running, and start the clock."""
        if self._process is None:
            scratch, timeout, stop = self.run
            self._process = Process(self._command, LOADING * timeout, scratch, stop)
            self._send([self._spelled(name) for name in self.names])
            arities, troubles = self._answer({})
            self._arities, self._troubles = dict(zip(self.names, arities)), troubles or []
        self._process.allow(self.run.timeout)

    def defines(self, name: str) -> bool:
        return self._arities.get(name) is not None

    def require(self, name: str, parameters: str) -> None:
        """That the function is there, and takes the assignment's arguments."""
        arity, count = self._arities[name], len(parameters.split())
        if arity is None:
            raise Missing(f"It is not defined, or has no body.{self._trouble()}")
        if not arity[0] <= count <= arity[1]:
            takes = counted(int(arity[0]), "argument")
            raise Misshapen(f"It takes {takes}, and the assignment's are ({parameters}).")

    def call(self, name: str, *arguments: Any, stand_ins: StandIns | None = None) -> Any:
        """The function's result, while we answer its calls to the functions in `stand_ins`."""
        by_spelling = {self._spelled(name): f for name, f in (stand_ins or {}).items()}
        if self._process is None:
            self.start_part()
        self._send([self._spelled(name), list(by_spelling), list(arguments)])
        return self._answer(by_spelling)

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def _trouble(self) -> str:
        return f" (Loading said: {quoted(self._troubles[0])})" if self._troubles else ""

    def _spelled(self, name: str) -> str:
        return name.replace("-", self.language.hyphen)

    def _send(self, data: Any) -> None:
        assert self._process
        self._process.send(self.language.write(data) + "\n")

    def _answer(self, stand_ins: StandIns) -> Any:
        assert self._process
        self.printed = ""
        try:
            kind, *items = self._report()
            while kind == "stand-in":
                name, arguments = items
                self._send(stand_ins[name](*arguments or []))
                kind, *items = self._report()
        except BaseException:
            self.close()  # it is in the middle of a call, so the next part starts afresh
            raise
        if kind == "error":
            hint = self._trouble()
            if self._is_alone and not hint and _UNDEFINED.search(items[0]):
                hint = " (If the course's template defines that, give it with --with.)"
            raise Crashed(f"It stopped with an error: {quoted(items[0])}{hint}")
        return items[0]

    def _report(self) -> list[Any]:
        assert self._process
        printed, report = self._process.read_to(MARK), self._process.read_to("\n")
        if printed is None or report is None:
            finished = self._process.finish()
            raise crash(finished._replace(errors=finished.output))
        self.printed += printed.removesuffix("\r")
        try:
            return list(json.loads(report))
        except (ValueError, RecursionError):
            raise Fault("It gave a result that is too large or too deep to read.") from None
