"""A Celery worker for one queue."""

import os
import warnings
from collections.abc import Mapping
from functools import partial

from celery.exceptions import SecurityWarning
from django.db import close_old_connections

from webapp.celery import RUN_JOB, app
from worker.runner import Body, run_job


def consume(queue: str, bodies: Mapping[str, Body]) -> None:
    """Run jobs one at a time in this very process, and scale by starting more.

    With no fork, torch is imported once and safely, and a job that will not stop ends with its process.
    """

    @app.task(name=RUN_JOB)
    def run(job_id: int) -> None:
        close_old_connections()
        run_job(job_id, bodies, on_stuck=partial(os._exit, 1))

    # Its advice for root names an option of Celery's own command, which is not in use here.
    warnings.simplefilter("ignore", SecurityWarning)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every page's code
    app.Worker(
        queues=[queue],
        hostname=f"{queue}-{os.getpid()}",
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
