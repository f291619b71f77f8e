"""The `phasemark` command in a data folder of its own, and a client of the server that it starts."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.api import Client

PATIENCE = 120  # seconds; a guard against hanging, not a measure of speed


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return outcome


class Installation:
    def __init__(self):
        # Not under pytest's own temporary folder, which the account that runs PostgreSQL for root cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="phasemark-site-"))
        self.command = [str(Path(sys.executable).with_name("phasemark"))]
        self.environment = {**os.environ, "PHASEMARK_DATA_DIR": str(self.folder), "PHASEMARK_SECRET_KEY": ""}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.folder)

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *arguments],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    @contextmanager
    def start(self, *arguments):
        with tempfile.NamedTemporaryFile() as log:
            command = [*self.command, *arguments, "--port", "0"]
            process = subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            server = Server(self, process, Path(log.name))
            try:
                eventually(lambda: "Ctrl-C stops it" in server.output or process.poll() is not None)
                assert process.poll() is None, server.output
                yield server
            finally:
                process.send_signal(signal.SIGTERM)
                process.wait(PATIENCE)


class Server:
    def __init__(self, installation, process, log):
        self.installation, self.process, self.log = installation, process, log

    @property
    def output(self):
        return self.log.read_text()

    @cached_property
    def address(self):
        return re.search(r"running at (http://\S+)/", self.output)[1]

    def new_user(self, email):
        printed = self.installation.run("create-user", email, "--token")
        assert printed.returncode == 0, printed.stderr
        first, token = printed.stdout.splitlines()
        return RemoteUser(self.address, email, password=first.split()[-1], token=token)

    @cached_property
    def user(self):
        return self.new_user("researcher@example.org")


class RemoteUser(Client):
    def __init__(self, address, email, *, password, token):
        self.address, self.email, self.password, self.token = address, email, password, token

    def send(self, method, path, body=None, query=None, file=None, **fields):
        """`path` is under /api/v1/, unless it starts with a slash."""
        content, content_type = None if body is None else json.dumps(body), "application/json"
        if file:
            content = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(*file), **fields})
            content_type = MULTIPART_CONTENT
        target = (path if path.startswith("/") else f"/api/v1/{path}") + (f"?{urlencode(query)}" if query else "")
        with closing(http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=PATIENCE)) as connection:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
            connection.request(method, target, content, headers)
            response = connection.getresponse()
            answer = response.read()
        return response.status, json.loads(answer) if "json" in response.getheader("Content-Type", "") else answer

    def finished(self, path):
        return eventually(lambda: (job := self.ok("GET", path))["status"] not in ("queued", "running") and job)
