"""A real worker whose jobs do as a test says. Each that finishes leaves one well as its result."""

import os
import signal
import time
from pathlib import Path

from ml.errors import InputError


def trial(attempt):
    job = attempt.job
    attempt.progress(0.5, "Halfway")
    time.sleep(job.arguments.get("seconds", 0))
    while (gate := job.arguments.get("gate")) and not Path(gate).exists():
        attempt.progress(0.5, "Halfway")
        time.sleep(0.02)
    if job.arguments.get("crash"):
        os.kill(os.getpid(), signal.SIGKILL)
    if job.attempt == 1 and (message := job.arguments.get("refuse_once")):
        raise InputError(message)
    with attempt.finishing():
        job.project.wells.create(name=f"job {job.pk} attempt {job.attempt}")
        if job.arguments.get("bug"):
            raise KeyError("a secret detail")


BODIES = {"trial": trial}

if __name__ == "__main__":
    from worker.startup import start_django

    start_django()
    from worker.consumer import consume

    consume("analysis", BODIES)
