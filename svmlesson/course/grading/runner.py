"""Start a process for each notebook, send it cells, and stop it when it passes a limit."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

import psutil

from svmlesson.course.errors import CommandError
from svmlesson.course.grading.sandbox import Sandbox

MAX_PROCESSES = 64
WALL_FACTOR = 10  # a cell that waits, and so uses no processor, is stopped at this many times its limit
START_SECONDS = 300  # the first start ever compiles the solver

_ENDINGS = ("passed", "blank", "hint", "undefined", "error", "memory")
_ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",  # each arena counts against the address space
    "MPLBACKEND": "agg",
    "PIP_NO_INDEX": "1",  # so that `%pip install` does not wait for a network
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",  # with the next, so that no mark depends on the code page
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Limits:
    """Seconds of processor time for each cell, and megabytes for each notebook."""

    seconds: float = 30.0
    megabytes: int = 2048


class Reply(NamedTuple):
    """How a cell ended. The message is whatever the notebook's process chose to say."""

    ending: str
    message: str = ""
    seconds: float = 0.0

    @property
    def fatal(self) -> bool:
        """Whether the process is gone, or no longer fit to go on."""
        return self.ending in ("time", "memory", "crash")


class OutOfTime(Exception):
    """The notebook could not be run to its end, so it has no score."""


class Cancelled(Exception):
    """The runner was told to stop."""


@dataclass
class Session:
    """The line to one notebook's process."""

    runner: "Runner"
    requests: IO[bytes]
    replies: IO[bytes]
    root: psutil.Process

    def run(self, role: str, source: str, keep: Sequence[str] = (), seconds: float | None = None) -> Reply:
        """Run one cell. Tests will see the variables named in `keep` as this cell leaves them."""
        request = {"token": secrets.token_hex(), "role": role, "source": source, "keep": keep}
        inbox: SimpleQueue[Reply] = SimpleQueue()
        threading.Thread(target=lambda: inbox.put(self._exchange(request)), daemon=True).start()
        limit = seconds or self.runner.limits.seconds
        started, first = time.monotonic(), None
        used = 0.0
        while not self.runner.cancelled.is_set():
            with suppress(Empty):
                return inbox.get(timeout=0.2)._replace(seconds=used)
            usage = _usage(self.root, self.runner.shared_bytes)
            first = first or usage  # most cells end before this, and never pay for a reading
            used = usage.seconds - first.seconds
            # The system limits each process. This limits their number and their sum.
            if usage.processes > MAX_PROCESSES or usage.bytes > self.runner.limits.megabytes * 2**20:
                return Reply("memory", seconds=used)
            if used > limit:
                return Reply("time", seconds=used)
            if time.monotonic() - started > WALL_FACTOR * max(limit, 1):
                if usage.running and used > limit / 100:
                    raise OutOfTime("the computer was too busy: run the command again")
                return Reply("time", seconds=limit)
        raise Cancelled

    def _exchange(self, request: dict[str, Any]) -> Reply:
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            self.requests.write(json.dumps(request).encode() + b"\n")
            reply = json.loads(self.replies.readline(20_000))
            if reply["token"] == request["token"] and reply["ending"] in _ENDINGS:
                return Reply(reply["ending"], str(reply["message"]))
        return Reply("crash")


class Usage(NamedTuple):
    """What a process and its children have used."""

    processes: int
    bytes: int
    seconds: float
    running: bool


def _usage(root: psutil.Process, shared_bytes: int) -> Usage:
    sizes, seconds, running = [], 0.0, False
    for process in _family(root):
        with suppress(psutil.Error), process.oneshot():
            sizes.append(max(0, process.memory_info().rss - shared_bytes))
            seconds += sum(process.cpu_times()[:4])  # its own, and that of children that have ended
            # Other systems call a process running even while it sleeps.
            running |= sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING
    return Usage(len(sizes), sum(sizes), seconds, running)


