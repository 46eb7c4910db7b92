"""One job's life in a worker: claim it, hold its lease, run its body, and record how it ended."""

import errno
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from ml.errors import InputError
from webapp.jobs.models import Job
from webapp.jobs.services import stop

log = logging.getLogger(__name__)

_PROGRESS_EVERY_S = 0.2


class Revoked(BaseException):
    """The job was cancelled, timed out or given to another worker. No `except Exception` may swallow it."""


class Attempt:
    """A claim on a job. A body writes only through it, so a worker that lost its claim changes nothing."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = (0.0, "")

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def progress(self, fraction: float, step: str) -> None:
        """An `ml.types.Progress`."""
        when, last_step = self._reported
        if step != last_step or time.monotonic() - when > _PROGRESS_EVERY_S:
            self._reported = (time.monotonic(), step)
            self._update(fraction=fraction, step=step[:200])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that happens only while the claim holds."""
        with transaction.atomic():
            self.renew()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction for the job's result, which commits together with its final state.

        It holds the project's lock, which must come before the job's row or two writers could deadlock.
        """
        with transaction.atomic():
            self.job.project.lock()
            self._update(state=Job.State.DONE, fraction=1, step="", finished=Now())
            yield

    def renew(self) -> None:
        self._update(lease_until=Now() + settings.JOB_LEASE)

    def _update(self, **changes: Any) -> None:
        if not self.row.update(**changes):
            raise Revoked


Body = Callable[[Attempt], None]


def run_job(job_id: int, bodies: Mapping[str, Body], on_stuck: Callable[[], None] | None = None) -> None:
    """Run a job if it still waits. `on_stuck` is called if its body runs on long after it was revoked."""
    attempt = claim(job_id)
    if attempt is None:
        return
    with _lease(attempt, on_stuck), suppress(Revoked):
        try:
            bodies[attempt.job.kind](attempt)
        except (InterfaceError, OperationalError):
            log.exception("Job %s lost the database, and will run again when its lease ends", job_id)
        except Exception as error:
            stop(attempt.row, Job.State.FAILED, _explain(error, job_id))


def claim(job_id: int) -> Attempt | None:
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            started=Now(),
            lease_until=Now() + settings.JOB_LEASE,
        )
        return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def _explain(error: Exception, job_id: int) -> str:
    if isinstance(error, InputError):
        return str(error).replace("\0", "")
    log.error("Job %s failed", job_id, exc_info=error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The server's disk is full. Your file is kept: retry once there is room."
    return (
        "Wellread hit a fault of its own, and your file is kept. "
        f"Retry, and if it fails again ask whoever runs Wellread to look up job {job_id} in its log."
    )


@contextmanager
def _lease(attempt: Attempt, on_stuck: Callable[[], None] | None) -> Iterator[None]:
    ended = threading.Event()
    lease_s = settings.JOB_LEASE.total_seconds()

    def renew() -> None:
        try:
            while not ended.wait(lease_s / 4):
                with suppress(DatabaseError, InterfaceError):  # it may be back before the lease ends
                    attempt.renew()
                connection.close()
        except Revoked:
            connection.close()
            if not ended.wait(lease_s) and on_stuck:
                log.error("Job %s does not stop, so this worker restarts", attempt.job.pk)
                on_stuck()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
