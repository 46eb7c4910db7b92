from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Now

from webapp.wells.models import InProject, Project


class Queue(models.TextChoices):
    """Each has its own workers, so that a click never waits behind a gigabyte."""

    INTERACTIVE = "interactive"
    ANALYSIS = "analysis"
    TRAINING = "training"


@dataclass(frozen=True)
class JobKind:
    name: str  # its row in worker.bodies.BODIES
    title: str
    queue: Queue
    time_limit: timedelta = timedelta(minutes=10)


class Job(InProject):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        REPLACED = "replaced"  # by a newer job, so there is no sense in retrying it

    ACTIVE = (State.QUEUED, State.RUNNING)
    STOPPED = (State.FAILED, State.CANCELLED)
    members_path = "project__members"

    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=300)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20, choices=Queue)
    time_limit = models.DurationField()

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    fraction = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)

    attempt = models.PositiveIntegerField(
        default=0, help_text="Rises with each claim. Only the last may write."
    )
    crashes = models.PositiveIntegerField(
        default=0, help_text="Leases lost since a person last asked for it."
    )
    sends = models.PositiveIntegerField(default=0)
    send_after = models.DateTimeField(db_default=Now(), help_text="When to send it again if it still waits.")
    lease_until = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def is_stopped(self) -> bool:
        return self.state in self.STOPPED
