"""`serve` and `demo`."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import sleep

from config import folders
from config.commands import database
from config.runtime import CannotStart
from config.runtime.process import lock_now


@dataclass(frozen=True)
class Site:
    address: str
    ours: bool  # false where another command is serving this data folder
    tend: Callable[[], None]

    def serve_until_stopped(self) -> None:
        with suppress(KeyboardInterrupt):
            print("Ctrl-C stops it.", flush=True)
            while True:
                self.tend()


@contextmanager
def site(*, host: str, port: int | None, workers: int | None, only: str | None = None) -> Iterator[Site]:
    """Portal and workers, started here unless they are running. With no port there is no portal."""
    with ExitStack() as stack:
        servers = stack.enter_context(database(broker=True))
        from config.runtime.supervisor import Supervisor, children, listen

        # Containers share the data folder but not their processes, and are restarted by whatever runs them.
        run = Path(stack.enter_context(tempfile.TemporaryDirectory())) if only else servers.run
        claim = stack.enter_context((run / "serve.lock").open("a+"))
        if not lock_now(claim):
            yield Site((run / "serve.lock").read_text(), ours=False, tend=partial(sleep, 0.2))
            return
        for left_by_a_killed_supervisor in children(run):
            left_by_a_killed_supervisor.stop()
        listener = None if port is None or only == "worker" else stack.enter_context(listen(host, port))
        shown_host = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
        address = f"http://{shown_host}:{listener.getsockname()[1]}/" if listener else ""
        claim.truncate(0)
        print(address, end="", file=claim, flush=True)
        # At least two, so that one long job does not hold up everyone's quick ones.
        workers = 0 if only == "web" else workers or min(max(os.cpu_count() or 1, 2), 8)
        supervisor = stack.enter_context(Supervisor(servers, run, listener=listener, workers=workers).running())
        yield Site(address, ours=True, tend=supervisor.tend)


def serve(options: Namespace) -> None:
    with site(host=options.host, port=options.port, workers=options.workers, only=options.only) as running:
        if not running.ours:
            print(f"Phasemark is already running on this data folder. {running.address}")
            return
        from accounts.models import User

        print(f"Phasemark is running at {running.address}" if running.address else "The workers are running.")
        print(f"Its data folder is {folders.data_folder()}")
        if not User.objects.exists():
            print("Make the first account with: phasemark create-user YOUR@EMAIL")
        running.serve_until_stopped()


def demo(options: Namespace) -> None:
    report: Path | None = options.report
    if report and report.suffix.lower() not in (".pdf", ".html"):
        raise CannotStart("Name a report file that ends in .pdf or .html.")
    if report and (report.is_dir() or not os.access(report.parent, os.W_OK)):
        raise CannotStart(f"{report} cannot be written. Check that its folder exists.")
    with site(host="127.0.0.1", port=None if report else options.port, workers=options.workers) as running:
        from accounts import services as accounts
        from reports import example
        from reports.content import build_report
        from reports.formats import FORMATS

        user, study = example.load_example(wait=running.tend)
        if report:
            report.write_bytes(FORMATS[report.suffix.lower()[1:]].render(build_report(study, reader=user)))
            print(f"Wrote {report}")
            return
        password = accounts.reset_password(user)
        print(f"\nPhasemark is running at {running.address}\n\n  Email:     {user.email}\n  Password:  {password}\n")
        print(f"The password is new at each start. The data stays in {folders.data_folder()}", flush=True)
        if running.ours:
            running.serve_until_stopped()
