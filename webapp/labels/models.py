from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from webapp.uploads.models import Upload
from webapp.wells.models import InProject, Project, Well


class Tie(models.Model):
    """How a vibration log finds its depth. Without one, it goes by its own depth column if it has one."""

    log = models.OneToOneField(Upload, models.CASCADE, related_name="tie")
    drilling = models.ForeignKey(Upload, models.PROTECT, null=True, related_name="+")
    starts = models.CharField(
        max_length=32, blank=True, help_text="The first sample's date and time by the drilling log's clock."
    )
    offset_s = models.FloatField(null=True, help_text="How far the drilling log's clock is ahead.")
    top = models.FloatField(null=True, help_text="Typed, in metres, where there is no drilling log.")
    base = models.FloatField(null=True)
    tied_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    changed = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Tie of {self.log}"


class RockClass(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rocks")
    name = models.CharField(max_length=60)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_rock_per_name")]

    def __str__(self) -> str:
        return self.name


class Wording(models.Model):
    """What a project takes a description in its cuttings tables to mean."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="wordings")
    text = models.CharField(max_length=300)
    rock = models.ForeignKey(
        RockClass, models.CASCADE, null=True, related_name="wordings", help_text="None leaves it out."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="one_rock_per_wording")]

    def __str__(self) -> str:
        return self.text


class Label(InProject):
    """An interval of a well in metres or, if it names a log, a stretch of that log in seconds."""

    members_path = "well__project__members"

    well = models.ForeignKey(Well, models.CASCADE, related_name="labels")
    log = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="labels")
    rock = models.ForeignKey(RockClass, models.PROTECT, related_name="labels")
    start = models.FloatField()
    end = models.FloatField()
    rate_hz = models.FloatField(null=True, help_text="The sample rate that its seconds were counted at.")
    table = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="imported_labels")
    note = models.CharField(max_length=300, blank=True, help_text="The table's wording, or what it corrects.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created", "pk"]
        constraints = [
            models.CheckConstraint(condition=models.Q(end__gt=models.F("start")), name="label_span")
        ]

    def __str__(self) -> str:
        return f"{self.rock} from {self.start:g} to {self.end:g}"

    def limits(self, rate_hz: float) -> tuple[float, float]:
        """A label by time stays on its samples if the log's sample rate is corrected."""
        scale = self.rate_hz / rate_hz if self.rate_hz else 1
        return self.start * scale, self.end * scale
