import signal

import pytest

from config.runtime.signals import STOP_SIGNALS, stop_on_signals, uninterrupted


@pytest.fixture(autouse=True)
def handlers():
    previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    stop_on_signals()
    yield
    for number, handler in previous.items():
        signal.signal(number, handler)


def test_a_second_signal_does_not_cut_the_unwinding_short():
    steps = []

    def serve():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGINT)
            steps.append("stopped")

    with pytest.raises(KeyboardInterrupt):
        serve()
    assert steps == ["stopped"]


def test_a_signal_waits_for_the_end_of_an_uninterrupted_step():
    steps = []

    def start():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            steps.append("started")

    with pytest.raises(KeyboardInterrupt):
        start()
    assert steps == ["started"]
