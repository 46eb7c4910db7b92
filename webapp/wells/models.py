from typing import ClassVar, Self

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.urls import reverse


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 10, "Viewer"
    FIELD = 20, "Field staff"
    ENGINEER = 30, "Engineer"
    ADMIN = 40, "Admin"


class InProject(models.Model):
    """A row that only its project's members may see. Views reach one through `visible_to` alone."""

    members_path: ClassVar[str]  # the lookup from this model to its project's members

    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet[Self]:
        return cls._default_manager.filter(**{cls.members_path: user})


class Project(InProject):
    members_path = "members"

    name = models.CharField(max_length=120)
    members = models.ManyToManyField(User, through="Membership", related_name="projects")
    is_demo = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("wells:project", args=[self.pk])

    def lock(self) -> None:
        """Take turns until the transaction ends. Whoever also changes a job's row calls this first."""
        Project.objects.select_for_update(no_key=True).get(pk=self.pk)

    def allows(self, user: User, role: Role) -> bool:
        return self.memberships.filter(user=user, role__gte=role).exists()

    def require(self, user: User, role: Role) -> None:
        if not self.allows(user, role):
            raise PermissionDenied(f"This needs the role {role.label} or above. Ask an admin of the project.")


class Membership(InProject):
    members_path = "project__members"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Invitation(InProject):
    """A link that lets one person join a project."""

    members_path = "project__members"

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.project}"


class Well(InProject):
    members_path = "project__members"

    project = models.ForeignKey(Project, models.PROTECT, related_name="wells")
    name = models.CharField(max_length=120)
    properties = models.JSONField(
        default=dict, help_text="Rock and fluid inputs, as written, for its next upload."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_well_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("wells:well", args=[self.pk])
