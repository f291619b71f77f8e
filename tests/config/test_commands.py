"""The commands with no server running, and what they say when they cannot start."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rattler

from config import folders
from config.runtime import CannotStart, binaries
from config.runtime.listener import listen
from config.runtime.servers import PrivateServers


def test_commands_at_once_share_a_new_deep_data_folder_and_leave_nothing_running(installation):
    data = installation.folder / "two words" / ("deep/" * 30)
    installation.folder.chmod(0o755)
    installation.environment["PHASEMARK_DATA_DIR"] = str(data)
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda name: installation.run("create-user", f"{name}@example.org", "--token"), "ab")
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    assert len(first.stdout.splitlines()[-1].split()) == 1
    assert not list(data.rglob("*.pid"))

    installation.command = [sys.executable, Path(__file__).parents[2] / "manage.py"]
    assert "The new password of a@example.org is" in installation.run("reset-password", "A@example.org").stdout
    with next((data / "audit-heads").iterdir()).open("a") as heads:
        heads.write(f"99 {'0' * 64}\n")  # an event that the database has lost
    verified = installation.run("verify")
    assert verified.returncode == 1
    assert "Accounts:" in verified.stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:secret@localhost/phasemark"),
        ("DATABASE_URL", "postgres://me:secret/1@localhost/phasemark"),
        ("DATABASE_URL", "postgres://me:secret@/phasemark?host={folder}"),
        ("REDIS_URL", "localhost:6379"),
        ("PHASEMARK_URL", "phasemark.example.org"),
        ("PHASEMARK_DATA_DIR", "/dev/null/data"),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(installation, name, value):
    installation.environment[name] = value.format(folder=installation.folder)
    refused = installation.run("serve", "--port", "0")
    assert refused.returncode == 1
    assert name in refused.stderr
    assert "Traceback" not in refused.stderr
    assert "secret" not in refused.stderr


@pytest.mark.parametrize("file", ["report.txt", "missing/report.pdf"])
def test_a_report_that_cannot_be_written_is_refused_before_anything_starts(installation, file):
    assert installation.run("demo", "--report", installation.folder / file).returncode == 1
    assert not list(installation.folder.iterdir())


def test_a_busy_port_is_passed_over_or_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with listen("127.0.0.1", [port, 0]) as listener:
            assert listener.getsockname()[1] != port
        with pytest.raises(CannotStart, match=f"Port {port} .* --port"):
            listen("127.0.0.1", [port])


def test_a_failed_download_names_the_two_settings(monkeypatch, tmp_path):
    async def no_network(*_, **__):
        raise RuntimeError("no route")

    monkeypatch.setattr(rattler, "solve", no_network)
    monkeypatch.setattr(binaries, "cache_folder", lambda: tmp_path)
    with pytest.raises(CannotStart, match="DATABASE_URL and REDIS_URL"):
        binaries.server_binaries()
    assert not list(tmp_path.rglob("installed"))


def test_root_is_told_which_parent_shuts_postgresql_out(monkeypatch, installation):
    monkeypatch.setattr(folders, "AS_ROOT", True)
    monkeypatch.setenv("PHASEMARK_DATA_DIR", str(installation.folder / "data"))
    with pytest.raises(CannotStart, match="cannot enter"), PrivateServers(broker=False).running():
        pass
