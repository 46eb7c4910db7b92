from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from ml.errors import InputError
from webapp.accounts.services import has_admin
from webapp.http import SignedInRequest
from webapp.jobs.models import Job
from webapp.uploads.models import Upload
from webapp.wells import services
from webapp.wells.models import Project, Role


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("accounts:sign-in") if has_admin() else render(request, "accounts/no_admin.html")
    projects = Project.visible_to(request.user).annotate(well_count=Count("wells")).order_by("name", "pk")
    return render(
        request, "wells/home.html", {"projects": projects, "has_demo": any(p.is_demo for p in projects)}
    )


@require_POST
def create(request: SignedInRequest) -> HttpResponse:
    try:
        return redirect(services.create_project(request.user, request.POST.get("name", "")))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")


@require_POST
def load_demo(request: SignedInRequest) -> HttpResponse:
    return redirect(services.demo_project(request.user))


def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    wells = project.wells.annotate(upload_count=Count("uploads"), last_upload=Max("uploads__created"))
    context = {
        "project": project,
        "wells": Paginator(wells.order_by("name"), 100).get_page(request.GET.get("page")),
        "may_add": project.allows(request.user, Role.FIELD),
    }
    if project.is_demo:
        context["demo_job"] = (
            project.jobs.filter(kind=services.FILL_DEMO.name).exclude(state=Job.State.DONE).first()
        )
        context["samples"] = (
            Upload.objects.filter(well__project=project).exclude(note="").prefetch_related("revisions")
        )
    return render(request, "wells/project.html", context)
