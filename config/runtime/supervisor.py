"""Running the portal and the workers, restarting what dies, and sweeping the jobs."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connection

from config import folders
from config.health import broker_answers, worker_answers
from config.runtime import CannotStart
from config.runtime.listener import answers
from config.runtime.process import Process, wait_until
from config.runtime.servers import PrivateServers
from config.runtime.signals import uninterrupted
from jobs.sweeper import requeue_unfinished, sweep
from studies.services.uploads import discard_abandoned_uploads

logger = logging.getLogger(__name__)
# Jobs run side by side, one to a core; threads within a job would only compete, and can hang after a fork.
CHILD_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
CHILD_ENVIRONMENT |= {"CELERY_SKIP_CHECKS": "1", "C_FORCE_ROOT": "1"}
SWEEP_EVERY = 2  # seconds


def children(run: Path) -> tuple[Process, Process]:
    """The portal may finish its requests. A job cut short is run again, so a worker has nothing to wait for."""
    return Process("web", run, patience=3), Process("worker", run, stop_signal=signal.SIGKILL)


class Supervisor:
    def __init__(self, servers: PrivateServers, run: Path, *, listener: socket.socket | None, workers: int) -> None:
        self.servers, self.run, self.listener, self.workers = servers, run, listener, workers
        self.web, self.worker = children(run)
        self.name = f"phasemark-{os.getpid()}@{socket.gethostname()}"
        self.swept, self.troubled = 0.0, False

    @contextmanager
    def running(self) -> Iterator["Supervisor"]:
        if not broker_answers():
            raise CannotStart("Redis cannot be reached. Check REDIS_URL.")
        try:
            self._start_missing()
            self._wait_until_ready()
            yield self
        finally:
            with uninterrupted():
                self.web.stop()
                self.worker.stop()
                if self.run == self.servers.run:  # otherwise we are one part, and other workers may be running
                    _hand_jobs_back()

    def tend(self) -> None:
        """One short round of looking after things; call it in a loop."""
        time.sleep(0.2)
        if time.monotonic() - self.swept < SWEEP_EVERY:
            return
        self.swept = time.monotonic()
        for process in (*(server.process for server in self.servers.needed), self.web, self.worker):
            if process.child and not process.find() and not self.troubled:
                logger.warning("The %s process has died, and is started again", process.name)
        try:
            self.servers.start_missing()
            self._start_missing()
            sweep()
            discard_abandoned_uploads()
            self.troubled = False
        except (DatabaseError, CannotStart) as error:
            if not self.troubled:
                logger.warning("Jobs are on hold until this passes: %s", error)
            self.troubled = True
            connection.close()

    def _start_missing(self) -> None:
        # In full, because the children do not share our working folder.
        environment = os.environ | CHILD_ENVIRONMENT | {"PHASEMARK_DATA_DIR": str(folders.data_folder())}
        if self.listener and not self.web.find():
            descriptor = self.listener.fileno()
            command = ["gunicorn", "config.wsgi", f"--bind=fd://{descriptor}", "--workers=2", "--threads=4"]
            command += ["--timeout=300", "--no-control-socket", "--log-level=warning"]
            self.web.start([sys.executable, "-m", *command], env=environment, pass_fds=[descriptor])
        if self.workers and not self.worker.find():
            command = ["celery", "--quiet", "--app=config.celery", "worker", f"--concurrency={self.workers}"]
            command += [f"--hostname={self.name}", "--without-gossip", "--without-mingle"]
            self.worker.start([sys.executable, "-m", *command, "--without-heartbeat"], env=environment)

    def _wait_until_ready(self) -> None:
        started = [process for process in (self.web, self.worker) if process.child]

        def ready() -> bool:
            for process in started:
                if not process.find():
                    raise process.failure()
            return (not self.listener or answers(self.listener)) and (not self.workers or worker_answers(self.name))

        if not wait_until(ready, 300):
            raise CannotStart("The portal or the workers did not answer within five minutes.")


def _hand_jobs_back() -> None:
    """The next start then takes them up at once, and an orderly stop never makes a job fail."""
    with suppress(DatabaseError):
        connection.close()  # the interrupt may have come in the middle of a query
        connection.cursor().execute("SET statement_timeout = '5s'")  # failing that, their leases end by themselves
        requeue_unfinished()
