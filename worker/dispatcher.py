"""Puts right whatever the broker or a worker dropped. Any number of dispatchers may run at once."""

import logging
import time
from datetime import timedelta

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F
from django.db.models.functions import Now

from webapp.jobs.models import Job
from webapp.jobs.services import RESEND_AFTER, requeue, send, stop
from webapp.uploads.transfers import forget_abandoned

log = logging.getLogger(__name__)

MAX_CRASHES = 3
_LONGEST_BACK_OFF = timedelta(minutes=1)


def run_forever() -> None:
    while True:
        try:
            dispatch()
        except (DatabaseError, InterfaceError) as error:
            log.warning("Waiting for the database: %s", error)
            connection.close()
        time.sleep(1)


def dispatch() -> None:
    recover_lost()
    stop_overdue()
    resend_waiting()
    forget_abandoned()


def recover_lost() -> None:
    lost = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=Now())
    stop(
        lost.filter(crashes__gte=MAX_CRASHES - 1),
        Job.State.FAILED,
        f"The worker stopped {MAX_CRASHES} times during this job, perhaps for lack of memory. "
        "Your file is kept: retry, or upload a shorter part of it.",
    )
    requeue(lost.filter(crashes__lt=MAX_CRASHES - 1), crashes=F("crashes") + 1, send_after=Now())


def stop_overdue() -> None:
    stop(
        Job.objects.filter(state=Job.State.RUNNING, started__lt=Now() - F("time_limit")),
        Job.State.FAILED,
        "This took too long and was stopped. Your file is kept: retry, or upload a shorter part of it.",
    )


def resend_waiting() -> None:
    due = Job.objects.filter(state=Job.State.QUEUED, send_after__lte=Now())
    for job in due.order_by("pk")[:200]:
        if not send(job):
            return
        back_off = min(RESEND_AFTER * 2 ** min(job.sends, 10), _LONGEST_BACK_OFF)
        due.filter(pk=job.pk).update(sends=F("sends") + 1, send_after=Now() + back_off)
