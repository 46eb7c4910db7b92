"""Real servers for tests, each on loopback and in a scratch folder of its own."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def eventually(condition, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(*names, folders=()):
    """The path of a program. Without it the test is skipped, but in CI it fails."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


@contextmanager
def running(command, stop=15, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)
            try:
                process.wait(20)
            finally:
                process.kill()


@contextmanager
def redis_server():
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        eventually(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgres_server():
    tools = Path(
        program("initdb", folders=sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    ).parent
    port = str(free_port())
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        subprocess.run(
            [tools / "initdb", "-NU", "wellread", "-Atrust", "-EUTF8", "data"], check=True, **options
        )
        with running(
            [tools / "postgres", "-FD", "data", "-h127.0.0.1", "-p", port, "-k", folder], 2, **options
        ):
            eventually(
                lambda: subprocess.call([tools / "pg_isready", "-qh127.0.0.1", "-Uwellread", "-p", port]) == 0
            )
            yield f"postgres://wellread@127.0.0.1:{port}/postgres"


class Site:
    """`wellread up` on a data folder."""

    def __init__(self, folder, **environment):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "up.log"
        blank = {"DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": str(ROOT)}
        self.environment = {**os.environ, **blank, "WELLREAD_DATA_DIR": str(folder / "data"), **environment}

    def command(self, *arguments):
        command = [sys.executable, "-m", "worker", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120)

    @contextmanager
    def up(self):
        command = [sys.executable, "-m", "worker", "up", "--port", str(self.port)]
        with (
            self.log.open("w") as log,
            running(command, env=self.environment, stdout=log, stderr=log) as self.process,
        ):
            eventually(lambda: "Wellread is at" in self.log.read_text() or self.process.poll() is not None)
            assert self.process.poll() is None, self.log.read_text()
            yield self

    @property
    def setup_link(self):
        return eventually(lambda: re.search(r"http\S+/setup/\S+", self.log.read_text()))[0]
