"""A log's page of depth and labels, and its exports."""

import math
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np
from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.lithology import export
from ml.lithology.column import THINNEST_BEDS, beds
from ml.lithology.depth import DepthTie
from ml.lithology.export import DepthLog
from ml.lithology.sensor import sample_rate
from ml.lithology.track import TRACK, Track
from ml.vibration.spectra import decibels
from ml.vibration.stretch import Stretch
from webapp.display import shown_unit, system_of
from webapp.http import SignedInRequest
from webapp.labels import services, ties
from webapp.labels.depth_logs import SECOND, depth_log, thinnest_bed
from webapp.labels.figures import Spectrum, depth_figure
from webapp.labels.forms import DrillingTieForm, LabelForm, TypedTieForm
from webapp.labels.models import Tie
from webapp.labels.stretches import labels_of
from webapp.lithology.palette import Fill, fills
from webapp.lithology.services import log_of, plotted, shown_prediction
from webapp.lithology.views import offer
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision, Upload
from webapp.vibration.services import survey_of
from webapp.wells.models import Role

LISTED = 500
EXPORTS: dict[str, tuple[Callable[[DepthLog], bytes], str, str]] = {
    "las": (export.las, "lithology.las", "text/plain; charset=utf-8"),
    "csv": (export.samples_csv, "lithology.csv", "text/csv; charset=utf-8"),
    "tops": (export.tops_csv, "tops.csv", "text/csv; charset=utf-8"),
}


