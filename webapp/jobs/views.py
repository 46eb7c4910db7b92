from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from webapp.http import SignedInRequest
from webapp.jobs import services
from webapp.jobs.models import Job, Queue


def index(request: SignedInRequest) -> HttpResponse:
    clicks = {"queue": Queue.INTERACTIVE, "state": Job.State.DONE}  # one for each heatmap would bury the rest
    jobs = (
        Job.visible_to(request.user).exclude(**clicks).select_related("project", "created_by").order_by("-pk")
    )
    return render(request, "jobs/index.html", {"jobs": Paginator(jobs, 50).get_page(request.GET.get("page"))})


def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    """The live bar. Once the job is done the browser goes to `next`, and if it stops the page reloads."""
    job = get_object_or_404(Job.visible_to(request.user), pk=pk)
    if job.is_active:
        return render(request, "jobs/bar.html", {"job": job})
    destination = request.GET.get("next")
    if job.state == Job.State.DONE and destination and url_has_allowed_host_and_scheme(destination, None):
        return HttpResponseClientRedirect(destination)
    return HttpResponseClientRefresh()


@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    services.cancel(request.user, get_object_or_404(Job.visible_to(request.user), pk=pk))
    return HttpResponseClientRefresh()


@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    services.retry(request.user, get_object_or_404(Job.visible_to(request.user), pk=pk))
    return HttpResponseClientRefresh()
