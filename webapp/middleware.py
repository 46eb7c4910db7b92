"""What every request must pass."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django_htmx.http import HttpResponseClientRefresh

from ml.errors import InputError
from webapp.uploads.storage import check_size

_FORM_OVERHEAD_BYTES = 1 << 20

View = Callable[[HttpRequest], HttpResponse]


def refuse_oversized(get_response: View) -> View:
    """Refuse by the stated length, before any of the body is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        try:
            check_size(int(length) - _FORM_OVERHEAD_BYTES if length.isdecimal() else 0)
        except InputError as error:
            return JsonResponse({"detail": str(error)}, status=413)
        return get_response(request)

    return middleware


class CompressPages(GZipMiddleware):
    """Plots make pages large, and a rig's link is slow. Downloads go out as they were stored."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in user unless it says otherwise."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # Scripts follow a redirect silently, and would take the sign-in page for their answer.
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        if "Tus-Resumable" in request.headers:
            return HttpResponse("Sign in again, then choose the file once more to resume.", status=401)
        return super().handle_no_permission(request, view_func)
