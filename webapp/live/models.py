from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.jobs.models import Job
from webapp.training.models import ModelVersion
from webapp.uploads.models import Upload
from webapp.wells.models import InProject, Well


class Feed(InProject):
    """A log that is still growing. Once it is closed it becomes an ordinary upload."""

    members_path = "well__project__members"

    well = models.ForeignKey(Well, models.PROTECT, related_name="feeds")
    name = models.CharField(max_length=120)
    sample_rate_hz = models.FloatField()
    axes = models.PositiveSmallIntegerField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    samples = models.PositiveBigIntegerField(default=0, help_text="Up to the end of the furthest chunk.")
    advanced = models.DateTimeField(null=True, help_text="When `samples` last grew.")
    changes = models.PositiveIntegerField(
        default=0, help_text="Rises whenever its page would look different."
    )

    naming = models.OneToOneField(Job, models.PROTECT, null=True, related_name="named_feed")
    closing = models.OneToOneField(Job, models.PROTECT, null=True, related_name="closed_feed")
    upload = models.ForeignKey(Upload, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["well", "name"], name="one_feed_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("live:feed", args=[self.pk])

    @property
    def path(self) -> Path:
        """Little-endian float32 frames, each at its own place. Only what a chunk covers is meaningful."""
        return settings.DATA_DIR / "live" / f"{self.pk}.f32"

    @property
    def duration_s(self) -> float:
        return self.samples / self.sample_rate_hz


class Chunk(models.Model):
    """Samples [start, stop) of a feed, which are safely on disk."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="chunks")
    start = models.PositiveBigIntegerField()
    stop = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    is_named = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["feed", "stop"]),
            models.Index(fields=["feed", "start"], condition=models.Q(is_named=False), name="unnamed_chunks"),
        ]

    def __str__(self) -> str:
        return f"Samples {self.start} to {self.stop}"


class LiveWindow(models.Model):
    """A provisional rock name, which later chunks may change. The closed log gets a real prediction."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="windows")
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    label = models.TextField()
    reason = models.TextField(blank=True)
    confidence = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["feed", "model_version", "number"], name="one_name_per_window")
        ]

    def __str__(self) -> str:
        return self.label
