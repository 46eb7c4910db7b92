from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from ml.learning.card import Card, read_card
from webapp.wells.models import Project

LEAST_SKILL = 1 / 3  # of the way from guessing to a perfect score
MOST_BEHIND = 0.05  # of balanced accuracy; a few windows can put the baseline that far ahead


class Task(models.TextChoices):
    WELLTEST = "welltest", "Well test"
    LITHOLOGY = "lithology", "Lithology"


class ModelVersion(models.Model):
    """A model file in the data folder. It outlives upgrades, as the predictions that name it do."""

    task = models.CharField(max_length=20, choices=Task)
    name = models.CharField(max_length=200)
    sha256 = models.CharField(max_length=64)
    project = models.ForeignKey(Project, models.PROTECT, null=True, help_text="None for a shipped model.")
    grouped_by_wells = models.BooleanField(null=True, help_text="Or by blocks, if a project trained it.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        # Two projects that train alike on the same files get the same bytes, and each has its own row.
        constraints = [
            models.UniqueConstraint(fields=["sha256", "project"], name="one_version_per_project"),
            models.UniqueConstraint(
                fields=["sha256"], condition=models.Q(project=None), name="one_shipped_version"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.sha256[:7]})"

    def get_absolute_url(self) -> str:
        return reverse("training:model", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["ModelVersion"]:
        return cls.objects.filter(models.Q(project=None) | models.Q(project__in=Project.visible_to(user)))

    @property
    def path(self) -> Path:
        return settings.DATA_DIR / "models" / f"{self.sha256}.safetensors"

    @cached_property
    def card(self) -> Card:
        return read_card(self.path)

    @property
    def weakness(self) -> str:
        """How a project's lithology model failed its test, if it did."""
        own, baseline = (each.confusion for each in self.card.evaluations[:2])
        score, chance = own.macro_recall, 1 / len(own.classes)
        if score < chance + LEAST_SKILL * (1 - chance):
            return f"scored {score:.0%} in its test, where guessing scores {chance:.0%}"
        if score < baseline.macro_recall - MOST_BEHIND:
            return f"scored {score:.0%} in its test, and the band-energy baseline {baseline.macro_recall:.0%}"
        return ""


class ModelInUse(models.Model):
    """The model that names the rock in a project's logs."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"{self.version} in {self.project}"
