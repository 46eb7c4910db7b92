from django.db import models

from webapp.jobs.models import Job
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision


class Refit(models.Model):
    """An engineer's request to interpret a period again. Its result supersedes the prediction."""

    prediction = models.ForeignKey(Prediction, models.CASCADE, related_name="refits")
    job = models.OneToOneField(Job, models.PROTECT, related_name="refit")
    adjustments = models.JSONField(help_text="An ml.welltest.analysis_result.Adjustments.")

    def __str__(self) -> str:
        return f"Refit of {self.prediction}"


class Marking(models.Model):
    """The reason for a revision in which an engineer marks a period by hand, or takes a mark back."""

    revision = models.OneToOneField(Revision, models.CASCADE, related_name="marking")
    period = models.JSONField(null=True, help_text="An ml.welltest.periods.Period.")
    removes = models.ForeignKey(Prediction, models.CASCADE, null=True, related_name="removals")

    def __str__(self) -> str:
        return f"Marking in {self.revision}"
