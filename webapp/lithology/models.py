from django.db import models

from webapp.jobs.models import Job
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion
from webapp.uploads.models import Revision


class Preview(models.Model):
    """A user's request for rock names from a model that knows only simulated rock."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="previews")
    model_version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, related_name="preview")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "model_version"], name="one_preview_per_model")
        ]

    def __str__(self) -> str:
        return f"Preview of {self.revision}"


class Explanation(models.Model):
    """The Grad-CAM of one window, kept so that it is worked out once."""

    prediction = models.ForeignKey(Prediction, models.CASCADE, related_name="explanations")
    window = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="explanation")
    content = models.BinaryField(null=True, help_text="An ml.lithology.heatmaps.Heatmaps, once it is ready.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["prediction", "window"], name="one_explanation_per_window")
        ]

    def __str__(self) -> str:
        return f"Window {self.window} of {self.prediction}"
