"""A solution as handed in, loaded by its language's driver, whose functions can be called.

We send the driver [the names to look for, the files to load]. It reports in JSON, on a line after
MARK, and reads our reply in its own language. All else from it is the solution's printing.

    it reports                     we reply
    ["source", name]               that file's text, or false
    ["form", place, text]          whether to evaluate this top-level form
    ["done", why it failed]        anything
    ["stand-in", name, arguments]  its result
    ["value", x], ["error", text]  the next call: [name, stand-ins, arguments]
    ["broken", text]               nothing, for the driver itself has failed

The first value is the names' arities. The latest net goes by the name 0, the one before by 1.
A form that runs away or ends the process is cut short: we start again, and leave it out.
"""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from neuralobj.checker.crashes import ending, quoted
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, counted, listed, one_line, shorten
from neuralobj.grader.languages import BY_SUFFIX, Language, NotGraded
from neuralobj.grader.marks import Crashed, Fault, Misshapen, Missing
from neuralobj.programs.process import OverLimit, Process, scratch_folder

StandIns = Mapping[str, Callable[..., Any]]
Form = tuple[int, str]  # its place in its file, and how it starts

MARK = "\x1eneuralobj "
DRIVER_TIMEOUT = 60.0  # seconds, for the driver's own work
MOST_CUTS = 10  # forms cut short, each of which may take a whole timeout
MOST_TROUBLES = 3  # whose errors a reason quotes
_UNDEFINED = re.compile(r"The function \S+ is undefined|: undefined;|^NameError")


@dataclass
class Solution:
    language: Language
    files: list[str]  # the solution, after the teacher's file if there is one
    names: list[str]  # of the functions to look for
    timeout: float

    def __post_init__(self) -> None:
        self.files = list(map(os.path.abspath, self.files))
        self.loaded: list[str] = []  # those files, and the ones that they load
        self.arities: dict[str, list[int] | None] = {}  # of the names, once it has loaded
        self.printed = ""  # by the latest call
        self._scratch = scratch_folder()
        self._process: Process | None = None
        self._open_forms: list[Form] = []  # several, while one loads a file
        self._troubles: dict[Form, str] = {}  # what became of the forms that did not finish
        self._cut: set[Form] = set()

    def start_part(self) -> None:
        """Load it, if it is not running, and start the clock."""
        while self._process is None:
            self._load()
        self._process.allow(self.timeout)

    def require(self, name: str, parameters: str) -> None:
        """Start the part for this function, if it is there and takes the assignment's arguments."""
        self.start_part()
        arity, count = self.arities[name], len(parameters.split())
        if arity is None:
            raise Missing("It is not defined, or has no body.")
        if not arity[0] <= count <= arity[1]:
            takes = counted(int(arity[0]), "argument")
            raise Misshapen(f"It takes {takes}, and the assignment's are ({parameters}).")

    def call(self, name: str | int, arguments: Sequence[Any], stand_ins: StandIns) -> Any:
        """The function's result, while we answer its calls to the functions in `stand_ins`."""
        if self._process is None:
            self.start_part()
        return self._answer([name, list(stand_ins), list(arguments)], stand_ins)

    def close(self) -> None:
        self._end_process()
        self._scratch.cleanup()

    def _load(self) -> None:
        self.loaded, self._open_forms, self.arities = [], [], {}
        command = self.language.command()
        self._process = Process(command, DRIVER_TIMEOUT, self._scratch.name)
        try:
            self.arities = dict(zip(self.names, self._answer([self.names, self.files], {})))
        except (Fault, OverLimit) as end:
            if not self._open_forms:
                raise self._broken(str(end)) from None
            form = self._open_forms[-1]
            self._cut.add(form)
            self._troubles[form] = f"was cut short. {end}"
            if self.files[-1] not in self.loaded:
                raise NotGraded(f"the --with file stops it at `{quoted(form[1])}`. {end}") from None
            if len(self._cut) > MOST_CUTS:
                raise NotGraded(f"over {MOST_CUTS} of its top-level forms run away") from None

    def troubles(self) -> str:
        """The forms that did not finish, which may be why a part fails. Definitions first."""
        forms = sorted(self._troubles, key=lambda form: "def" not in form[1][:4].lower())
        starts = [f"`{one_line(text, 60)}`" for _, text in forms]
        said = [f"{start} {self._troubles[form]}" for start, form in zip(starts, forms)]
        if others := starts[MOST_TROUBLES:]:
            said[MOST_TROUBLES:] = [f"Nor did {shorten(listed(others), 300)} finish."]
        return " ".join(said)

    def _answer(self, message: Any, stand_ins: StandIns) -> Any:
        self.printed = ""
        try:
            while (report := self._exchange(message))[0] not in ("value", "error"):
                message = self._reply(report, stand_ins)
        except BaseException:
            self._end_process()  # it is in the middle of a call, so the next part starts afresh
            raise
        kind, result = report
        if kind == "error":
            is_alone = len(self.files) == 1 and _UNDEFINED.search(result)
            hint = " (If the course's template defines that, give it with --with.)"
            raise Crashed(f"It stopped with an error: {quoted(result)}{hint if is_alone else ''}")
        return result

    def _reply(self, report: list[Any], stand_ins: StandIns) -> Any:
        assert self._process
        match report:
            case ["stand-in", name, arguments]:
                return stand_ins[name](*arguments or [])
            case ["source", name]:
                return self._source(name)
            case ["form", place, text]:
                if (place, text) in self._cut:
                    return False
                self._open_forms.append((place, text))
            case ["done", why]:
                form = self._open_forms.pop()
                if why:
                    self._troubles[form] = f"did not finish: {quoted(why).rstrip('.')}."
            case _:
                raise self._broken(quoted(str(report[-1])))
        if not self.arities:  # it is loading
            self.printed = ""
            self._process.allow(self.timeout if self._open_forms else DRIVER_TIMEOUT)
        return True

    def _source(self, name: str) -> str | None:
        """Each file is loaded once."""
        path = name if name in self.files else _beside(name, self.loaded[::-1])
        if path is None or path in self.loaded:
            return path and ""
        self.loaded.append(path)
        try:
            return read_text(path)
        except InputError:  # a compiled file, say
            return None

    def _exchange(self, message: Any) -> list[Any]:
        """Send this, and read the next report."""
        assert self._process
        self._process.send(self.language.write(message) + "\n")
        printed, report = self._process.read_to(MARK), self._process.read_to("\n")
        if printed is None or report is None:
            finished = self._process.finish()
            raise Crashed(ending(finished._replace(errors=f"{report or ''}\n{finished.output}")))
        self.printed += printed
        try:
            return list(json.loads(report))
        except (ValueError, RecursionError):
            raise Fault("It gave a result that is too large or too deep to read.") from None

    def _broken(self, why: str) -> NotGraded:
        return NotGraded(f"the grader's own driver failed in {self.language.program}. {why}")

    def _end_process(self) -> None:
        if self._process:
            self._process.close()
        self._process = None


def _beside(name: str, files: list[str]) -> str | None:
    """The file that a name meant on the student's machine, where its folder and case differed."""
    folder, _, base = name.replace("\\", "/").rpartition("/")
    wanted = [(base + suffix).lower() for suffix in (*BY_SUFFIX, "")]
    for home in map(os.path.dirname, files):
        for place in filter(os.path.isdir, (os.path.join(home, folder), home)):
            present = {entry.lower(): os.path.join(place, entry) for entry in os.listdir(place)}
            for path in (present[entry] for entry in wanted if entry in present):
                if os.path.isfile(path):
                    return os.path.normpath(path)
    return None
