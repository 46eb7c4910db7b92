"""A project's rock classes."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ml.errors import InputError
from webapp.http import SignedInRequest
from webapp.labels import services
from webapp.lithology.palette import fills
from webapp.wells.models import Project, Role


def page(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    if request.method == "POST":
        try:
            _act(request, project)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("labels:rocks", pk)
    rocks = (
        project.rocks.annotate(label_count=Count("labels"))
        .order_by(Lower("name"))
        .prefetch_related("wordings")
    )
    fill = fills(rock.name for rock in rocks)
    context = {
        "project": project,
        "rocks": [(rock, fill[rock.name]) for rock in rocks],
        "may_label": project.allows(request.user, Role.ENGINEER),
    }
    return render(request, "labels/rocks.html", context)


@transaction.atomic
def _act(request: SignedInRequest, project: Project) -> None:
    project.lock()  # before the classes are looked up, as another engineer may be merging them
    action, name = request.POST.get("action"), request.POST.get("name", "")
    if action == "add":
        services.add_rock(request.user, project, name)
        return
    rocks = {str(rock.pk): rock for rock in project.rocks.all()}
    rock = rocks.get(request.POST.get("rock", ""))
    if rock is None:
        raise InputError("That class is no longer there. Someone may just have merged or removed it.")
    if action == "rename":
        services.rename_rock(request.user, rock, name)
    elif action == "merge":
        services.merge_rocks(request.user, rock, rocks.get(request.POST.get("into", ""), rock))
    elif action == "remove":
        services.remove_rock(request.user, rock)
