"""Turning a cuttings table into labels."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from ml.errors import InputError
from webapp.display import shown_unit, system_of
from webapp.http import SignedInRequest
from webapp.labels import services
from webapp.labels.forms import MeaningsForm
from webapp.uploads.models import Upload
from webapp.wells.models import Role


def page(request: SignedInRequest, pk: int) -> HttpResponse:
    table = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    project = table.well.project
    if "remove" in request.POST:
        services.remove_imported(request.user, table)
        return redirect("labels:import", pk)
    try:
        described = services.descriptions(table)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(table)
    proposed = services.proposals(project, [each.wording for each in described])
    form = MeaningsForm(request.POST or None, {text: rock for text, (rock, _) in proposed.items()})
    logs = table.well.uploads.filter(analysed__kind="vibration")
    if form.is_valid():
        count = services.import_table(request.user, table, described, form.meanings)
        messages.info(request, f"{table} gave {count:,} label{pluralize(count)}.")
        return redirect("labels:log", logs[0].pk) if len(logs) == 1 else redirect(table.well)
    unit = shown_unit("length", system_of(request))
    context = {
        "table": table,
        "form": form,
        "rows": [
            (each, unit.from_si(each.thickness), form[form.names[each.wording]], proposed[each.wording][1])
            for each in described
        ],
        "unit": unit.name,
        "rocks": project.rocks.all(),
        "imported": table.imported_labels.count(),
        "may_label": project.allows(request.user, Role.ENGINEER),
    }
    return render(request, "labels/table.html", context)
