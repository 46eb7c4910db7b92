import json
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from ml.errors import InputError
from ml.lithology.preprocessing import Preprocessing
from webapp.http import SignedInRequest
from webapp.live import figures, services, signal
from webapp.live.models import Feed
from webapp.training.services import project_model
from webapp.wells.models import Role

_WAVEFORM_S, _WAVEFORM_SAMPLES = 60, 1_200_000
_ROCK_WINDOWS = 600


def feed(request: SignedInRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed.visible_to(request.user), pk=pk)
    if feed.upload_id:
        return redirect("uploads:result", feed.upload_id)
    context = {
        "feed": feed,
        "version": project_model(feed.well.project),
        "may_close": feed.well.project.allows(request.user, Role.FIELD),
    }
    return render(request, "live/feed.html", context)


@never_cache
def latest(request: SignedInRequest, pk: int) -> JsonResponse:
    """What the page shows now. The plots are left out if the page has `seen` them."""
    feed = get_object_or_404(Feed.visible_to(request.user), pk=pk)
    state: dict[str, Any] = {
        "changes": feed.changes,
        "closed": feed.closing_id is not None,
        "stopped": feed.naming is not None and feed.naming.is_stopped,
        "duration_s": feed.duration_s,
        "age_s": feed.advanced and (timezone.now() - feed.advanced).total_seconds(),
    }
    if feed.samples and not state["closed"] and request.GET.get("seen") != str(feed.changes):
        state |= _waveform(feed) | _rock(feed)
    return JsonResponse(state)


@require_POST
def close(request: SignedInRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed.visible_to(request.user), pk=pk)
    try:
        services.close(request.user, feed)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(feed)


def _waveform(feed: Feed) -> dict[str, Any]:
    rate = feed.sample_rate_hz
    span = min(round(_WAVEFORM_S * rate), _WAVEFORM_SAMPLES)
    start = max(0, feed.samples - span)
    figure = figures.waveform(signal.read(feed, start, feed.samples), start / rate, rate, span / rate)
    return {"waveform": json.loads(figure.to_json())}


def _rock(feed: Feed) -> dict[str, Any]:
    version = project_model(feed.well.project)
    if version is None:
        return {}
    window_s = Preprocessing.of(version.card).window_s
    earliest = feed.duration_s / window_s - _ROCK_WINDOWS
    windows = list(feed.windows.filter(model_version=version, number__gte=earliest).order_by("number"))
    figure = figures.rock(windows, version.card.classes["lithology"], window_s, _ROCK_WINDOWS * window_s)
    state = {"rock": json.loads(figure.to_json())}
    if windows:
        last = windows[-1]
        name = (
            f"No rock name: {last.reason}"
            if last.reason
            else f"{last.label.capitalize()}, {last.confidence:.0%}"
        )
        state["newest"] = f"{name} (to {(last.number + 1) * window_s:,.0f} s)"
    return state
