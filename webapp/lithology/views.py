from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from ml.formats.reading import Vibration
from ml.lithology.heatmaps import Heatmaps
from ml.lithology.preprocessing import hertz
from ml.lithology.sensor import sample_rate
from ml.vibration.stretch import Stretch
from webapp.http import SignedInRequest
from webapp.lithology import figures, services
from webapp.lithology.findings import shown_track
from webapp.lithology.forms import WindowForm
from webapp.lithology.palette import fills
from webapp.predictions.models import Prediction
from webapp.training.models import Task
from webapp.training.services import project_model, shipped_model
from webapp.uploads.models import Revision, Upload
from webapp.vibration.figures import stft, waveform
from webapp.vibration.services import survey_of
from webapp.vibration.tables import fault_notes
from webapp.wells.models import Role

BEDS_LISTED = 500


def log(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision = services.plotted(upload, request.GET.get("revision", ""))
    if revision is None:
        return redirect(upload)
    survey = survey_of(revision)
    signal, duration_s, whole = survey.log, survey.duration_s, Stretch.of(survey)
    # In this order, so that a preview that ends meanwhile shows as running or as done, never as neither.
    offered = offer(request, revision, signal)
    prediction = services.shown_prediction(revision)
    context = {
        "upload": upload,
        "revision": revision,
        "signal": signal,
        "duration_s": duration_s,
        "rate": hertz(sample_rate(signal)),
        "notes": fault_notes(survey),
        "waveform": waveform(whole),
        "spectrograms": stft(whole, range(len(signal.axes))),
        **offered,
        **(_lithology(prediction, duration_s) if prediction else {}),
    }
    return render(request, "lithology/log.html", context)


@require_POST
def name_rock(request: SignedInRequest, pk: int) -> HttpResponse:
    """With the project's model or, if it has none, as a preview."""
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    if revision := services.plotted(upload):
        has_model = project_model(upload.well.project)
        (services.ask_for_names if has_model else services.ask_for_preview)(request.user, revision)
    return redirect("labels:log" if request.POST.get("tab") == "depth" else "lithology:log", pk)


def window(request: SignedInRequest, pk: int, prediction_pk: int) -> HttpResponse:
    """The panel for one window. A POST asks for its Grad-CAM, and a GET looks whether that is ready."""
    tracks = Prediction.visible_to(request.user).filter(revision__upload=pk, task=Task.LITHOLOGY)
    prediction = get_object_or_404(tracks, pk=prediction_pk)
    track = shown_track(prediction)
    form = WindowForm(request.POST or request.GET, track)
    if not form.is_valid():
        return render(request, "lithology/window.html", {"track": track})
    chosen = track.windows[form.index]
    context: dict[str, Any] = {
        "window": chosen,
        "start_s": form.index * track.window_s,
        "end_s": (form.index + 1) * track.window_s,
    }
    if not chosen.reason:
        if request.method == "POST":
            services.ask_for_explanation(request.user, prediction, form.index)
        # One query, so that a job that is done always comes with its heatmaps.
        explanation = get_object_or_404(prediction.explanations.select_related("job"), window=form.index)
        rock = form.cleaned_data["rock"] or chosen.label
        context |= {"job": explanation.job, "rock": rock, "query": form.cleaned_data}
        fill = fills(track.classes)
        context["odds"] = [
            (name, fill[name], p) for name, p in zip(track.classes, chosen.probabilities, strict=True)
        ]
        context["is_smoothed"] = track.confidence(chosen) != max(chosen.probabilities)
        if explanation.content:
            maps = Heatmaps.from_bytes(bytes(explanation.content))
            context |= {"figure": figures.grad_cam(maps, rock), "has_evidence": maps.of(rock).any()}
    return render(request, "lithology/window.html", context)


def _lithology(prediction: Prediction, duration_s: float) -> dict[str, Any]:
    track = shown_track(prediction)
    beds, fill = track.beds(), fills(track.classes)
    return {
        "prediction": prediction,
        "track": track,
        "track_figure": figures.lithology(track, duration_s),
        "shares": [(label, fill[label], share) for label, share in track.shares().items()],
        "beds": [(bed, fill[bed.label]) for bed in beds[:BEDS_LISTED]],
        "bed_count": len(beds),
        "first_s": next((bed.start_s for bed in beds if not bed.reason), None),
        "last_s": track.duration_s - track.window_s,
    }


def offer(request: SignedInRequest, revision: Revision, signal: Vibration) -> dict[str, Any]:
    """What "lithology/offer.html" needs: the way to rock names from the project's model, or to a preview."""
    project = revision.upload.well.project
    own = project_model(project)
    version = own or shipped_model("lithology")
    preview = revision.previews.select_related("job").filter(model_version=version).first()
    return {
        "own_model": own,
        "refusal": services.refusal(signal, version),
        "naming": services.naming_job(revision, own) if own else preview and preview.job,
        "may_ask": revision == services.plotted(revision.upload) and project.allows(request.user, Role.FIELD),
    }
