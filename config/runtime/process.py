"""A server process that a later command can find again, and the file locks that commands take turns by."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from config.runtime import CannotStart
from config.runtime.signals import uninterrupted


@contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[IO[str]]:
    """The system drops the lock when its holder dies, so none is ever stale."""
    with path.open("a+") as file:
        fcntl.flock(file, mode)
        yield file


def lock_now(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_until(condition: Callable[[], Any], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


@dataclass
class Process:
    name: str
    folder: Path  # for its pid file, and its log if it has one
    stop_signal: signal.Signals = signal.SIGTERM
    patience: float = 10  # seconds from the stop signal to a kill
    logged: bool = False
    child: subprocess.Popen | None = field(default=None, init=False)

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.log"

    @property
    def _pid_file(self) -> Path:
        return self.folder / f"{self.name}.pid"

    def find(self) -> psutil.Process | None:
        """The live process, whichever command started it. Its start time tells it from a stranger with its pid."""
        if self.child:
            self.child.poll()  # PostgreSQL will not restart beside its own zombie
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, started = self._pid_file.read_text().split()
            process = psutil.Process(int(pid))
            if abs(_since_boot(process) - float(started)) < 1 and _alive(process):
                return process
        return None

    def start(self, command: list[str], **options: Any) -> None:
        self._end_group()
        with uninterrupted(), self.log.open("ab") if self.logged else nullcontext() as log:
            # In a session of its own, Ctrl-C reaches only us, and we choose the order of stopping.
            options |= {"stdin": subprocess.DEVNULL, "stdout": log or subprocess.DEVNULL, "stderr": log}
            self.child = subprocess.Popen(command, cwd="/", start_new_session=True, **options)
            self._pid_file.write_text(f"{self.child.pid} {_since_boot(psutil.Process(self.child.pid))}")

    def stop(self) -> None:
        if process := self.find():
            family = [process]
            with suppress(psutil.NoSuchProcess):
                family += process.children(recursive=True)
                process.send_signal(self.stop_signal)
            wait_until(lambda: self.find() is None, self.patience)
            _kill_group(process.pid)
            wait_until(lambda: not any(map(_alive, family)), 5)
        self._end_group()
        self._pid_file.unlink(missing_ok=True)

    def failure(self) -> CannotStart:
        last_lines = self.log.read_text(errors="replace").splitlines()[-8:] if self.logged else []
        return CannotStart("\n  ".join([f"{self.name} did not start.", *last_lines]))

    def _end_group(self) -> None:
        """A process that died may have left children of its own."""
        if self.child:
            _kill_group(self.child.pid)
            self.child.wait()
            self.child = None


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _since_boot(process: psutil.Process) -> float:
    """Unlike the time of day, this does not move when the clock is set."""
    return process.create_time() - psutil.boot_time()
