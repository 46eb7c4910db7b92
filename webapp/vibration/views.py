"""The signal page, and the parts that it fetches for the stretch in view."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe
from plotly.io.json import to_json_plotly

from ml.vibration.comparison import Rock, compare
from ml.vibration.stretch import FEWEST_SAMPLES, Stretch
from webapp.display import significant
from webapp.http import SignedInRequest
from webapp.lithology.services import plotted
from webapp.uploads.models import Revision, Upload
from webapp.vibration import figures, tables
from webapp.vibration.forms import ViewForm
from webapp.vibration.grouping import grouping
from webapp.vibration.services import survey_of
from webapp.wells.models import Role

MOST_IN_STRIP = 400
ROCK_COLUMNS = 250
Part = dict[str, Any]  # by the id of an element: its figure, or its HTML


@require_safe
def signal(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision = plotted(upload, request.GET.get("revision", ""))
    if revision is None:
        return redirect(upload)
    survey = survey_of(revision)
    form = ViewForm(request.GET, survey)
    groups = grouping(revision, survey)
    longest = sorted(groups.stretches, key=lambda named: named.start_s - named.end_s)[:MOST_IN_STRIP]
    context = {
        "upload": upload,
        "revision": revision,
        "survey": survey,
        "form": form,
        "range_s": (form.stretch if form.is_valid() else Stretch.of(survey)).range_s,
        "fewest": FEWEST_SAMPLES,
        "grouping": groups,
        "strip": [(named, groups.colours[named.name]) for named in longest],
        "faults": [(fault, tables.axes_of(fault, survey)) for fault in survey.faults],
        "zones": tables.zone_rows(survey.zones),
        "may_label": upload.well.project.allows(request.user, Role.ENGINEER),
    }
    return render(request, "vibration/signal.html", context)


@require_safe
def part(request: SignedInRequest, pk: int, name: str) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision = plotted(upload, request.GET.get("revision", ""))
    if revision is None or name not in PARTS:
        raise Http404
    form = ViewForm(request.GET, survey_of(revision))
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_json(), content_type="application/json")
    return HttpResponse(to_json_plotly(PARTS[name](form, revision)), content_type="application/json")


def _waveform(form: ViewForm, revision: Revision) -> Part:
    return {"waveform": figures.waveform(form.stretch)}


def _stft(form: ViewForm, revision: Revision) -> Part:
    return {"stft": figures.stft(form.stretch, [form.chosen_axis], form.is_log)}


def _scalogram(form: ViewForm, revision: Revision) -> Part:
    return {"scalogram": figures.scalogram(form.stretch, form.chosen_axis)}


def _spectrum(form: ViewForm, revision: Revision) -> Part:
    stretch, spectrum = form.stretch, form.stretch.spectrum()
    resolution = significant(spectrum.edges_hz[1] - spectrum.edges_hz[0], 2)
    return {
        "spectrum": figures.spectrum(stretch, spectrum, form.is_log),
        "resolution": f"{resolution} Hz {'bins' if stretch.is_close else 'bands and wider'}",
    }


def _indicators(form: ViewForm, revision: Revision) -> Part:
    stretch, whole = form.stretch, Stretch.of(form.survey)
    shown = {"Whole log": whole} if stretch == whole else {"In view": stretch, "Whole log": whole}
    axes, groups = form.survey.log.axes, []
    for title, one in shown.items():
        found = one.indicators()
        rows = tables.indicator_rows([(found, axis) for axis in range(len(axes))])
        groups.append((title, zip(axes, figures.AXIS_COLOURS, rows, strict=False)))
    context = {"headings": tables.HEADINGS, "groups": groups}
    return {"indicators": render_to_string("vibration/indicators.html", context)}


def _rocks(form: ViewForm, revision: Revision) -> Part:
    groups = grouping(revision, form.survey)
    comparison = compare(form.survey, groups.stretches)
    rocks, table = comparison.rocks, []
    for axis, name in enumerate(form.survey.log.axes):
        rows = tables.indicator_rows([(rock.indicators, axis) for rock in rocks])
        labels = [f"{rock.name} ({significant(rock.duration_s)} s)" for rock in rocks]
        table.append((name, zip(labels, [groups.colours[rock.name] for rock in rocks], rows, strict=True)))
    context = {
        "headings": tables.HEADINGS,
        "groups": table,
        "left_out": comparison.left_out + groups.left_out,
    }
    found: Part = {"rock-indicators": render_to_string("vibration/indicators.html", context)}
    if rocks:
        found["rock-spectra"] = figures.rock_spectra(rocks, groups.colours, form.chosen_axis, form.is_log)
    return found


def _rock_stft(form: ViewForm, revision: Revision) -> Part:
    rocks = _compared(form, revision)
    images = [rock.excerpt.stft(form.chosen_axis, ROCK_COLUMNS) for rock in rocks]
    return {"rock-stft": figures.rock_images(rocks, images, form.is_log)} if rocks else {}


def _rock_scalogram(form: ViewForm, revision: Revision) -> Part:
    rocks = _compared(form, revision)
    images = [rock.excerpt.scalogram(form.chosen_axis, ROCK_COLUMNS) for rock in rocks]
    return {"rock-scalogram": figures.rock_images(rocks, images, is_log=True)} if rocks else {}


def _compared(form: ViewForm, revision: Revision) -> tuple[Rock, ...]:
    return compare(form.survey, grouping(revision, form.survey).stretches).rocks


PARTS: dict[str, Callable[[ViewForm, Revision], Part]] = {
    "waveform": _waveform,
    "stft": _stft,
    "scalogram": _scalogram,
    "spectrum": _spectrum,
    "indicators": _indicators,
    "rocks": _rocks,
    "rock-stft": _rock_stft,
    "rock-scalogram": _rock_scalogram,
}
