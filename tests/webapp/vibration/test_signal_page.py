import base64

import numpy as np
import pytest

from ml.lithology.demo import demo_well, wav
from ml.lithology.rocks import Stretch
from tests.samples import buildup
from webapp.labels.models import Label, RockClass
from webapp.lithology.services import ask_for_preview
from webapp.vibration.views import PARTS

SAMPLES = np.random.default_rng(0).standard_normal((3, 160_000)) * np.repeat([1, 5], 80_000)
SAMPLES[1, 20_000:30_000] = 0
MARKUP = "<b>shale</b>"


@pytest.fixture
def log(upload):
    return upload("run.wav", wav(SAMPLES))


@pytest.fixture
def url(log):
    return f"/logs/{log.pk}/signal/"


def test_members_see_every_part_and_only_engineers_are_offered_labels(url, owner, teammate, outsider, browse):
    for member in (owner, teammate):
        page = browse(member).get(url).text
        assert "2 suggested zones" in page and "1 faulty stretch" in page and "By the suggested zones" in page
        assert ("/depth/?start_s=0&amp;end_s=" in page) == (member == owner)
    for name in PARTS:
        assert browse(teammate).get(f"{url}{name}/?start=1&end=2&axis=1&scale=log").json()
        assert browse(outsider).get(f"{url}{name}/").status_code == 404
    assert browse(outsider).get(url).status_code == 404


def test_a_close_view_holds_the_very_samples(url, owner, browse):
    figure = browse(owner).get(f"{url}waveform/?start=5&end=5.001").json()["waveform"]
    shown = np.frombuffer(base64.b64decode(figure["data"][2]["y"]["bdata"]), np.float32)
    assert shown == pytest.approx(0.9 * SAMPLES[2, 100_000:100_021] / np.abs(SAMPLES).max(), abs=1e-4)


def test_a_bad_range_is_refused_and_one_that_overhangs_is_trimmed(url, owner, browse):
    client = browse(owner)
    for query in ("start=3&end=2", "start=9", "end=-1", "start=nan", "end=inf", "start=x", "axis=3"):
        assert client.get(f"{url}stft/?{query}").status_code == 400, query
        assert "cannot be shown" in client.get(f"{url}?{query}").text
    figure = client.get(f"{url}waveform/?start=-1e308&end=1e308").json()["waveform"]
    assert figure["layout"]["xaxis"]["range"] == [0, 8]
    assert client.get(f"{url}scalogram/?start=7.9999999").status_code == 200
    assert client.get(f"{url}other/").status_code == 404


def test_labels_come_before_a_preview_and_stay_text(log, url, owner, project, browse, run_jobs):
    client = browse(owner)
    rock = RockClass.objects.create(project=project, name=MARKUP)
    Label.objects.create(well=log.well, log=log, rock=rock, start=4, end=8, created_by=owner)
    ask_for_preview(owner, log.latest)
    run_jobs()
    page, parts = client.get(url).text, client.get(f"{url}rocks/").json()
    assert "By this log's labels" in page and MARKUP not in page + str(parts)
    assert [trace["name"] for trace in parts["rock-spectra"]["data"]] == ["&lt;b&gt;shale&lt;/b&gt;"]


def test_a_preview_is_marked_as_one(upload, owner, browse, run_jobs):
    log = upload("run.wav", wav(demo_well((Stretch("mudstone", 4),), 0).samples))
    ask_for_preview(owner, log.latest)
    run_jobs()
    page = browse(owner).get(f"/logs/{log.pk}/signal/").text
    assert "By the predicted beds" in page and "A preview, not evidence" in page


def test_a_silent_log_has_every_view(upload, owner, browse):
    url = f"/logs/{upload('dead.wav', wav(np.ones((1, 4000)))).pk}/signal/"
    assert "nothing to compare" in browse(owner).get(url).text
    assert all(browse(owner).get(f"{url}{name}/").status_code == 200 for name in PARTS)
    assert "No signal" in browse(owner).get(f"{url}spectrum/").text


def test_a_gauge_file_has_no_signal_page(upload, owner, browse):
    gauge = upload("gauge.csv", buildup())
    assert browse(owner).get(f"/logs/{gauge.pk}/signal/").url == gauge.get_absolute_url()
