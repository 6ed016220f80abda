"""What another program is given, and how each system measures and ends it with its children."""

import os
import re
import site
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

MEMORY = 4 * 2**30  # bytes in use; some runtimes reserve terabytes that they never touch
OUTPUT = 10 * 2**20  # bytes printed for one question
FILE = 2 * OUTPUT  # bytes in a file that is written from a scratch folder

# What programs need to find their tools. All else, the user's secrets included, is withheld.
_PASSED_ON = re.compile(
    r"\w*PATH|\w*HOME|\w*ROOT|PATHEXT|COMSPEC|WINDIR|USERPROFILE|\w*APPDATA|TMPDIR|TE?MP"
    r"|PYENV_VERSION|PERL5LIB"
)


class Usage(NamedTuple):
    """Of a program and its children together."""

    seconds: float  # on a processor
    memory: int
    is_ready: bool  # to run, so that only a busy machine holds it up


def environment(scratch: str | None) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    if scratch:
        kept |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], scratch)
    python = {"PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1", "MPLBACKEND": "agg"}
    return {**kept, **python, "PYTHONUSERBASE": site.getuserbase(), "LANG": "C.UTF-8"}


if sys.platform == "win32":
    import ctypes
    import struct

    CREATION_FLAGS = 0x4  # suspended, so that it has no child before it is in its job
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p

    class Family:
        """A job, which Windows ends when we end, and whose memory it limits."""

        def __init__(self, pid: int, limits_files: bool) -> None:
            set_quota_terminate_and_resume, extended_limits = 0x901, 9
            kill_on_close, job_memory = 0x2000, 0x200
            self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            process = ctypes.c_void_p(_kernel.OpenProcess(set_quota_terminate_and_resume, 0, pid))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the basic limits, six counters, and four sizes.
            basic = 0, 0, kill_on_close | job_memory, 0, 0, 0, 0, 0, 0
            sizes = 0, min(MEMORY, sys.maxsize), 0, 0
            limits = struct.pack("qqINNINII6Q4N", *basic, *[0] * 6, *sizes)
            _kernel.SetInformationJobObject(self._job, extended_limits, limits, len(limits))
            _kernel.AssignProcessToJobObject(self._job, process)
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
            _kernel.CloseHandle(process)

        def usage(self) -> Usage:
            # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION starts with two times, in units of 100 ns.
            basic_accounting, counts = 1, (ctypes.c_int64 * 6)()
            _kernel.QueryInformationJobObject(self._job, basic_accounting, counts, 48, None)
            return Usage((counts[0] + counts[1]) / 1e7, 0, False)

        def end(self) -> None:
            if self._job:
                _kernel.TerminateJobObject(self._job, 1)
                _kernel.CloseHandle(self._job)
                self._job = ctypes.c_void_p()

else:
    CREATION_FLAGS = 0

    class Family:
        """A process group. A shell ends it when told to, or when our death closes its input."""

        def __init__(self, pid: int, limits_files: bool) -> None:
            self._group = pid
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", f"read _; kill -s KILL -- -{pid}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            if sys.platform == "linux" and limits_files:
                import resource

                with suppress(OSError, ValueError):  # it has ended, or is limited further already
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (FILE, FILE))

        def usage(self) -> Usage:
            members = (from_proc if sys.platform == "linux" else from_ps)(self._group)
            seconds, memory, ready = zip(Usage(0, 0, False), *members)
            return Usage(sum(seconds), sum(memory), any(ready))

        def end(self) -> None:
            if self._guard.returncode is None:
                self._guard.communicate(b"\n")

    def from_proc(group: int) -> list[Usage]:
        members = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()  # those of proc(5), from the third
                state, its_group, ticks, pages = fields[0], fields[2], fields[11:15], fields[21]
                if int(its_group) == group:
                    seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
                    memory = int(pages) * os.sysconf("SC_PAGE_SIZE")
                    members.append(Usage(seconds, memory, state in b"RD"))
        return members

    def from_ps(group: int) -> list[Usage]:
        columns = ["-o", "pgid=", "-o", "time=", "-o", "rss=", "-o", "state="]
        table = subprocess.run(["/bin/ps", "-A", *columns], capture_output=True, text=True).stdout
        members = []
        for row in map(str.split, table.splitlines()):
            if row[0] == str(group):
                _, clock, kilobytes, state = row
                parts = reversed(clock.replace(",", ".").split(":"))
                seconds = sum(float(part) * 60**n for n, part in enumerate(parts))
                members.append(Usage(seconds, 1024 * int(kilobytes), state[0] in "RDU"))
        return members