class Runner(AbstractContextManager["Runner"]):
    """Gives each notebook a new Python process. This works on every system, and confines nothing."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.cancelled = threading.Event()
        self.shared_bytes = 0

    def __exit__(self, *error: object) -> None:
        pass

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A process with an empty folder of its own. Both are gone afterwards."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with _python(["svmlesson.course.grading.shell"], None, **pipes) as (process, log):
            assert process.stdin and process.stdout
            session = Session(self, process.stdin, process.stdout, psutil.Process(process.pid))
            if session.run("extra", "pass", seconds=START_SECONDS).fatal:
                raise _failed_to_start(log)
            yield session


class ForkingRunner(Runner):
    """Forks each notebook's process from a server that has already run `imports`."""

    def __init__(self, limits: Limits, imports: Sequence[str], sandbox: Sandbox | None) -> None:
        super().__init__(limits)
        self._sandbox = sandbox
        confined = sandbox is not None
        self._options = {"memory_bytes": limits.megabytes * 2**20, "imports": imports, "confined": confined}
        self._cleanup = ExitStack()
        self._server: tuple[socket.socket, psutil.Process] | None = None

    def __exit__(self, *error: object) -> None:
        self._server = None
        self._cleanup.close()

    @contextmanager
    def session(self) -> Iterator[Session]:
        control, root = self._server = self._server or self._start()
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("wb", 0) as requests, ours.makefile("rb") as replies:
            with theirs:
                socket.send_fds(control, [b"f"], [theirs.fileno()])
            try:
                yield Session(self, requests, replies, root)  # type: ignore[arg-type]
            finally:
                ours.shutdown(socket.SHUT_RDWR)
                with suppress(OSError):
                    control.sendall(b"e")
                if not self._ready(control, seconds=30):
                    self.__exit__()

    def _start(self) -> tuple[socket.socket, psutil.Process]:
        control, theirs = socket.socketpair()
        self._cleanup.enter_context(control)
        arguments = ["svmlesson.course.grading.server", json.dumps(self._options)]
        with theirs:
            python = _python(arguments, self._sandbox, stdin=theirs, stdout=subprocess.DEVNULL)
            process, log = self._cleanup.enter_context(python)
        if not self._ready(control, START_SECONDS):
            raise Cancelled if self.cancelled.is_set() else _failed_to_start(log)
        root = psutil.Process(process.pid)
        self.shared_bytes = max(member.memory_info().rss for member in _family(root))
        return control, root

    def _ready(self, control: socket.socket, seconds: int) -> bool:
        control.settimeout(0.2)
        for _ in range(5 * seconds):
            try:
                return control.recv(1) == b"r"
            except OSError as error:
                if self.cancelled.is_set() or not isinstance(error, TimeoutError):
                    break
        return False


def make_runner(limits: Limits, imports: Sequence[str], sandbox: Sandbox | None = None) -> Runner:
    """The quickest runner for many notebooks on this system. Only on Linux is a fork safe."""
    return ForkingRunner(limits, imports, sandbox) if sandbox or sys.platform == "linux" else Runner(limits)


@contextmanager
def _python(
    arguments: list[str], sandbox: Sandbox | None, **streams: Any
) -> Iterator[tuple["subprocess.Popen[bytes]", IO[bytes]]]:
    """Run a module in a scratch folder, and end it with all its children afterwards."""
    command = [*(sandbox.command() if sandbox else []), sys.executable, "-m", *arguments]
    environment = (sandbox.environment() if sandbox else dict(os.environ)) | _ENVIRONMENT
    with (
        tempfile.TemporaryDirectory(prefix="svmlesson-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stderr=log, start_new_session=True, **streams
        ) as process,
    ):
        root = psutil.Process(process.pid)
        try:
            yield process, log
        finally:
            for member in _family(root):
                with suppress(psutil.Error):
                    member.kill()


def _family(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _failed_to_start(log: IO[bytes]) -> CommandError:
    log.seek(0)
    said = log.read().decode(errors="replace")[-2000:]
    return CommandError(f"The Python process that runs the notebooks did not start. It said:\n{said}")
