import secrets
from datetime import timedelta

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ml.errors import InputError
from webapp.accounts.models import digest
from webapp.jobs.models import JobKind, Queue
from webapp.jobs.services import submit
from webapp.wells.models import Invitation, Membership, Project, Role, Well

INVITATION_LIFE = timedelta(days=7)
FILL_DEMO = JobKind("fill-demo", "Simulating the demo wells", Queue.ANALYSIS)


@transaction.atomic
def create_project(user: User, name: str, is_demo: bool = False) -> Project:
    project = Project.objects.create(name=checked_name(name), is_demo=is_demo)
    Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    return project


@transaction.atomic
def demo_project(user: User) -> Project:
    """The user's demo project, made on the first call."""
    project = Project.visible_to(user).filter(is_demo=True).first()
    if project is None:
        project = create_project(user, "Demo field (simulated)", is_demo=True)
        submit(FILL_DEMO, project, user)
    return project


def create_well(user: User, project: Project, name: str) -> Well:
    project.require(user, Role.FIELD)
    well, created = Well.objects.get_or_create(project=project, name=checked_name(name))
    if not created:
        raise InputError(f'This project already has a well named "{well.name}".')
    return well


def invite(user: User, project: Project, role: Role) -> str:
    """The secret of a new invitation link."""
    project.require(user, Role.ADMIN)
    secret = secrets.token_urlsafe(24)
    project.invitations.create(
        role=role, digest=digest(secret), invited_by=user, expires=timezone.now() + INVITATION_LIFE
    )
    return secret


def open_invitation(secret: str) -> Invitation | None:
    return Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use up an invitation. `user` may be a new one, not yet saved."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise InputError("This invitation has just been used. Ask for a new one.")
    if user.pk is None:
        user.save()
    Membership.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role}
    )


def withdraw(user: User, invitation: Invitation) -> None:
    invitation.project.require(user, Role.ADMIN)
    invitation.delete()


@transaction.atomic
def change_role(user: User, membership: Membership, role: Role | None) -> None:
    """Give a member another role or, with None, remove them."""
    project = membership.project
    project.lock()
    project.require(user, Role.ADMIN)
    if role != Role.ADMIN:
        if not project.memberships.filter(role=Role.ADMIN).exclude(pk=membership.pk).exists():
            raise InputError("A project needs an admin. Make someone else an admin first.")
        # Or a removed admin could come back through a link of their own.
        project.invitations.filter(invited_by=membership.user).delete()
    if role is None:
        membership.delete()
    else:
        project.memberships.filter(pk=membership.pk).update(role=role)


def checked_name(name: str) -> str:
    try:
        return str(forms.CharField(max_length=120).clean(" ".join(name.split())))
    except ValidationError:
        raise InputError("Give a name of 1 to 120 ordinary characters.") from None
