"""The tus 1.0 protocol for resumable uploads: its core and its creation extension."""

import base64
import errno
import re
from uuid import UUID

from django.http import HttpResponse, UnreadablePostError
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from ml.errors import InputError
from webapp.http import SignedInRequest
from webapp.uploads import transfers
from webapp.uploads.models import Transfer
from webapp.wells.models import Well

_SILENCE_S = 20


@require_POST
def create(request: SignedInRequest, pk: int) -> HttpResponse:
    well = get_object_or_404(Well.visible_to(request.user), pk=pk)
    try:
        transfer = transfers.begin(request.user, well, _file_name(request), _count(request, "Upload-Length"))
    except InputError as error:
        return _reply(413, str(error))
    except ValueError:
        return _reply(400, "Upload-Length or Upload-Metadata is malformed.")
    response = _position(transfer, 201)
    response["Location"] = reverse("uploads:transfer", args=[transfer.key])
    return response


@require_http_methods(["HEAD", "PATCH"])
def resume(request: SignedInRequest, key: UUID) -> HttpResponse:
    transfer = get_object_or_404(request.user.transfers, key=key, well__in=Well.visible_to(request.user))
    try:
        if request.method == "HEAD":
            return _position(transfer, 200)
        offset = _count(request, "Upload-Offset")
        if offset + _count(request, "Content-Length") > transfer.size:
            return _reply(413, "More bytes were sent than the file was said to hold.")
        if connection := request.META.get("gunicorn.socket"):
            connection.settimeout(
                _SILENCE_S
            )  # or a link that died without a word holds the transfer for ever
        transfers.append(transfer, offset, request.read)
        return _position(transfer, 204)
    except transfers.OutOfStep:
        # The client retries on both, but starts the file afresh if a HEAD gives anything but 423.
        return _reply(423 if request.method == "HEAD" else 409)
    except ValueError:
        return _reply(400, "Upload-Offset or Content-Length is malformed.")
    except OSError as error:
        if error.errno == errno.ENOSPC:
            return _reply(
                507, "The server's disk is full. Tell whoever runs Wellread, then send the file again."
            )
        if isinstance(error, UnreadablePostError):
            return _reply(408)
        raise


def _position(transfer: Transfer, status: int) -> HttpResponse:
    transfers.finish_if_whole(transfer)
    response = _reply(status)
    response["Upload-Offset"] = transfer.received
    response["Upload-Length"] = transfer.size
    if transfer.upload:
        response["Wellread-Upload"] = transfer.upload.get_absolute_url()
        response["Wellread-Repeat"] = int(transfer.is_repeat)
    return response


def _reply(status: int, text: str = "") -> HttpResponse:
    headers = {"Tus-Resumable": "1.0.0", "Cache-Control": "no-store"}
    return HttpResponse(text, "text/plain; charset=utf-8", status, headers=headers)


def _count(request: SignedInRequest, header: str) -> int:
    count = int(request.headers.get(header, ""))
    if count < 0:
        raise ValueError(header)
    return count


def _file_name(request: SignedInRequest) -> str:
    found = re.search(r"(?:^|,)filename ([^,]*)", request.headers.get("Upload-Metadata", ""))
    return base64.b64decode(found[1]).decode(errors="replace") if found else ""
