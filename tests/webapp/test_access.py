"""Walks every page, so that a new route is covered from the day it is added."""

import re
import subprocess
import sys

import pytest
from django.urls import URLResolver, get_resolver

from ml.lithology.demo import demo_logs
from tests.processes import ROOT
from tests.samples import buildup
from webapp.live.services import open_feed
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion
from webapp.wells.models import Role
from webapp.wells.services import invite

PUBLIC = {"", "healthz", "sign-in/", "setup/<str:secret>/", "join/<str:secret>/"}
HOSTILE = '<img src=x onerror="alert(1)">'


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif not prefix.startswith("api/"):  # test_api.py has those
            yield prefix + str(pattern.pattern)


def filled(route, pk):
    route = re.sub(r"<uuid:\w+>", "00000000-0000-0000-0000-000000000000", route.replace("<int:pk>", str(pk)))
    return "/" + re.sub(r"<\w+:\w+>", "1", route)


@pytest.fixture
def pages(owner, project, well, upload):
    """The URL of each route that names a row, for rows of the owner's project with markup in every name."""
    for named in (project, well):
        named.name = HOSTILE
        named.save()
    invite(owner, project, Role.VIEWER)
    gauge = upload(HOSTILE, buildup(f"Time (h),Pressure {HOSTILE.replace(chr(34), '')} (psia)"))
    log = upload(HOSTILE, demo_logs()[0].content)
    ModelVersion.objects.update(project=project)
    rows = {
        "projects": project,
        "wells": well,
        "members": owner.memberships.get(),
        "invitations": project.invitations.get(),
        "uploads": gauge,
        "jobs": gauge.latest.job,
        "models": ModelVersion.objects.first(),
        "tests": Prediction.objects.first(),
        "logs": log,
        "feeds": open_feed(owner, well, HOSTILE, 100, 1),
    }
    named = [route for route in routes() if "<int:pk>" in route and not route.startswith("account/")]
    return [filled(route, rows[route.split("/")[0]].pk) for route in named]


def test_nobody_gets_past_sign_in(client, owner):
    for route in set(routes()) - PUBLIC:
        for method in (client.get, client.post):
            assert method(filled(route, 1)).url.startswith("/sign-in/"), route


def test_members_see_names_as_text_and_outsiders_see_nothing(pages, teammate, outsider, browse):
    inside, outside = browse(teammate), browse(outsider)
    for url in [*pages, "/", "/jobs/"]:
        page = inside.get(url, follow=True)
        if "text/html" in page["Content-Type"]:
            assert page.status_code < 500 and "<img src=x" not in page.text, url
    assert sum(inside.get(url).status_code == 200 for url in pages) >= 10
    for url in pages:
        statuses = {method(url).status_code for method in (outside.get, outside.post)}
        assert statuses - {405} == {404}, url
    for url in ("/", "/jobs/"):
        assert "onerror" not in outside.get(url).text


def test_the_web_process_never_imports_torch():
    script = (
        "import sys, webapp.wsgi, webapp.urls, webapp.templatetags.wellread; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", script], cwd=ROOT) == 0
