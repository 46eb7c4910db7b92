"""The HTTP API. Each route calls the same service as the page that does the same."""

from datetime import datetime
from typing import Any, Literal

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Body, Field, File, Form, NinjaAPI, Schema, UploadedFile
from ninja.errors import ValidationError
from ninja.pagination import paginate
from ninja.security import HttpBearer

from ml.errors import InputError
from ml.formats.inputs import parse_toml
from ml.formats.reading import Summary
from ml.formats.store import load_reading
from webapp.accounts.services import token_owner
from webapp.http import TokenRequest
from webapp.live import api as live
from webapp.live.services import Conflict
from webapp.predictions.models import Prediction, history
from webapp.uploads import services as uploads
from webapp.uploads.models import Upload, with_revisions
from webapp.uploads.storage import check_size, keep_chunks
from webapp.wells import services as wells
from webapp.wells.models import Project, Role, Well


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return token_owner(token)


class Name(Schema):
    name: str


class Named(Name):
    id: int


class UploadStatus(Named):
    sha256: str
    revision: int = Field(alias="latest.number")
    state: Literal["queued", "running", "needs-input", "done", "failed"] = Field(alias="latest.state")
    error: str = Field(alias="latest.job.error")
    inputs: dict[str, Any] = Field(alias="latest.inputs")
    reading: Summary | None

    @staticmethod
    def resolve_reading(upload: Upload) -> Summary | None:
        return load_reading(upload.latest.reading_folder).summary if upload.latest.reading_key else None


class HistoryItem(Schema):
    id: int
    upload: int = Field(alias="revision.upload_id")
    revision: int = Field(alias="revision.number")
    model_sha256: str = Field(alias="model_version.sha256")
    task: str
    subject: str
    finding: str
    verdict: str
    recorded: datetime | None
    created: datetime


api = NinjaAPI(title="Wellread", version="1", auth=Bearer(), docs_url=None, urls_namespace="api")
api.add_router("", live.router)


@api.exception_handler(InputError)
def unusable(request: HttpRequest, error: Any) -> HttpResponse:
    return api.create_response(
        request, {"detail": str(error)}, status=409 if isinstance(error, Conflict) else 422
    )


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: Any) -> HttpResponse:
    faults = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors)
    return api.create_response(request, {"detail": faults}, status=422)


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: Any) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.post("/projects", response=Named)
def create_project(request: TokenRequest, body: Name) -> Project:
    return wells.create_project(request.auth, body.name)


@api.post("/projects/{int:id}/wells", response=Named)
def create_well(request: TokenRequest, id: int, body: Name) -> Well:
    return wells.create_well(
        request.auth, get_object_or_404(Project.visible_to(request.auth), pk=id), body.name
    )


@api.post("/wells/{int:id}/uploads", response=UploadStatus)
def create_upload(request: TokenRequest, id: int, file: File[UploadedFile], inputs: Form[str] = "") -> Upload:
    """Send a file, and optionally its inputs as TOML text. The same bytes give the same id."""
    well = get_object_or_404(Well.visible_to(request.auth), pk=id)
    well.project.require(request.auth, Role.FIELD)
    check_size(file.size or 0)
    if attached := request.FILES.get("inputs"):
        inputs = attached.read(1 << 22).decode("utf-8-sig", "replace")
    written = parse_toml(inputs)
    upload, _ = uploads.add_upload(request.auth, well, file.name or "", keep_chunks(file.chunks()), written)
    return _visible_upload(request, upload.pk)


@api.get("/uploads/{int:id}", response=UploadStatus)
def get_upload(request: TokenRequest, id: int) -> Upload:
    return _visible_upload(request, id)


@api.post("/uploads/{int:id}/inputs", response=UploadStatus)
def change_inputs(request: TokenRequest, id: int, changes: Body[dict[str, Any]]) -> Upload:
    """Answer the open questions or change any input, and run again. A null removes an input."""
    uploads.revise(request.auth, _visible_upload(request, id), changes)
    return _visible_upload(request, id)


@api.get("/wells/{int:id}/history", response=list[HistoryItem])
@paginate
def get_history(request: TokenRequest, id: int) -> QuerySet[Prediction]:
    return history(get_object_or_404(Well.visible_to(request.auth), pk=id))


def _visible_upload(request: TokenRequest, id: int) -> Upload:
    return get_object_or_404(Upload.visible_to(request.auth).prefetch_related(with_revisions()), pk=id)


def api_urls() -> tuple[list[Any], str, str]:
    """The routes, which take a token in place of a session."""
    urls = api.urls
    for pattern in urls[0]:
        login_not_required(pattern.callback)  # type: ignore[type-var]
    return urls
