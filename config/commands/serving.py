"""`serve` and `demo`."""

import os
import shutil
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from config import folders
from config.commands.site import Site, site
from config.runtime import CannotStart
from config.runtime.process import lock_now

if TYPE_CHECKING:
    from accounts.models import User
    from studies.models import Study

LOOPBACK = "127.0.0.1"


def serve(options: Namespace) -> None:
    public = os.environ.get("PHASEMARK_URL")
    starting = site(host=options.host, ports=[options.port], workers=options.workers, only=options.only)
    with suppress(KeyboardInterrupt), starting as running:
        if not running.ours:
            print(f"Phasemark is already running at {running.address} on this data folder.")
            return
        from accounts.models import User

        print(f"Phasemark is running at {running.address}" if running.address else "The workers are running.")
        if running.address and public:
            print(f"Its public address is {public}")
        elif running.address and options.host in ("0.0.0.0", "::"):
            print("Other machines are refused until PHASEMARK_URL names the address that they use.")
        print(f"Its data folder is {folders.data_folder()}")
        if running.address and not User.objects.exists():
            command = "phasemark" if shutil.which("phasemark") else sys.argv[0]
            print(f"Make the first account with: {command} create-user YOUR@EMAIL")
        running.serve_until_stopped()


def demo(options: Namespace) -> None:
    if options.report:
        _write_report(options.report, options.workers)
        return
    ports = [8000, 0] if options.port is None else [options.port]
    with suppress(KeyboardInterrupt), site(host=LOOPBACK, ports=ports, workers=options.workers) as running:
        from accounts.services import reset_password

        user, _ = _load_example(running)
        password = reset_password(user)
        print(f"\nPhasemark is running at {running.address}\n\n  Email:     {user.email}\n  Password:  {password}\n")
        print(f"The password is new at each start. The data stays in {folders.data_folder()}")
        if running.ours:
            running.serve_until_stopped()


def _write_report(file: Path, workers: int | None) -> None:
    if file.suffix.lower() not in (".pdf", ".html"):
        raise CannotStart("Name a report file that ends in .pdf or .html.")
    if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        raise CannotStart(f"{file} cannot be written. Check that its folder exists, and that you may write there.")
    with site(host=LOOPBACK, ports=[], workers=workers) as running:
        from jobs.models import UNFINISHED, Job
        from reports.content import build_report
        from reports.formats import FORMATS

        user, study = _load_example(running)
        while Job.objects.filter(chain=study.chain, status__in=UNFINISHED).exists():  # of an interrupted start
            running.tend()
        file.write_bytes(FORMATS[file.suffix.lower()[1:]].render(build_report(study, reader=user)))
    print(f"Wrote {file}")


def _load_example(running: Site) -> tuple["User", "Study"]:
    from reports.example import load_example

    with (folders.data_folder() / "run" / "example.lock").open("a") as turn:
        while not lock_now(turn):  # or two commands at once would each load it
            running.tend()
        return load_example(wait=running.tend)
