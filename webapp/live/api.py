"""The API routes of live feeds."""

import json

import numpy as np
from django.core.exceptions import RequestDataTooBig
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from ml.errors import InputError
from ml.types import Floats
from webapp.http import TokenRequest
from webapp.live import services, signal
from webapp.live.models import Feed
from webapp.wells.models import Well

router = Router()

_CHUNK_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            "application/json": {"schema": {"type": "array", "items": {"type": "array", "items": {}}}},
        },
    }
}


class NewFeed(Schema):
    name: str
    sample_rate_hz: float
    axes: int


class Receipt(Schema):
    id: int
    samples: int


class FeedStatus(Receipt, NewFeed):
    missing: list[tuple[int, int]]
    closed: bool
    upload: int | None = Field(alias="upload_id")

    @staticmethod
    def resolve_missing(feed: Feed) -> list[tuple[int, int]]:
        return signal.missing(feed, 0, feed.samples)

    @staticmethod
    def resolve_closed(feed: Feed) -> bool:
        return feed.closing_id is not None


@router.post("/wells/{int:id}/feeds", response=FeedStatus)
def open_feed(request: TokenRequest, id: int, body: NewFeed) -> Feed:
    """Open a live log, or find the open one of that name."""
    well = get_object_or_404(Well.visible_to(request.auth), pk=id)
    return services.open_feed(request.auth, well, body.name, body.sample_rate_hz, body.axes)


@router.get("/feeds/{int:id}", response=FeedStatus)
def get_feed(request: TokenRequest, id: int) -> Feed:
    return get_object_or_404(Feed.visible_to(request.auth), pk=id)


@router.put("/feeds/{int:id}/chunks/{int:start}", response=Receipt, openapi_extra=_CHUNK_BODY)
def put_chunk(request: TokenRequest, id: int, start: int) -> Feed:
    """Samples from number `start`: little-endian float32 frames, or JSON rows of a value per axis."""
    feed = get_feed(request, id)
    return services.append(request.auth, feed, start, _samples(request, feed.axes))


@router.post("/feeds/{int:id}/close", response=FeedStatus)
def close_feed(request: TokenRequest, id: int) -> Feed:
    """Take no more chunks, and keep the log as an upload of the well."""
    return services.close(request.auth, get_feed(request, id))


def _samples(request: TokenRequest, axes: int) -> Floats:
    try:
        if request.content_type == "application/json":
            with np.errstate(over="ignore"):
                return np.array(json.loads(request.body), np.float32, ndmin=2).T
        if request.content_type == "application/octet-stream":
            return np.frombuffer(request.body, "<f4").reshape(-1, axes).T
    except RequestDataTooBig:
        raise InputError(
            f"A chunk is at most {services.MAX_CHUNK_BYTES / 1e6:g} MB. Send shorter ones."
        ) from None
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InputError(f"The chunk is not a whole number of samples of {axes} numbers each.") from None
    raise InputError("Send a chunk as application/octet-stream or application/json.")
