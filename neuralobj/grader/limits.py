"""Keeps another program, and its children, within bounds. It is no sandbox."""

import os
import signal
import site
import sys
from collections.abc import Callable
from contextlib import suppress

MEMORY = 4 * 2**30  # bytes
OUTPUT = 10 * 2**20  # bytes printed, and in any one file

# What programs need in order to start. Everything else, the user's secrets included, is withheld.
_PASSED_ON = """PATH PATHEXT SYSTEMROOT COMSPEC WINDIR LD_LIBRARY_PATH DYLD_LIBRARY_PATH SBCL_HOME
    JAVA_HOME DOTNET_ROOT PYENV_ROOT PYENV_VERSION"""


def environment(scratch: str) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _PASSED_ON.split() if name in os.environ}
    folders = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], scratch)
    python = {"PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1", "MPLBACKEND": "agg"}
    return {**kept, **folders, **python, "PYTHONUSERBASE": site.getuserbase(), "LANG": "C.UTF-8"}


if sys.platform == "win32":
    import ctypes
    import struct

    def confine(pid: int) -> Callable[[], None]:
        """Put the process in a job. Gives a function that ends it and all its children."""
        set_quota_and_terminate, extended_limits = 0x101, 9
        kill_on_close, job_memory = 0x2000, 0x200
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        process = ctypes.c_void_p(kernel.OpenProcess(set_quota_and_terminate, False, pid))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the basic limits, six counters, and four sizes.
        basic = 0, 0, kill_on_close | job_memory, 0, 0, 0, 0, 0, 0
        limits = struct.pack("qqINNINII6Q4N", *basic, *[0] * 6, 0, min(MEMORY, sys.maxsize), 0, 0)
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)

        def end() -> None:
            kernel.TerminateJobObject(job, 1)
            kernel.CloseHandle(job)

        return end

else:

    def confine(pid: int) -> Callable[[], None]:
        """Limit a process that leads its own group. Gives a function that ends the group."""
        if sys.platform == "linux":
            import resource

            for limit, size in (
                (resource.RLIMIT_DATA, MEMORY),
                (resource.RLIMIT_FSIZE, 2 * OUTPUT),
            ):
                with suppress(OSError, ValueError):  # it has ended, or is limited further already
                    resource.prlimit(pid, limit, (size, size))

        def end() -> None:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)

        return end
