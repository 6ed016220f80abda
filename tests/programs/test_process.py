"""Running another program: its command, its limits, and its end."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from support import environment

from neuralobj import InputError
from neuralobj.engine import threads
from neuralobj.programs import limits
from neuralobj.programs.command import split_command
from neuralobj.programs.process import OverLimit, Process, run

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and ps")


def python(code):
    return [sys.executable, "-S", "-c", code]


def test_input_output_errors_and_status():
    code = "import sys; print(input().upper()); print('oh', file=sys.stderr); sys.exit(3)"
    assert run(python(code), "caf\u00e9\n", 60) == ("CAF\u00c9\n", "oh\n", 3)


def test_a_program_that_reads_nothing_blocks_nothing():
    assert run(python("print(1)"), "x" * 10**6, 60).output == "1\n"


def test_a_conversation(tmp_path):
    code = "import sys; print('a', end='', file=sys.stderr, flush=True); print('b|' + input())"
    with closing(Process(python(code), 60, str(tmp_path))) as process:
        process.send("c\n")
        assert (process.read_to("|"), process.read_to("|")) == ("ab", None)
        assert process.finish() == ("c\n", "", 0)


def test_the_words_stay_as_typed_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    os.mkdir("mynet")
    code = "import os, sys; print(sys.argv[1:], os.getenv('MY_TOKEN'))"
    (tmp_path / "mynet" / "__main__.py").write_text(code)
    command = split_command(f'"{sys.executable}" -m mynet mynet --to="a b" #1')
    assert run(command, "", 60).output == "['mynet', '--to=a b', '#1'] None\n"


@pytest.mark.parametrize("word", ["./port", "port"])
def test_a_program_in_the_current_folder(tmp_path, monkeypatch, word):
    monkeypatch.chdir(tmp_path)
    port = tmp_path / ("port.exe" if os.name == "nt" else "port")
    port.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "absent"))
    assert port.samefile(split_command(word)[0])


@pytest.mark.parametrize(
    ("command", "message"),
    [("./absent", "no such program"), (" ", "empty"), ('port "a', "cannot read")],
)
def test_bad_commands(command, message):
    with pytest.raises(InputError, match=message):
        split_command(command)


@pytest.mark.parametrize(
    ("code", "timeout", "said"),
    [
        ("while True: pass", 0.3, "no answer in 0.3 s"),
        ("import time; time.sleep(99)", 0.3, "no answer in 0.3 s"),
        ("import os, time; os.close(1); os.close(2); time.sleep(99)", 0.3, "no answer in 0.3 s"),
        ("while True: print('x' * 10**5)", 60, "printing 10 MB"),
        ("import os\nwhile True: os.write(2, b'x' * 10**5)", 60, "printing 10 MB"),
    ],
)
def test_limits(code, timeout, said):
    with pytest.raises(OverLimit, match=said):
        run(python(code), "", timeout)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on files")
def test_only_files_from_a_scratch_folder_are_limited(tmp_path):
    command = python(f"input(); open({str(tmp_path / 'big')!r}, 'w').truncate(2**25)")
    assert run(command, "go", 60).status == 0
    (tmp_path / "big").unlink()
    with closing(Process(command, 60, str(tmp_path))) as process:
        process.send("go")
        assert "File too large" in process.finish().output


def test_a_failure_beside_it_calls_it_off(monkeypatch):
    started, ended = threading.Event(), []

    def work(code):
        if code is None:
            started.wait()
            raise ZeroDivisionError
        with closing(Process(python(code), 20)) as process:
            started.set()
            try:
                process.read_to("never")
            except BaseException as end:
                ended.append(type(end))
                raise

    monkeypatch.setattr(threads, "cores", lambda: 2)
    with pytest.raises(ZeroDivisionError):
        threads.map_in_threads(work, ["input()", None], tidy=True)
    assert ended == [threads._Stopped]


def test_waiting_for_a_processor_is_not_counted(monkeypatch):
    monkeypatch.setattr(limits.Family, "usage", lambda _: limits.Usage(0.01, 0, is_ready=True))
    assert run(python("import time; time.sleep(1)"), "", 0.1).status == 0


@posix
def test_memory_counts_when_it_is_used_and_not_when_reserved(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 2**26)
    reserve = "import mmap, time; m = mmap.mmap(-1, 2**27, mmap.MAP_PRIVATE)\n"
    assert run(python(reserve + "time.sleep(0.6)"), "", 60).status == 0
    with pytest.raises(OverLimit, match="memory"):
        run(python(reserve + "m[::4096] = bytes(2**15); time.sleep(99)"), "", 60)


@posix
@pytest.mark.parametrize("source", ["from_proc", "from_ps"])
def test_each_way_of_measuring(source):
    if not (sys.platform == "linux" if source == "from_proc" else shutil.which("/bin/ps")):
        pytest.skip("not on this system")
    code = (
        "import time\nx = b'x' * 2**26\nwhile time.process_time() < 1.1: pass\nprint()\nwhile 1: 1"
    )
    with subprocess.Popen([sys.executable, "-uc", code], stdout=-1, start_new_session=True) as p:
        p.stdout.readline()
        members = getattr(limits, source)(p.pid)
        p.kill()
    ((seconds, memory, is_ready),) = members
    assert (1 <= seconds < 30, 2**26 < memory < 2**28, is_ready) == (True, True, True)


@pytest.fixture
def family():
    """A program whose child holds a connection open for as long as it lives; and the listener."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        connect = f"s = socket.create_connection({server.getsockname()})"
        child = python(f"import socket, time; {connect}; print(flush=True); time.sleep(99)")
        yield f"import subprocess; subprocess.Popen({child}, stdout=-1).stdout.readline()\n", server


def assert_ends(connection):
    with connection:
        connection.settimeout(30)
        try:
            assert connection.recv(1) == b""
        except ConnectionResetError:  # as Windows has it
            return


def test_its_children_end_with_it(family):
    code, server = family
    assert run(python(code), "", 60).status == 0
    assert_ends(server.accept()[0])


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_whatever_ends_us_ends_them(family, name):
    if not hasattr(signal, name):
        pytest.skip("not on this system")
    code, server = family
    looping = python(f"input()\n{code}import time; time.sleep(99)")
    ours = f"from neuralobj.programs.process import run; run({looping}, 'go', 99)"
    with subprocess.Popen([sys.executable, "-c", ours], env=environment()) as process:
        connection, _ = server.accept()
        process.send_signal(getattr(signal, name))
        process.terminate()  # in case that signal is ignored, as under nohup
    assert_ends(connection)
