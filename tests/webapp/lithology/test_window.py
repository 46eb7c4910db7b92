import pytest
from django.urls import reverse

from webapp.jobs.services import cancel
from webapp.lithology.models import Explanation


@pytest.fixture
def url(demo, upload, drilling):
    log = upload("run.wav", drilling)
    return reverse("lithology:window", args=[log.pk, log.analysed.predictions.get().pk])


def test_a_heatmap_is_worked_out_once_for_every_member_and_rock(
    url, owner, teammate, browse, run_jobs, figures
):
    assert "Working out" in browse(teammate).post(url, {"second": 1.7}).text
    run_jobs()
    named = browse(teammate).get(url, {"second": 1.7})
    other = browse(owner).post(url, {"second": 1, "rock": "mudstone"})
    assert "1 to 2 s" in named.text and "hx-get" not in named.text
    (image, heat), (same_image, other_heat) = (figures(page)["gradcam"]["data"] for page in (named, other))
    assert image == same_image and heat != other_heat
    explanation = Explanation.objects.get()
    assert (explanation.window, explanation.job.queue, explanation.job.attempt) == (1, "interactive", 1)


def test_an_outsider_sees_and_starts_nothing(url, outsider, browse):
    for method in (browse(outsider).get, browse(outsider).post):
        assert method(url, {"second": 0}).status_code == 404
    assert not Explanation.objects.exists()


def test_a_window_with_no_name_says_why_and_needs_no_job(url, owner, browse):
    assert "Unknown: off bottom" in browse(owner).post(url, {"second": 3}).text
    assert not Explanation.objects.exists()


def test_a_choice_outside_the_track_is_told_the_range(url, owner, browse):
    for choice in ({}, *({"second": s} for s in (-1, 4, "nan", "x")), {"second": 0, "rock": "granite"}):
        assert "from 0 to under 4 s" in browse(owner).post(url, choice).text
    assert not Explanation.objects.exists()


def test_a_stopped_job_ends_the_waiting_and_another_click_restarts_it(url, owner, browse):
    browse(owner).post(url, {"second": 0})
    cancel(owner, Explanation.objects.get().job)
    stopped = browse(owner).get(url, {"second": 0}).text
    assert "Cancelled" in stopped and "hx-get" not in stopped
    assert "Working out" in browse(owner).post(url, {"second": 0}).text
