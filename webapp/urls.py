from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.urls import include, path

from webapp.api import api_urls
from webapp.wells.views.projects import home


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})


urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz),
    path("api/v1/", api_urls()),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.wells.urls")),
    path("", include("webapp.uploads.urls")),
    path("feeds/", include("webapp.live.urls")),
    path("jobs/", include("webapp.jobs.urls")),
    path("", include("webapp.training.urls")),
    path("", include("webapp.welltests.urls")),
    path("logs/", include("webapp.lithology.urls")),
    path("logs/", include("webapp.vibration.urls")),
    path("", include("webapp.labels.urls")),
]
