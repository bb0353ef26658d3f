"""Dunwell as a user runs it: real processes, with a home and a database of their own."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg


def eventually(condition, *, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class Installation:
    def __init__(self, home, program=None):
        self.home = home
        self.program = program or Path(sys.executable).with_name("dunwell")
        self.env = os.environ | {"DUNWELL_HOME": str(home), "TZ": "UTC"}

    def attempt(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.home.parent, capture_output=True, text=True
        )

    def run(self, *arguments):
        result = self.attempt(*arguments, "--json")
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    @contextmanager
    def running(self, *arguments):
        """Yields what the command printed once it was up. It must then stop cleanly."""
        command = [self.program, *map(str, arguments), "--json"]
        errors = self.home.parent / f"{uuid.uuid4()}.log"
        with errors.open("w") as log:
            process = subprocess.Popen(
                command, env=self.env, cwd=self.home.parent, stdout=subprocess.PIPE, stderr=log
            )
        with process:
            try:
                yield json.loads(process.stdout.readline() or errors.read_text())
                process.send_signal(signal.SIGTERM)
                assert (process.wait(60), errors.read_text()) == (0, ""), errors.read_text()
            finally:
                process.kill()

    @contextmanager
    def own_database(self):
        """On the suite's PostgreSQL if it has one. SQLite needs nothing."""
        url = self.env.get("DATABASE_URL")
        if not url:
            yield
            return
        name = f"dunwell_{uuid.uuid4().hex}"
        with psycopg.connect(url, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
            self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
            if broker := self.env.get("REDIS_URL"):
                # Away from the tasks that other tests queue, and from other test processes.
                number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
                self.env["REDIS_URL"] = urlsplit(broker)._replace(path=f"/{number}").geturl()
            try:
                yield
            finally:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")
