from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from webapp.training.models import ModelVersion, Task
from webapp.uploads.models import Revision
from webapp.wells.models import InProject, Well


class Prediction(InProject):
    """One answer about one flow period or one log. It is never edited: a rerun adds another."""

    members_path = "revision__upload__well__project__members"

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="predictions")
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="predictions")
    task = models.CharField(max_length=20, choices=Task)
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, related_name="successor")
    is_preview = models.BooleanField(default=False, help_text="Kept out of histories and reports.")

    subject = models.CharField(max_length=200, help_text='What was read, such as "Buildup from 44.7 h".')
    finding = models.CharField(max_length=300, help_text="The answer, in a few words.")
    verdict = models.CharField(max_length=20, blank=True)
    recorded = models.DateTimeField(
        null=True, help_text="When it began by the file's own clock, if it has one."
    )
    weight = models.FloatField(
        default=0, help_text="The upload's heaviest prediction is the one shown first."
    )
    adjustments = models.JSONField(default=dict, help_text="What an engineer changed.")
    result = models.JSONField()

    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.subject}: {self.finding}"

    def get_absolute_url(self) -> str:
        if self.task == Task.WELLTEST:
            return reverse("welltests:detail", args=[self.pk])
        return reverse(
            "lithology:log", args=[self.revision.upload_id], query={"revision": self.revision.number}
        )


def history(well: Well) -> models.QuerySet[Prediction]:
    """A well's standing predictions, newest first: none that is a preview or has been replaced."""
    return (
        Prediction.objects.filter(
            revision__upload__well=well,
            revision__upload__analysed=models.F("revision"),
            successor=None,
            is_preview=False,
        )
        .select_related("revision__upload", "model_version")
        .defer("result")
        .order_by(models.F("recorded").desc(nulls_last=True), "-revision__upload", "-pk")
    )
