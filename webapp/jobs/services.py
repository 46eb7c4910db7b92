"""Asking for work. Every change of state is a conditional UPDATE, so racing requests are harmless."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from webapp.celery import RUN_JOB, app
from webapp.jobs.models import Job, JobKind, Queue
from webapp.wells.models import Project, Role

log = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=5)


def submit(kind: JobKind, project: Project, user: User, subject: str = "", **arguments: Any) -> Job:
    """Create a job. Call this in the transaction that creates its subject: it is sent on commit."""
    job = Job.objects.create(
        project=project,
        created_by=user,
        kind=kind.name,
        title=f"{kind.title} {subject}".strip()[:300],
        arguments=arguments,
        queue=kind.queue,
        time_limit=kind.time_limit,
        send_after=Now() + RESEND_AFTER,
    )
    transaction.on_commit(partial(send, job))
    return job


def send(job: Job) -> bool:
    """Tell a worker of the job, if the broker is up. If it is not, the dispatcher tells one later."""
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            app.send_task(RUN_JOB, [job.pk], queue=job.queue, connection=broker)
    except Exception as error:
        log.warning("Job %s waits for the broker: %s", job.pk, error)
        return False
    return True


def may_control(user: User, job: Job) -> bool:
    is_own_click = job.queue == Queue.INTERACTIVE and job.created_by_id == user.pk
    return is_own_click or job.project.allows(user, _controlling_role(job))


def cancel(user: User, job: Job) -> None:
    _require_control(user, job)
    stop(Job.objects.filter(pk=job.pk), Job.State.CANCELLED, f"Cancelled by {user.username}.")


def retry(user: User, job: Job) -> None:
    _require_control(user, job)
    run_again(job, Job.STOPPED)


def run_again(job: Job, states: Iterable[Job.State]) -> None:
    """Queue a job afresh if it is in one of these states, and send it on commit."""
    if requeue(Job.objects.filter(pk=job.pk, state__in=states), crashes=0, send_after=Now() + RESEND_AFTER):
        transaction.on_commit(partial(send, job))


def stop(jobs: QuerySet[Job], state: Job.State, error: str) -> int:
    """End those of `jobs` that are active. A worker that holds one can write nothing more."""
    return jobs.filter(state__in=Job.ACTIVE).update(state=state, error=error, finished=Now())


def requeue(jobs: QuerySet[Job], **changes: Any) -> int:
    return jobs.update(
        state=Job.State.QUEUED, fraction=0, step="", error="", sends=0, finished=None, **changes
    )


def _require_control(user: User, job: Job) -> None:
    if not may_control(user, job):
        job.project.require(user, _controlling_role(job))


def _controlling_role(job: Job) -> Role:
    return Role.ENGINEER if job.queue == Queue.TRAINING else Role.FIELD
