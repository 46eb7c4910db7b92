import shutil

import numpy as np
import pytest

from ml.lithology.demo import wav
from tests import drilled
from tests.samples import buildup, unclocked_vibration
from webapp.predictions.models import Prediction, history
from webapp.training.lithology import use_model
from webapp.training.services import keep_model, shipped_model
from webapp.uploads.services import revise
from worker.bodies import lithology


def test_a_real_project_gets_plots_and_no_rock_names(
    upload, drilling, owner, teammate, outsider, browse, figures
):
    url = f"/logs/{upload('run.wav', drilling).pk}/"
    for member in (owner, teammate):
        page = browse(member).get(url)
        assert {name: len(figure["data"]) for name, figure in figures(page).items()} == {
            "waveform": 3,
            "spectrogram": 3,
        }
        assert "sandstone" not in page.text
        assert ("Preview rock names" in page.text) == (member == owner)
    assert browse(outsider).get(url).status_code == 404
    assert not Prediction.objects.exists()


def test_the_demo_project_gets_rock_names_at_once(demo, upload, drilling, well, teammate, browse, figures):
    upload("run.wav", drilling)
    [prediction] = history(well)
    assert prediction.finding == "Fine gravel sandstone 75%, unknown 25%"
    page = browse(teammate).get(prediction.get_absolute_url())
    bars = [bar for bar in figures(page)["track"]["data"] if bar["type"] == "bar" and bar["x"]]
    assert [(bar["name"], bar["x"], bar["width"]) for bar in bars] == [
        ("fine gravel sandstone", [1.5], [3]),
        ("unknown", [3.5], [1]),
    ]
    assert "only simulated rock" in page.text


def test_the_history_follows_the_tie_and_edits_no_prediction(
    demo, upload, drilling, well, owner, browse, run_jobs
):
    url = f"/logs/{upload('run.wav', drilling).pk}/depth/"
    first = Prediction.objects.values().get()
    rig = upload("rig.csv", drilled.drilling_log().replace("Time (s)", "Time"), time_unit="s")
    browse(owner).post(url, {"action": "drilling", "tie-drilling": rig.pk, "tie-offset_s": 54})
    assert history(well).get().finding == "Unknown 75%, fine gravel sandstone 25%"
    revise(owner, rig, {"time_unit": "min"})  # which makes those seconds the time before any hole
    run_jobs()
    assert history(well).get().finding == "Fine gravel sandstone 75%, unknown 25%"
    assert Prediction.objects.values().get(pk=first["id"]) == first


def test_a_model_chosen_while_a_log_is_read_names_it(upload, drilling, well, owner, monkeypatch):
    version = keep_model("lithology", shipped_model("lithology").path, well.project)
    monkeypatch.setattr(lithology, "make_survey", lambda *_: use_model(owner, well.project, version))
    upload("run.wav", drilling)
    assert history(well).get().model_version == version


def test_a_lost_survey_is_made_again(upload, drilling, teammate, browse):
    log = upload("run.wav", drilling)
    for tab in ("", "depth/", "signal/"):
        shutil.rmtree(next(log.analysed.reading_folder.glob("survey-*")))
        assert browse(teammate).get(f"/logs/{log.pk}/{tab}").status_code == 200


def test_a_log_too_slow_for_the_model_is_plotted_and_told_so(demo, upload, owner, browse, figures):
    log = upload("slow.csv", unclocked_vibration(), sample_rate="100 Hz")
    page = browse(owner).get(f"/logs/{log.pk}/")
    assert set(figures(page)) == {"waveform", "spectrogram"}
    assert "100 Hz, too low" in page.text and "Preview rock names" not in page.text


def test_a_dead_sensor_is_reported_and_no_rock_is_named(demo, upload, owner, browse):
    page = browse(owner).get(f"/logs/{upload('dead.wav', wav(np.ones((3, 40_000)))).pk}/")
    assert "The sensor is dead" in page.text and "Unknown: dead sensor" in page.text
    assert "stone" not in page.text.split('id="track"')[0] and "Grad-CAM" not in page.text


@pytest.mark.parametrize(
    "content", [buildup(), unclocked_vibration(), ""], ids=["gauge", "open question", "empty"]
)
def test_an_upload_with_nothing_to_plot_leads_to_its_own_page(upload, owner, browse, content):
    sent = upload("other.csv", content)
    assert browse(owner).get(f"/logs/{sent.pk}/").url == sent.get_absolute_url()


def test_an_earlier_revision_keeps_its_plots(upload, owner, browse, run_jobs):
    log = upload("slow.csv", unclocked_vibration(), sample_rate="100 Hz")
    revise(owner, log, {"sample_rate": "200 Hz"})
    run_jobs()
    assert "1.50 s at 200 Hz" in browse(owner).get(f"/logs/{log.pk}/").text
    assert "3.00 s at 100 Hz" in browse(owner).get(f"/logs/{log.pk}/?revision=1").text


def test_an_axis_name_stays_text(upload, owner, browse, figures):
    content = unclocked_vibration().replace("acc_x[g]", "acc_x<b>")
    page = browse(owner).get(f"/logs/{upload('odd.csv', content, sample_rate='100 Hz').pk}/")
    assert "acc_x<b>" not in page.text
    for figure in figures(page).values():
        assert figure["layout"]["yaxis"]["title"]["text"].startswith("acc_x&lt;b&gt;")
