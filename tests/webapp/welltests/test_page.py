from datetime import UTC, datetime, timedelta, timezone

import pytest
from pytest import approx

from tests.samples import buildup
from tests.welltest_results import H, result
from webapp.display import COOKIE
from webapp.predictions.models import history
from webapp.welltests.records import analysis_of, prediction_of


def test_the_page_gives_the_hand_calculated_kh_in_either_units_to_members_only(
    tested, owner, teammate, outsider, browse
):
    url, reader = tested.get_absolute_url(), browse(teammate)

    def kh():
        row = next(row for row in reader.get(url).context["rows"] if row.name == "kh_md_m")
        return float(row.straight_line.replace(",", "")), row.unit

    assert kh() == (approx(1626, rel=0.01), "mD.ft")
    reader.cookies[COOKIE] = "metric"
    assert kh() == (approx(495.6, rel=0.01), "mD.m")
    assert 'id="adjust"' in browse(owner).get(url).text and 'id="adjust"' not in reader.get(url).text
    assert "to get skin" in reader.get(url).text
    assert browse(outsider).get(url).status_code == 404


def test_the_buildup_is_shown_first_and_links_to_the_drawdown(upload, well, owner, browse):
    sent = upload("gauge.csv", buildup())
    page = browse(owner).get(f"{sent.get_absolute_url()}result/", follow=True)
    assert page.context["prediction"].subject == "Buildup from 24 h"
    assert f'href="{history(well).get(subject="Drawdown from 0 h").get_absolute_url()}"' in page.text


def test_every_shape_of_result_has_a_page(tested, owner, browse):
    shapes = {
        "too few readings to fit": result(verdict="too-short", candidates=(), rates=()),
        "do not quote these": result(verdict="no-match"),
        "only if the first model": result(verdict="ambiguous"),
        "Pseudo-pressure (psi)": result(gas=True, pseudo_pressure=True),
        "(Mscf/d)": result(gas=True),
        "Pressure change (psi)": result(pressure_is_absolute=False),
        "file's unit": result(pressure_in_pa=False),
        "(relative)": result(rates_measured=False),
        "one atmosphere higher": result(file_unit="psig"),
        "negative at 1 point,": result(derivative=(10, 20, 20, -3)),
    }
    client = browse(owner)

    def page(shape):
        row = prediction_of(
            shape, None, revision=tested.revision, model_version=tested.model_version, created_by=owner
        )
        row.save()
        return client.get(row.get_absolute_url()).text

    plain = page(result())
    for words, shape in shapes.items():
        assert words in page(shape) and words not in plain, words


@pytest.mark.parametrize(("zone", "hour"), [(None, 16), (timezone(timedelta(hours=2)), 14)])
def test_a_period_is_dated_from_the_first_row(zone, hour):
    row = prediction_of(result(), datetime(2026, 3, 1, 6, tzinfo=zone))
    assert row.recorded == datetime(2026, 3, 1, hour, tzinfo=UTC)
    assert row.adjustments == {} and analysis_of(row).period.start == 10 * H


def test_a_zoomed_plot_gets_the_readings_in_its_window(tested, teammate, outsider, browse):
    url = f"/uploads/{tested.revision.upload_id}/pressures/1/"
    window, client = {"first": 20, "last": 30, "units": "metric"}, browse(teammate)
    readings = client.get(url, window).json()
    assert len(readings["hours"]) == 3 and readings["hours"][0] < 20 and readings["hours"][-1] == 24
    assert readings["pressure"][-1] == approx((3000 - 50 * 0.30103) / 14.50377, abs=1e-3)
    assert client.get(url, window | {"last": "nan"}).status_code == 400
    assert browse(outsider).get(url, window).status_code == 404