def page(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision = plotted(upload, request.GET.get("revision", ""))
    if revision is None:
        return redirect(upload)
    signal, tie, fault = log_of(revision), None, None
    try:
        tie = ties.depth_tie(revision)
    except InputError as error:
        fault = str(error)
    stored = Tie.objects.filter(log=upload).first()
    every_form = _forms(request, upload, signal, stored, tie)
    if request.method == "POST" and _act(request, revision, every_form):
        kept = {name: request.GET[name] for name in ("revision", "thinnest") if name in request.GET}
        return redirect(reverse("labels:log", args=[pk], query=kept))
    offered = offer(request, revision, signal)  # before the prediction, so that a job that ends is not missed
    named = _named(revision)
    thinnest = thinnest_bed(request.GET.get("thinnest"), tie)
    log = depth_log(revision, tie, named, thinnest, system_of(request))
    rocks = list(upload.well.project.rocks.values_list("name", flat=True))
    fill = fills([*rocks, *log.classes])
    context = {
        "upload": upload,
        "revision": revision,
        "prediction": named and named[0],
        "track": named and named[1],
        "last_s": named and named[1].duration_s - named[1].window_s,
        "tie": tie and _tie_facts(tie, log, ties.duration_of(signal)),
        "stored": stored,
        "fault": fault,
        "forms": every_form,
        "unit": log.depth_unit.name,
        "figure": depth_figure(log, _spectrum(revision), fill),
        "thinnest": [(f"{b:g}", log.depth_unit.from_si(b), b == thinnest) for b in (0, *THINNEST_BEDS)],
        "rocks": rocks,
        "tables": upload.well.uploads.filter(analysed__kind="intervals").order_by("-pk"),
        "may_label": upload.well.project.allows(request.user, Role.ENGINEER),
        **offered,
        **_tops(log, fill),
        **_labels(upload, sample_rate(signal), log, tie, fill),
    }
    return render(request, "labels/log.html", context)


def download(request: SignedInRequest, pk: int, kind: str) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision = plotted(upload, request.GET.get("revision", ""))
    if revision is None or kind not in EXPORTS:
        raise Http404
    tie, named = ties.working_tie(revision), _named(revision)
    log = depth_log(revision, tie, named, thinnest_bed(request.GET.get("thinnest"), tie), system_of(request))
    if not (tie and named and log.cells):
        messages.error(request, "There is nothing to export until the log has both depths and rock names.")
        return redirect("labels:log", pk)
    write, ending, content_type = EXPORTS[kind]
    name = f"{PurePath(upload.name).stem}-{'PREVIEW-' * named[0].is_preview}{ending}"
    disposition = content_disposition_header(True, name)
    return HttpResponse(write(log), content_type, headers={"Content-Disposition": disposition})


def _forms(
    request: SignedInRequest, upload: Upload, signal: Vibration, stored: Tie | None, tie: DepthTie | None
) -> dict[str, forms.Form]:
    def sent(action: str) -> Any:
        return request.POST if request.POST.get("action") == action else None

    length = shown_unit("length", system_of(request))
    unit = length if tie else SECOND
    initial: dict[str, Any] = {"unit": unit.name}
    if limits := _suggested(request, tie):
        initial |= {"start": round(unit.from_si(limits[0]), 3), "end": round(unit.from_si(limits[1]), 3)}
    return {
        "label": LabelForm(sent("label"), ties.duration_of(signal), initial),
        "drilling": DrillingTieForm(sent("drilling"), stored, upload, signal.origin is not None),
        "typed": TypedTieForm(sent("typed"), stored, length),
    }


def _suggested(request: SignedInRequest, tie: DepthTie | None) -> tuple[float, float] | None:
    """The stretch that a link asks to have labelled, by depth if the log has any."""
    try:
        start, end = float(request.GET["start_s"]), float(request.GET["end_s"])
    except (KeyError, ValueError):
        return None
    if not 0 <= start < end < math.inf:
        return None
    if tie:
        start, end = (float(depth[0]) for depth in tie.depths(np.array([start]), np.array([end])))
    if end <= start:
        messages.info(request, "The depths show no new hole in that stretch, so there is nothing to label.")
        return None
    return start, end


def _act(request: SignedInRequest, revision: Revision, every_form: dict[str, forms.Form]) -> bool:
    """Whether what was sent is done. If not, its form says why."""
    upload, action = revision.upload, request.POST.get("action", "")
    upload.well.project.require(request.user, Role.ENGINEER)
    form = every_form.get(action)
    if form and not form.is_valid():
        return False
    if isinstance(form, LabelForm):
        services.add_label(request.user, revision, form.mark, form.note)
    elif isinstance(form, DrillingTieForm | TypedTieForm):
        try:
            services.tie_log(request.user, revision, form.tie())
        except InputError as error:
            form.add_error(None, str(error))
            return False
    elif action == "untie":
        services.untie(request.user, upload)
    elif label := next((x for x in labels_of(upload) if str(x.pk) == request.POST.get("remove")), None):
        services.remove_label(request.user, label)
    return True


def _named(revision: Revision) -> tuple[Prediction, Track] | None:
    prediction = shown_prediction(revision)
    return (prediction, TRACK.validate_python(prediction.result)) if prediction else None


def _spectrum(revision: Revision) -> Spectrum:
    whole = Stretch.of(survey_of(revision))
    images = [whole.stft(axis) for axis in range(len(whole.survey.log.axes))]
    power_db = decibels(np.stack([image.power for image in images]))
    return Spectrum(images[0].time_s, images[0].frequency_hz, power_db)


def _tie_facts(tie: DepthTie, log: DepthLog, duration_s: float) -> dict[str, float]:
    known_s = min(tie.known_s[1], duration_s) - max(tie.known_s[0], 0)
    return {
        "top": log.depth_unit.from_si(tie.extent[0]),
        "base": log.depth_unit.from_si(tie.extent[1]),
        "off_bottom_s": round(known_s - float(np.sum(tie.end_s - tie.start_s))),
        "uncovered_s": round(duration_s - known_s),
    }


def _tops(log: DepthLog, fill: dict[str, Fill]) -> dict[str, Any]:
    found, shown = beds(log.cells), log.depth_unit.from_si
    top, base = log.tie.extent
    present = {bed.label for bed in found} | {s.label for s in log.labels if s.start < base and s.end > top}
    return {
        "tops": [(bed, shown(bed.top), shown(bed.base), fill[bed.label]) for bed in found[:LISTED]],
        "top_count": len(found),
        "first_s": next((bed.second for bed in found if not bed.reason), None),
        "legend": [(name, each) for name, each in fill.items() if name in present],
    }


def _labels(
    upload: Upload, rate_hz: float, log: DepthLog, tie: DepthTie | None, fill: dict[str, Fill]
) -> dict[str, Any]:
    """Those that bear on this log, with the ones that people drew first."""
    labels = labels_of(upload).select_related("table", "created_by")
    top, base = log.tie.extent
    near = [x for x in labels if x.log_id or (tie and x.start < base and x.end > top)]
    near.sort(key=lambda x: (1, x.start) if x.table_id else (0, -x.pk))
    unit_of = {True: SECOND, False: log.depth_unit}
    return {
        "labels": [
            (x, *map(unit.from_si, x.limits(rate_hz)), unit.name, fill[x.rock.name])
            for x in near[:LISTED]
            for unit in [unit_of[x.log_id is not None]]
        ],
        "label_count": len(near),
        "labels_elsewhere": len(labels) - len(near),
    }
