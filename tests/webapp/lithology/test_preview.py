import pytest

from webapp.jobs.services import cancel
from webapp.lithology.models import Preview
from webapp.plots import new_figure
from webapp.predictions.models import Prediction, history
from webapp.vibration import panels


@pytest.fixture
def page(upload, drilling):
    return f"/logs/{upload('run.wav', drilling).pk}/"


def test_a_preview_is_marked_and_stays_out_of_the_history(page, owner, teammate, well, browse, run_jobs):
    assert "Waiting for a worker" in browse(owner).post(f"{page}names/", follow=True).text
    run_jobs()
    shown = browse(teammate).get(page).text
    assert "Fine gravel sandstone" in shown and "A preview, not evidence" in shown
    assert not history(well)
    assert "sandstone" not in browse(owner).get(well.get_absolute_url()).text


def test_asking_twice_makes_one_preview(page, owner, browse, run_jobs):
    for _ in range(2):
        browse(owner).post(f"{page}names/")
        run_jobs()
    assert Prediction.objects.count() == 1


def test_a_cancelled_preview_can_be_asked_for_again(page, owner, browse, run_jobs):
    browse(owner).post(f"{page}names/")
    cancel(owner, Preview.objects.get().job)
    assert "Cancelled by olivia" in browse(owner).get(page).text
    browse(owner).post(f"{page}names/")
    run_jobs()
    assert Prediction.objects.get().is_preview


def test_viewers_and_outsiders_cannot_ask(page, teammate, outsider, browse):
    assert browse(teammate).post(f"{page}names/").status_code == 403
    assert browse(outsider).post(f"{page}names/").status_code == 404
    assert not Preview.objects.exists()


def test_a_preview_that_ends_while_the_page_is_built_is_not_lost(page, owner, browse, run_jobs, monkeypatch):
    browse(owner).post(f"{page}names/")
    monkeypatch.setattr(
        panels, "new_figure", lambda *args, **layout: run_jobs() or new_figure(*args, **layout)
    )
    shown = browse(owner).get(page).text
    assert Prediction.objects.exists()
    assert "/progress/" in shown or "A preview, not evidence" in shown
