from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from ml.errors import InputError
from ml.formats.limits import MAX_FILE_BYTES
from webapp.http import SignedInRequest
from webapp.jobs.models import Job
from webapp.predictions.models import history
from webapp.uploads.models import with_revisions
from webapp.wells import services
from webapp.wells.models import Project, Role, Well


@require_POST
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    try:
        return redirect(services.create_well(request.user, project, request.POST.get("name", "")))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(project)


@never_cache  # one address gives both the page and its polled part
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    well = get_object_or_404(Well.visible_to(request.user).select_related("project"), pk=pk)
    uploads = well.uploads.select_related("uploaded_by").prefetch_related(with_revisions()).order_by("-pk")
    # First, so that a job that ends while the lists are read is picked up by one more poll.
    busy = uploads.filter(revisions__job__state__in=Job.ACTIVE).exists()
    context = {
        "well": well,
        "predictions": Paginator(history(well), 25).get_page(request.GET.get("page")),
        "uploads": Paginator(uploads, 25).get_page(request.GET.get("files")),
        "feeds": well.feeds.filter(upload=None).order_by("-pk"),
        "busy": busy,
        "may_upload": well.project.allows(request.user, Role.FIELD),
        "max_gb": MAX_FILE_BYTES / 1e9,
    }
    return render(
        request, "wells/activity.html" if "HX-Request" in request.headers else "wells/well.html", context
    )
