"""The portal's socket. The supervisor holds it, so that requests wait while the portal restarts."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress

from config.runtime import CannotStart


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """On the first of the ports that is free."""
    for port in ports:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OverflowError:
            reason = "A port is a number up to 65535"
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
    raise CannotStart(f"Port {port} on {host} cannot be used: {reason}. Choose another with --port (PORT= for make).")


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def answers(listener: socket.socket) -> bool:
    with suppress(OSError), socket.create_connection(listener.getsockname()[:2], timeout=1) as client:
        client.sendall(b"HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n")
        return client.recv(4096).startswith(b"HTTP/")
    return False
