"""The page of one flow period."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from ml.errors import InputError
from ml.formats import units
from ml.welltest.analysis_result import Adjustments
from ml.welltest.result import AXES
from webapp.display import system_of
from webapp.http import SignedInRequest
from webapp.predictions.models import Prediction
from webapp.training.models import Task
from webapp.uploads.forms import PropertiesForm
from webapp.uploads.models import with_revisions
from webapp.wells.models import Role
from webapp.welltests import services, tables
from webapp.welltests.figures.history import history
from webapp.welltests.figures.loglog import loglog
from webapp.welltests.figures.parts import fit_colour
from webapp.welltests.figures.residuals import residuals
from webapp.welltests.figures.semilog import semilog
from webapp.welltests.forms import AdjustForm
from webapp.welltests.lineage import Lineage
from webapp.welltests.models import Refit
from webapp.welltests.records import ADJUSTMENTS, Result, analysis_of, short_title
from webapp.welltests.scales import Scales


def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    prediction = _visible(request, pk)
    upload, result, system = prediction.revision.upload, analysis_of(prediction), system_of(request)
    sent = request.POST.get("form")
    refit = _refit_to_show(request, prediction)
    asked = ADJUSTMENTS.validate_python(refit.adjustments) if refit else result.adjustments
    adjust = AdjustForm(request.POST if sent == "adjust" else None, result, system, asked)
    properties = PropertiesForm(request.POST if sent == "properties" else None, upload, system)
    refusal = ""
    if sent:
        upload.well.project.require(request.user, Role.FIELD if sent == "properties" else Role.ENGINEER)
        try:
            if response := _act(request, prediction, adjust, properties):
                return response
        except InputError as error:
            refusal = str(error)
    scales, lineage, latest = Scales.of(result, system), Lineage.of(prediction), upload.latest
    context = {
        "prediction": prediction,
        "upload": upload,
        "lineage": lineage,
        "revisions": [
            (each, tables.described(ADJUSTMENTS.validate_python(each.adjustments), scales))
            for each in lineage.revisions
        ],
        "is_current": lineage.current == prediction,
        "rerun": latest if latest.pk != upload.analysed_id else None,
        "refit": refit,
        "refusal": refusal,
        "adjust": adjust,
        "properties": properties,
        "may_adjust": upload.well.project.allows(request.user, Role.ENGINEER),
        "may_edit": upload.well.project.allows(request.user, Role.FIELD),
    }
    return render(request, "welltests/detail.html", context | _shown(result, scales))


def current(request: SignedInRequest, pk: int) -> HttpResponse:
    """Go to what has become of a period."""
    prediction = _visible(request, pk)
    if standing := Lineage.of(prediction).current:
        return redirect(standing.get_absolute_url() + (f"?{request.GET.urlencode()}" if request.GET else ""))
    messages.info(request, f"The file's current results do not include the {prediction.subject.lower()}.")
    return redirect("uploads:result", prediction.revision.upload_id)


def _act(
    request: SignedInRequest, prediction: Prediction, adjust: AdjustForm, properties: PropertiesForm
) -> HttpResponse | None:
    """Do what was posted, unless its form has a fault. The job may end before the next page opens."""
    onward = reverse("welltests:current", args=[prediction.pk])
    match request.POST["form"]:
        case "adjust" if adjust.is_valid():
            adjustments = adjust.adjustments()
        case "reset":
            adjustments = Adjustments(marked=adjust.result.adjustments.marked)
        case "properties" if properties.is_valid():
            services.change_inputs(request.user, prediction, properties.changes())
            return redirect(onward)
        case "unmark":
            services.unmark(request.user, prediction)
            return redirect(onward)
        case _:
            return None
    return redirect(f"{onward}?refit={services.refit(request.user, prediction, adjustments).pk}")


def _shown(result: Result, scales: Scales) -> dict[str, Any]:
    interpretation, line = result.interpretation, result.semilog.line
    rows = tables.parameter_rows(result, scales)
    file_unit = units.find(result.file_unit or "", "pressure")
    return {
        "result": result,
        "interpretation": interpretation,
        "names_model": tables.names_model(result),
        "start_h": result.period.start / units.HOUR,
        "negative": sum(value < 0 for value in interpretation.curve.derivative),
        "length_h": (result.period.end - result.period.start) / units.HOUR,
        "paper_class": tables.PAPER_CLASSES.get(interpretation.paper_class or 0),
        "adjusted": tables.described(result.adjustments, scales),
        "candidates": [
            {
                "fit": each,
                "name": short_title(each.model),
                "chance": tables.chance(each.probability),
                "colour": fit_colour(rank),
                "parts": " ".join(getattr(each, axis) for axis in AXES),
            }
            for rank, each in enumerate(interpretation.candidates)
        ],
        "rows": rows,
        "own_rows": [row for row in rows if row.cells and row.cells[0] != tables.Cell()],
        "headline": tables.headline(result, rows),
        "network": tables.network_rows(result),
        "regimes": [(each.title, each.start / units.HOUR, each.end / units.HOUR) for each in result.regimes],
        "scales": scales,
        "slope": scales.pressure.from_si(line.slope) if line else None,
        "made_absolute": bool(file_unit and file_unit.offset and result.pressure_is_absolute),
        "figures": {plot.__name__: plot(result, scales) for plot in (loglog, semilog, history, residuals)},
    }


def _refit_to_show(request: SignedInRequest, prediction: Prediction) -> Refit | None:
    """The one that is running, or else the one that the address names, if it stopped."""
    refits = prediction.refits.select_related("job__created_by", "job__project").order_by("-pk")[:20]
    running = [refit for refit in refits if refit.job.is_active]
    named = [refit for refit in refits if refit.job.is_stopped and str(refit.pk) == request.GET.get("refit")]
    return next(iter(running + named), None)


def _visible(request: SignedInRequest, pk: int) -> Prediction:
    predictions = Prediction.visible_to(request.user).select_related(
        "revision__upload__well__project", "model_version"
    )
    return get_object_or_404(
        predictions.prefetch_related(with_revisions("revision__upload__")), task=Task.WELLTEST, pk=pk
    )
