from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from ml.errors import InputError
from webapp.accounts.views import sign_in_new
from webapp.http import SignedInRequest
from webapp.wells import services
from webapp.wells.models import Invitation, Membership, Project, Role


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=Role.choices, coerce=lambda value: Role(int(value)), initial=Role.FIELD
    )


def members(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    form = RoleForm(request.POST or None)
    link = None
    if form.is_valid():
        secret = services.invite(request.user, project, form.cleaned_data["role"])
        link = request.build_absolute_uri(reverse("wells:join", args=[secret]))
    context = {
        "project": project,
        "memberships": project.memberships.select_related("user").order_by("user__username"),
        "invitations": project.invitations.filter(expires__gt=timezone.now()).select_related("invited_by"),
        "is_admin": project.allows(request.user, Role.ADMIN),
        "roles": Role,
        "form": form,
        "link": link,
    }
    return render(request, "wells/members.html", context)


@require_POST
def change_role(request: SignedInRequest, pk: int) -> HttpResponse:
    membership = get_object_or_404(Membership.visible_to(request.user), pk=pk)
    form = RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            services.change_role(request.user, membership, None)
            if membership.user == request.user:
                return redirect("home")
        elif form.is_valid():
            services.change_role(request.user, membership, form.cleaned_data["role"])
    except InputError as error:
        messages.error(request, str(error))
    return redirect("wells:members", membership.project_id)


@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation.visible_to(request.user), pk=pk)
    services.withdraw(request.user, invitation)
    return redirect("wells:members", invitation.project_id)


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = services.open_invitation(secret)
    if invitation is None:
        return render(request, "accounts/dead_link.html", status=404)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        try:
            services.accept(invitation, user)
        except InputError:
            return render(request, "accounts/dead_link.html", status=404)
        sign_in_new(request, user)
        return redirect(invitation.project)
    return render(request, "wells/join.html", {"invitation": invitation, "form": form})
