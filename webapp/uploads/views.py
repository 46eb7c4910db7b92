import json
from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from ml.formats.store import load_reading
from webapp.display import system_of
from webapp.http import SignedInRequest
from webapp.predictions.models import history
from webapp.uploads import services
from webapp.uploads.figures import reading_figure
from webapp.uploads.forms import InputsForm, PropertiesForm, ReadingForm
from webapp.uploads.models import Upload, with_revisions
from webapp.wells.models import Role


def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    return _page(request, _visible(request, pk))


def _page(request: SignedInRequest, upload: Upload) -> HttpResponse:
    sent = request.POST.get("form")
    context: dict[str, Any] = {}
    forms: dict[str, InputsForm] = {}
    if read := upload.last_read:
        reading = load_reading(read.reading_folder)
        summary = reading.summary
        context = {"summary": summary, "figure": reading_figure(reading.data, system_of(request))}
        for name, questions in (("answer", summary.questions), ("correct", summary.settings)):
            if questions:
                forms[name] = ReadingForm(request.POST if sent == name else None, upload, questions, name)
        if summary.kind == "gauge":
            data = request.POST if sent == "properties" else None
            forms["properties"] = PropertiesForm(data, upload, system_of(request))
    if sent == "rerun" or (sent in forms and forms[sent].is_valid()):
        services.revise(request.user, upload, forms[sent].changes() if sent in forms else {})
        return redirect("uploads:result", upload.pk)
    context |= {
        "upload": upload,
        "revision": upload.latest,
        "forms": forms,
        "predictions": history(upload.well).filter(revision__upload=upload).order_by("pk"),
        "is_engineer": upload.well.project.allows(request.user, Role.ENGINEER),
        "may_edit": upload.well.project.allows(request.user, Role.FIELD),
    }
    return render(request, "uploads/detail.html", context)


def result(request: SignedInRequest, pk: int) -> HttpResponse:
    """Go to what most people want of an upload: its main answer, or else its own page."""
    upload = _visible(request, pk)
    if upload.latest.job.is_active:
        return _page(request, upload)  # not a redirect, during which the job might end unnoticed
    if upload.latest.state != "done":
        return redirect(upload)
    if upload.latest.kind == "vibration":
        return redirect("lithology:log", upload.pk)
    return redirect(
        history(upload.well).filter(revision__upload=upload).order_by("-weight").first() or upload
    )


def download(request: SignedInRequest, pk: int) -> FileResponse:
    upload = _visible(request, pk)
    return FileResponse(
        upload.path.open("rb"),
        as_attachment=True,
        filename=upload.name,
        content_type="application/octet-stream",
    )


def download_inputs(request: SignedInRequest, pk: int) -> HttpResponse:
    """The inputs as the TOML file that the commands read from beside the data."""
    upload = _visible(request, pk)
    inputs = dict(upload.latest.inputs)
    if "rates_file" in inputs:
        inputs["rates_file"] = services.rates_upload(upload.well, inputs["rates_file"]).name
    # Strings, numbers and lists are written alike in JSON and TOML.
    text = "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in inputs.items())
    stem = upload.name.removesuffix(".gz").rsplit(".", 1)[0]
    disposition = content_disposition_header(True, f"{stem}.toml")
    return HttpResponse(text, "application/toml", headers={"Content-Disposition": disposition})


def _visible(request: SignedInRequest, pk: int) -> Upload:
    uploads = Upload.visible_to(request.user).select_related("well__project")
    return get_object_or_404(uploads.prefetch_related(with_revisions()), pk=pk)
