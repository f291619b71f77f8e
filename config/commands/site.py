"""A running portal and workers: started here, or borrowed from the command that serves this data folder."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from config.commands import database
from config.runtime import CannotStart
from config.runtime.listener import address_of, listen
from config.runtime.process import lock_now


@dataclass(frozen=True)
class Site:
    address: str
    ours: bool
    tend: Callable[[], None]

    def serve_until_stopped(self) -> NoReturn:
        print("Ctrl-C stops it.")
        while True:
            self.tend()


@contextmanager
def site(*, host: str, ports: Sequence[int], workers: int | None, only: str | None = None) -> Iterator[Site]:
    """With no ports there is no portal."""
    with ExitStack() as stack:
        servers = stack.enter_context(database(broker=True))
        from config.runtime.supervisor import Supervisor, children

        # Containers share the data folder but not their processes, and are restarted by whatever runs them.
        run = Path(stack.enter_context(tempfile.TemporaryDirectory())) if only else servers.run
        claim = stack.enter_context((run / "serve.lock").open("a+"))

        def wait_as_a_guest() -> None:
            time.sleep(0.2)
            if lock_now(claim):
                raise CannotStart("The server on this data folder was stopped meanwhile. Run this again.")

        # The holder names its address only while it serves. One that starts, stops or writes a report is waited for.
        while not lock_now(claim):
            if address := (run / "serve.lock").read_text():
                yield Site(address, ours=False, tend=wait_as_a_guest)
                return
            time.sleep(0.2)
        claim.truncate(0)
        for left_by_a_killed_supervisor in children(run):
            left_by_a_killed_supervisor.stop()
        listener = stack.enter_context(listen(host, ports)) if ports and only != "worker" else None
        address = address_of(listener) if listener else ""
        # The portal answers only to the names that it knows, and the one that we print must be among them.
        os.environ["PHASEMARK_URL"] = os.environ.get("PHASEMARK_URL") or address
        # At least two, so that one long job does not hold up everyone's quick ones.
        workers = 0 if only == "web" else workers or min(max(os.cpu_count() or 1, 2), 8)
        supervisor = stack.enter_context(Supervisor(servers, run, listener=listener, workers=workers).running())
        print(address, end="", file=claim, flush=True)
        stack.callback(claim.truncate, 0)
        yield Site(address, ours=True, tend=supervisor.tend)
