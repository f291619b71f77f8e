"""Running the portal and the workers, restarting what dies, and sweeping the jobs."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connection

from config.health import readiness
from config.runtime import CannotStart
from config.runtime.process import Process, uninterrupted, wait_until
from config.runtime.servers import PrivateServers
from jobs.sweeper import sweep
from studies.services.uploads import discard_abandoned_uploads

logger = logging.getLogger(__name__)
# Jobs run side by side, one to a core; threads within a job would only compete, and can hang after a fork.
CHILD_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
CHILD_ENVIRONMENT |= {"CELERY_SKIP_CHECKS": "1", "C_FORCE_ROOT": "1"}
SWEEP_EVERY = 2  # seconds


def listen(host: str, port: int) -> socket.socket:
    """Taken before anything else starts, so that a busy port is found at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CannotStart(f"Port {port} on {host} cannot be used: {error}. Choose another with --port.") from error


def children(run: Path) -> tuple[Process, Process]:
    """Both stop at once on SIGQUIT. A job cut short is run again, so there is nothing to wait for."""
    return Process("web", run, stop_signal=signal.SIGQUIT), Process("worker", run, stop_signal=signal.SIGQUIT)


class Supervisor:
    def __init__(self, servers: PrivateServers, run: Path, *, listener: socket.socket | None, workers: int) -> None:
        self.servers, self.listener, self.workers = servers, listener, workers
        self.web, self.worker = children(run)
        self.swept = 0.0

    @contextmanager
    def running(self) -> Iterator["Supervisor"]:
        try:
            self._start_missing()
            self._wait_until_ready()
            yield self
        finally:
            with uninterrupted():
                self.web.stop()
                self.worker.stop()

    def tend(self) -> None:
        """One short round of looking after things; call it in a loop."""
        time.sleep(0.2)
        if time.monotonic() - self.swept < SWEEP_EVERY:
            return
        self.swept = time.monotonic()
        try:
            self.servers.start_missing()
            self._start_missing()
            sweep()
            discard_abandoned_uploads()
        except (DatabaseError, CannotStart) as error:
            logger.warning("Jobs cannot be swept just now: %s", error)
            connection.close()

    def _start_missing(self) -> None:
        environment = os.environ | CHILD_ENVIRONMENT
        if self.listener and not self.web.find():
            descriptor = self.listener.fileno()
            command = ["gunicorn", "config.wsgi", f"--bind=fd://{descriptor}", "--workers=2", "--threads=4"]
            command += ["--timeout=300", "--no-control-socket", "--log-level=warning"]
            self.web.start([sys.executable, "-m", *command], env=environment, pass_fds=[descriptor])
        if self.workers and not self.worker.find():
            command = ["celery", "--quiet", "--app=config.celery", "worker", f"--concurrency={self.workers}"]
            command += [f"--hostname=phasemark-{os.getpid()}@%h", "--without-gossip", "--without-mingle"]
            self.worker.start([sys.executable, "-m", *command, "--without-heartbeat"], env=environment)

    def _wait_until_ready(self) -> None:
        started = [process for process in (self.web, self.worker) if process.child]

        def ready() -> bool:
            for process in started:
                if not process.find():
                    raise process.failure()
            state = readiness()
            if not state["broker"]:
                raise CannotStart("Redis cannot be reached. Check REDIS_URL.")
            return state["worker"] or not self.workers

        if not wait_until(ready, 120):
            raise self.worker.failure()
