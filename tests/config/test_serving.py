"""Whole servers, started by their command, then stopped or killed."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import psycopg
import pytest

from config import folders
from config.runtime.process import Process
from config.runtime.servers import PrivateServers
from tests.support.member import CANCER, PATIENTS
from tests.support.server import PATIENCE, Installation, eventually


def status_of(server, path):
    try:
        with urlopen(server.address + path, timeout=PATIENCE) as response:
            return response.status
    except HTTPError as error:
        return error.status


def family_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def survivors(family):
    alive = []
    for process in family:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process.cmdline())
    return alive


def sockets_of(installation):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHASEMARK_DATA_DIR", str(installation.folder))
        return folders.socket_folder()


def connect(server):
    host = str(sockets_of(server.installation) / "postgresql")
    return psycopg.connect(host=host, port=5432, user="phasemark", dbname="phasemark")


def query(server, text, *values):
    with connect(server) as connection:
        return connection.execute(text, values).fetchall()


@contextmanager
def job_held_midway(server):
    """A job that is running and cannot store its result, however fast the machine is."""
    study = server.user.study_with(PATIENTS)
    workers = Process("worker", server.installation.folder / "run").find().children()
    for worker in workers:
        worker.suspend()
    job = study.post("analyses/", kind="roc", parameters={**CANCER, "markers": ["crp"]})["id"]
    with suppress(psycopg.OperationalError), connect(server) as blocker:
        blocker.execute("LOCK audit_event IN EXCLUSIVE MODE")
        for worker in workers:
            worker.resume()
        eventually(lambda: server.user.ok("GET", f"analyses/{job}/")["status"] == "running")
        yield job


def assert_it_ends_once(server, user, job):
    assert user.finished(f"analyses/{job}/")["status"] == "succeeded"
    events = "SELECT action FROM audit_event JOIN jobs_job j USING (chain) WHERE j.id = %s"
    assert query(server, events, job).count(("analysis.succeeded",)) == 1


@pytest.fixture(scope="module")
def demo():
    with Installation() as installation:
        installation.environment.pop("PYTHONUNBUFFERED", None)
        with installation.start("demo") as server:
            yield server


def test_the_demo_has_run_its_analyses_and_says_how_to_sign_in(demo):
    assert (status_of(demo, "/"), status_of(demo, "/healthz")) == (200, 200)
    assert re.search(r"Email: +demo@example.org\n +Password: +\S{10,}", demo.output)
    assert query(demo, "SELECT DISTINCT status FROM jobs_job") == [("succeeded",)]


def test_other_commands_use_the_running_server_and_leave_it_running(demo, tmp_path):
    assert f"already running at {demo.address}" in demo.installation.run("serve", "--port", "0").stdout
    assert demo.installation.run("demo", "--report", tmp_path / "report.pdf").returncode == 0
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert status_of(demo, "/healthz") == 200


@pytest.mark.parametrize("victim", ["worker child", "Redis", "PostgreSQL", "web", "worker"])
def test_a_job_ends_once_whichever_process_is_killed(demo, victim):
    process = Process(victim.split()[0], demo.installation.folder / "run").find()
    with job_held_midway(demo) as job:
        for target in process.children() if victim == "worker child" else [process]:
            target.kill()
        eventually(lambda: victim == "worker child" or not process.is_running())
        eventually(lambda: status_of(demo, "/healthz") == 200)
    query(demo, "UPDATE jobs_job SET lease_until = now() WHERE id = %s RETURNING id", job)  # spares us its 30 s
    assert_it_ends_once(demo, demo.user, job)


def test_the_records_are_intact_after_the_kills(demo):
    verified = demo.installation.run("verify")
    assert verified.returncode == 0, verified.stdout


def test_a_start_takes_over_from_a_killed_one_and_ctrl_c_hands_its_job_to_the_next(installation, monkeypatch):
    monkeypatch.chdir(installation.folder.parent)
    installation.environment["PHASEMARK_DATA_DIR"] = installation.folder.name  # a relative path must do too
    with installation.start("serve") as killed:
        family = family_of(killed.process)
        killed.process.kill()
    with installation.start("serve") as stopped, job_held_midway(stopped) as job:
        family += family_of(stopped.process)
        stopped.process.send_signal(signal.SIGINT)
        stopped.process.send_signal(signal.SIGTERM)
        assert stopped.process.wait(PATIENCE) == 0
        assert "Traceback" not in stopped.output
    assert not survivors(family)
    assert not sockets_of(installation).exists()
    with installation.start("serve") as server:
        stopped.user.address = server.address
        assert_it_ends_once(server, stopped.user, job)


def test_ctrl_c_while_the_database_is_made_leaves_nothing_behind(installation):
    command = [*installation.command, "serve", "--port", "0"]
    with subprocess.Popen(command, env=installation.environment, stderr=subprocess.PIPE, process_group=0) as process:
        eventually(lambda: any((installation.folder / "postgresql").glob("*")))
        family = family_of(process)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert not survivors(family)
    assert not list(installation.folder.rglob("*.pid"))


def test_web_and_worker_run_apart_on_servers_named_in_the_settings(installation, monkeypatch):
    with Installation() as elsewhere:
        monkeypatch.setenv("PHASEMARK_DATA_DIR", str(elsewhere.folder))
        sockets = folders.socket_folder()
        installation.environment["DATABASE_URL"] = f"postgres://phasemark@/phasemark?host={sockets}/postgresql"
        installation.environment["REDIS_URL"] = f"redis+socket://{sockets}/redis/socket"
        with PrivateServers(broker=True).running() as servers, installation.start("serve", "--only", "web") as web:
            assert status_of(web, "/healthz") == 503
            with installation.start("serve", "--only", "worker"):
                assert status_of(web, "/healthz") == 200
                web.user.study_with(PATIENTS)
                for server in (servers.postgresql, servers.redis):
                    server.process.stop()
                    assert status_of(web, "/healthz") == 503
                    servers.start_missing()
                    eventually(lambda: status_of(web, "/healthz") == 200)
    assert not (installation.folder / "postgresql").exists()
