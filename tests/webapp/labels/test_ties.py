import lasio
import numpy as np
import pytest
from pytest import approx

from ml.lithology.demo import wav
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import simulate
from tests import drilled
from webapp.labels.models import Tie
from webapp.labels.ties import depth_tie
from webapp.predictions.models import Prediction

TYPED = {"action": "typed", "typed-start": 1000, "typed-end": 1010, "typed-unit": "ft"}


def test_a_drilling_log_gives_depths_and_parameters_in_the_reader_s_units(
    tied, url, engineer, teammate, browse
):
    metric, field = engineer.get(url).text, browse(teammate).get(url).text
    assert "1,000.00 to 1,001.50 m" in metric and "10 s off bottom" in metric and "kN" in metric
    assert "3,280.84 to 3,285.76 ft" in field and "klbf" in field and "Add label" not in field


def test_undated_clocks_are_not_lined_up_by_a_guess(url, log, upload, engineer):
    sent = {"action": "drilling", "tie-drilling": upload("rig.csv", drilled.drilling_log(dated=True)).pk}
    assert "say how the clocks line up" in engineer.post(url, sent).text
    late = engineer.post(url, {**sent, "tie-starts": "2026-03-04T16:02:45"})
    assert "starts 2.0 h after the drilling log ends" in late.text and not Tie.objects.exists()
    engineer.post(url, {**sent, "tie-starts": "2026-03-04T14:00:02", "tie-offset_s": 3})
    assert np.ravel(depth_tie(log.analysed).spells()) == approx([0, 60, 50, 160])


def test_dated_clocks_line_up_by_themselves(upload, engineer):
    rows = (f"2026-03-04 14:00:{15 + n / 100:06.3f},{np.sin(n * n):.3f}\n" for n in range(1000))
    log = upload("dated.csv", "Time,acc_x (g)\n" + "".join(rows))
    drilling = upload("rig.csv", drilled.drilling_log(dated=True))
    engineer.post(f"/logs/{log.pk}/depth/", {"action": "drilling", "tie-drilling": drilling.pk})
    assert depth_tie(log.analysed).extent == approx((1000.1, 1000.2))


def test_a_depth_column_needs_no_tie(upload, engineer):
    rows = (f"{n / 100},{500 + n / 10_000:.4f},{np.sin(n * n):.3f}\n" for n in range(2001))
    log = upload("deep.csv", "Time (s),Depth (m),acc_x (g)\n" + "".join(rows))
    assert "500.00 to 500.20 m" in engineer.get(f"/logs/{log.pk}/depth/").text


def test_typed_depths_keep_the_unit_of_their_form_and_can_be_removed(url, log, engineer):
    assert "must be greater" in engineer.post(url, {**TYPED, "typed-end": 900}).text
    engineer.post(url, TYPED)
    assert depth_tie(log.analysed).extent == approx((304.8, 307.848))
    engineer.post(url, {"action": "untie"})
    assert "Not tied to depth" in engineer.get(url).text


def test_only_engineers_tie_and_only_to_the_same_well(
    url, upload, project, engineer, teammate, outsider, browse
):
    assert browse(teammate).post(url, TYPED).status_code == 403
    assert browse(outsider).post(url, TYPED).status_code == 404
    elsewhere = upload("rig.csv", drilled.drilling_log(), to=project.wells.create(name="B-2"))
    engineer.post(url, {"action": "drilling", "tie-drilling": elsewhere.pk, "tie-offset_s": 0})
    assert not Tie.objects.exists()


@pytest.fixture
def previewed(upload, engineer, run_jobs):
    section = [Stretch("fine gravel sandstone", 6)]
    log = upload("gravel.wav", wav(simulate(section, np.random.default_rng(1)).samples))
    engineer.post(f"/logs/{log.pk}/names/")
    run_jobs()
    return f"/logs/{log.pk}/"


def test_a_tie_hides_off_bottom_names_and_edits_no_prediction(previewed, upload, engineer):
    stored = list(Prediction.objects.values())
    drilling = upload("rig.csv", drilled.drilling_log())
    engineer.post(
        f"{previewed}depth/", {"action": "drilling", "tie-drilling": drilling.pk, "tie-offset_s": 52}
    )
    beds = engineer.get(previewed).context["beds"]
    assert [(bed.start_s, bed.end_s) for bed, _ in beds if bed.reason == "off bottom"] == [(3, 6)]
    assert list(Prediction.objects.values()) == stored


def test_a_preview_is_marked_in_every_export(previewed, engineer, teammate, outsider, browse):
    assert "nothing to export" in engineer.get(f"{previewed}depth/las/", follow=True).text
    engineer.post(f"{previewed}depth/", TYPED)
    for kind in ("csv", "tops", "las"):
        export = browse(teammate).get(f"{previewed}depth/{kind}/")
        assert "PREVIEW" in export.text and "PREVIEW" in export["Content-Disposition"]
        assert browse(outsider).get(f"{previewed}depth/{kind}/").status_code == 404
    assert lasio.read(export.text).index[[0, -1]] == approx([1000, 1010])
