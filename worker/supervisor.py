"""Keeps a set of processes running, and takes them all down with it."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

log = logging.getLogger(__name__)

LIFELINE = "WELLREAD_LIFELINE_FD"
_STOP_GRACE_S = 5
_LONGEST_PAUSE_S = 30


@dataclass
class Service:
    name: str
    arguments: list[str]  # of the wellread command
    shared_descriptors: tuple[int, ...] = ()
    process: subprocess.Popen[bytes] | None = None
    start_at: float = 0.0
    pause_s: float = 0.5


class Supervisor:
    def __init__(self, services: list[Service]) -> None:
        self.services = services
        # Nothing is ever written to this pipe. Its far end closes when this process dies, however it dies.
        self._lifeline, self._held = os.pipe()

    def tend(self) -> None:
        """Start whatever is not running, pausing longer each time for one that keeps failing."""
        now = time.monotonic()
        for service in self.services:
            if service.process and service.process.poll() is not None:
                log.warning(
                    "The %s ended with status %s, and will start again", service.name, service.process.poll()
                )
                _signal_group(service.process, signal.SIGKILL)
                ran_well = now - service.start_at > _LONGEST_PAUSE_S
                service.pause_s = 0.5 if ran_well else min(2 * service.pause_s, _LONGEST_PAUSE_S)
                service.process, service.start_at = None, now + service.pause_s
            if service.process is None and now >= service.start_at:
                service.process, service.start_at = self._start(service), now

    def stop(self) -> None:
        running = [service.process for service in self.services if service.process]
        for process in running:
            process.terminate()
        deadline = time.monotonic() + _STOP_GRACE_S
        for process in running:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            _signal_group(process, signal.SIGKILL)
            process.wait()

    def _start(self, service: Service) -> subprocess.Popen[bytes]:
        # -P keeps the working directory off the path, where a stray worker.py would shadow this package.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "worker", *service.arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env={**os.environ, LIFELINE: str(self._lifeline)},
            pass_fds=(self._lifeline, *service.shared_descriptors),
            process_group=0,
        )


def follow_supervisor() -> None:
    """In a supervised process: die with the supervisor, so that none is left holding the port."""
    if descriptor := os.environ.pop(LIFELINE, None):

        def wait() -> None:
            os.read(int(descriptor), 1)
            os.killpg(0, signal.SIGKILL)

        threading.Thread(target=wait, daemon=True).start()


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
