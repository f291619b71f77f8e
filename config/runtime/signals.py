"""Ctrl-C, SIGTERM and a closed terminal all become one KeyboardInterrupt, which unwinds whatever was started."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def stop_on_signals() -> None:
    def stop(*_: object) -> None:
        if not isinstance(sys.exception(), KeyboardInterrupt):  # a second one would skip part of the unwinding
            raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup has its way
            signal.signal(number, stop)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C must not cut a start or a shutdown short and leave a server behind. It takes effect after."""
    received: list[int] = []
    previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    for number, handler in previous.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
