"""The private PostgreSQL and Redis. The first command to need one starts it, and the last to leave stops it."""

import fcntl
import os
import pwd
import shutil
import signal
import socket
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from config import folders
from config.runtime import CannotStart
from config.runtime.binaries import server_binaries
from config.runtime.data_folder import prepare_data_folder, prepare_socket_folder
from config.runtime.process import Process, lock_now, locked, wait_until
from config.runtime.signals import uninterrupted


class PostgreSQL:
    def __init__(self, run: Path) -> None:
        # SIGINT, because SIGTERM waits for every client to leave.
        self.process = Process("PostgreSQL", run, stop_signal=signal.SIGINT, patience=60, logged=True)
        self.cluster = folders.data_folder() / "postgresql" / "17"
        self.sockets = folders.socket_folder() / "postgresql"

    def start(self) -> None:
        account, binaries = self._account(), server_binaries()
        if not self.cluster.exists():
            with uninterrupted():  # or a child of initdb would outlive us
                self._initialise(binaries, account)
        settings = {"listen_addresses": "", "port": 5432, "unix_socket_directories": self.sockets, "jit": "off"}
        # Statements and their details would put patients' values into the log.
        settings |= {"log_min_error_statement": "panic", "log_error_verbosity": "terse", "log_checkpoints": "off"}
        settings |= {"client_connection_check_interval": "500ms"}  # a killed worker's query lets go of its locks
        command = [str(binaries / "postgres"), "-D", str(self.cluster), *(f"--{k}={v}" for k, v in settings.items())]
        # After a kill, backends of the old server linger for a moment, and the new one refuses to start beside them.
        for _ in range(10):
            self.process.start(command, **account)
            wait_until(lambda: self._answers() or not self.process.find(), 600)
            if self._answers():
                return
            time.sleep(0.5)
        raise self.process.failure()

    def _answers(self) -> bool:
        try:
            psycopg.connect(host=str(self.sockets), port=5432, user="phasemark", dbname="phasemark").close()
        except psycopg.OperationalError:
            return False
        return True

    def _initialise(self, binaries: Path, account: dict[str, Any]) -> None:
        """Under another name until it is whole, so that an interrupted first start leaves no half of a database."""
        draft = self.cluster.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        steps = (
            (["initdb", "-D", str(draft), "--username=phasemark", "--auth=trust", "--data-checksums", *locale], ""),
            (["postgres", "--single", "-D", str(draft), "postgres"], "CREATE DATABASE phasemark"),
        )
        options: dict[str, Any] = account | {"capture_output": True, "cwd": "/", "start_new_session": True}
        for (program, *arguments), text in steps:
            done = subprocess.run([str(binaries / program), *arguments], input=text, text=True, **options)
            if done.returncode:
                raise CannotStart(f"The database could not be created.\n{done.stderr}")
        draft.rename(self.cluster)

    def _account(self) -> dict[str, Any]:
        """Makes the server's folders, and returns the options under which to start its programs."""
        prepare_socket_folder("postgresql")
        self.cluster.parent.mkdir(mode=0o700, exist_ok=True)
        if not folders.AS_ROOT:
            return {}
        data, nobody = folders.data_folder(), pwd.getpwnam("nobody")
        for parent in reversed(data.parents):
            if not parent.stat().st_mode & stat.S_IXOTH:
                raise CannotStart(
                    f"PostgreSQL will not run as root, and the account that runs it instead cannot enter {parent}. "
                    "Set PHASEMARK_DATA_DIR to a folder outside it, or run Phasemark as an ordinary user."
                )
        data.chmod(data.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
        for folder in (self.cluster.parent, self.sockets):
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Redis:
    """It keeps nothing on disk: PostgreSQL holds the jobs, and the sweeper publishes them again."""

    def __init__(self, run: Path) -> None:
        self.process = Process("Redis", run, logged=True)

    def start(self) -> None:
        folder = prepare_socket_folder("redis")
        path = str(folder / "socket")
        options = ["--port", "0", "--unixsocket", path, "--save", "", "--dir", str(folder), "--loglevel", "warning"]
        self.process.start([str(server_binaries() / "redis-server"), *options, "--locale-collate", "C"])

        def answers() -> bool:
            with socket.socket(socket.AF_UNIX) as client:
                return client.connect_ex(path) == 0

        wait_until(lambda: answers() or not self.process.find(), 30)
        if not answers():
            raise self.process.failure()


class PrivateServers:
    """Those that this command needs and that the settings do not point elsewhere for."""

    def __init__(self, *, broker: bool) -> None:
        self.run = prepare_data_folder()
        self.postgresql, self.redis = PostgreSQL(self.run), Redis(self.run)
        self.needed: list[PostgreSQL | Redis] = [] if os.environ.get("DATABASE_URL") else [self.postgresql]
        if broker and not os.environ.get("REDIS_URL"):
            self.needed.append(self.redis)

    def start_missing(self) -> None:
        with locked(self.run / "start.lock"):
            for server in self.needed:
                if not server.process.find():
                    server.start()

    @contextmanager
    def running(self) -> Iterator["PrivateServers"]:
        if not self.needed:
            yield self
            return
        with ExitStack() as stack:
            with locked(self.run / "start.lock"):
                users = stack.enter_context(locked(self.run / "users.lock", fcntl.LOCK_SH))
            try:
                self.start_missing()
                yield self
            finally:
                with uninterrupted(), locked(self.run / "start.lock"):
                    if lock_now(users):
                        self.redis.process.stop()
                        self.postgresql.process.stop()
                        shutil.rmtree(folders.socket_folder(), ignore_errors=True)
                    stack.close()
