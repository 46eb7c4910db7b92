from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.jobs.models import Job
from webapp.uploads.storage import stored_path
from webapp.wells.models import InProject, Project, Well


class Upload(InProject):
    """A file exactly as it was sent."""

    members_path = "well__project__members"

    well = models.ForeignKey(Well, models.PROTECT, related_name="uploads")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    note = models.CharField(max_length=300, blank=True)
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    asked = models.JSONField(
        default=dict, help_text="Each input that it left open, and its layout at the time."
    )
    analysed = models.ForeignKey(
        "Revision",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The newest revision that ran to its end.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["well", "sha256"], name="one_upload_per_content")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads:detail", args=[self.pk])

    @property
    def path(self) -> Path:
        return stored_path(self.sha256)

    @property
    def latest(self) -> "Revision":
        """Queries that use this prefetch `with_revisions()`."""
        return self.revisions.all()[0]

    @property
    def last_read(self) -> "Revision | None":
        return next((revision for revision in self.revisions.all() if revision.reading_key), None)


class Revision(InProject):
    """One pass over an upload with one set of inputs."""

    members_path = "upload__well__project__members"

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    inputs = models.JSONField(default=dict, help_text='As written, such as {"thickness": "107 ft"}.')
    remembered = models.JSONField(
        default=list, help_text="The inputs that came from a file of the same layout."
    )
    job = models.OneToOneField(Job, models.PROTECT, related_name="revision")

    reading_key = models.CharField(max_length=64, blank=True, help_text="Empty until the file has been read.")
    kind = models.CharField(max_length=20, blank=True)
    needs_input = models.BooleanField(default=False)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"Revision {self.number} of {self.upload}"

    @property
    def reading_folder(self) -> Path:
        """For `ml.formats.store.load_reading`. Revisions that read the file alike share one."""
        return settings.DATA_DIR / "readings" / self.reading_key

    @property
    def state(self) -> str:
        if self.job.is_stopped:
            return "failed"
        return "needs-input" if self.needs_input and not self.job.is_active else self.job.state


def with_revisions(through: str = "") -> "models.Prefetch[Any]":
    """Each revision and its job in one query, since a job can end between two."""
    return models.Prefetch(f"{through}revisions", Revision.objects.select_related("job__created_by"))


class RememberedAnswer(models.Model):
    """What a project said when asked about a file, for its later files of the same layout."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="answers")
    layout = models.CharField(max_length=200)
    field = models.CharField(max_length=40)
    value = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "layout", "field"], name="one_answer_per_question")
        ]

    def __str__(self) -> str:
        return f"{self.field} = {self.value}"


class Transfer(models.Model):
    """A file that is still arriving."""

    well = models.ForeignKey(Well, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="transfers")
    key = models.UUIDField(unique=True)
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    received = models.PositiveBigIntegerField(default=0, help_text="Bytes that are safely on disk.")
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="+")
    is_repeat = models.BooleanField(default=False, help_text="The well already had these bytes.")
    touched = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return settings.DATA_DIR / "incoming" / f"{self.key}.part"
