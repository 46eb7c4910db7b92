from pytest import approx

from ml.welltest.analysis_result import Adjustments
from ml.welltest.result import FitChoice
from tests.samples import buildup, flat_gauge
from webapp.predictions.models import history
from webapp.uploads.services import revise
from webapp.welltests.records import analysis_of
from webapp.welltests.services import refit


def permeability(prediction):
    return analysis_of(prediction).semilog.line.parameters["permeability_md"]


def test_adjustments_follow_their_period_and_so_does_the_user(
    tested, owner, browse, post, run_jobs, standing
):
    client = browse(owner)
    post(client, tested, end="12", smoothing="0.3")
    run_jobs()
    adjusted = standing()
    waiting = post(client, adjusted, "properties", thickness="60")
    onward = waiting.redirect_chain[0][0]
    assert "<progress" in waiting.text
    assert "has run this file again" in post(client, adjusted, smoothing="0.1").text
    run_jobs()

    landed = client.get(onward, follow=True).context["prediction"]
    assert (landed, landed.supersedes, landed.revision.number) == (standing(), adjusted, 2)
    assert landed.adjustments == {"end": 12 * 3600, "choice": {"smoothing": 0.3}}
    assert permeability(landed) == approx(1626 / 60, rel=0.01)
    assert "has run this file again" in post(client, adjusted, "properties", thickness="45").text


def test_adjustments_that_no_longer_suit_are_reported(tested, owner, browse, run_jobs, standing):
    refit(owner, tested, Adjustments(choice=FitChoice(fixed={"permeability_md": 54})))
    run_jobs()
    revise(owner, tested.revision.upload, {"thickness": None})
    run_jobs()
    page = browse(owner).get(standing().get_absolute_url()).text
    assert standing().adjustments == {} and "do not suit the new inputs. To fix permeability" in page


def test_an_adjusted_period_that_vanishes_is_reported(upload, well, owner, browse, run_jobs, standing):
    sent = upload("gauge.csv", buildup())
    refit(owner, history(well).get(subject__startswith="Drawdown"), Adjustments(choice=FitChoice(0.3)))
    run_jobs()
    revise(owner, sent, {"rates": [["-10 h", "500 stb/d"], ["24 h", "0 stb/d"]]})
    run_jobs()
    page = browse(owner).get(standing().get_absolute_url()).text
    assert "drawdown from 0 h</a>. This run has no such period" in page


def test_a_period_is_marked_where_none_was_found_then_kept_then_removed(
    upload, well, engineer, teammate, outsider, browse, post, run_jobs, standing
):
    flat = upload("flat.csv", flat_gauge())
    url, period, client = (
        f"/uploads/{flat.pk}/mark/",
        {"kind": "buildup", "start": 2, "end": 8},
        browse(engineer),
    )
    assert [browse(user).post(url, period).status_code for user in (teammate, outsider)] == [403, 404]
    onward = client.post(url, period).url
    assert "<progress" in client.get(onward).text and "being interpreted" in client.post(url, period).text
    run_jobs()
    marked = client.get(onward, follow=True).context["prediction"]
    assert (marked, marked.subject, marked.verdict) == (standing(), "Buildup from 2 h", "no-match")

    post(client, marked, "properties", porosity="0.2")
    run_jobs()
    assert standing().supersedes == marked and standing().adjustments == {"marked": True}

    onward = post(client, standing(), "unmark").redirect_chain[0][0]
    run_jobs()
    assert not history(well) and "do not include the buildup from 2 h" in client.get(onward, follow=True).text


def test_a_mark_that_cannot_be_read_says_why(upload, owner, browse, run_jobs):
    client, flat = browse(owner), upload("flat.csv", flat_gauge())
    onward = client.post(f"/uploads/{flat.pk}/mark/", {"kind": "buildup", "start": 2, "end": 2.02}).url
    run_jobs()
    page = client.get(onward).text
    assert "was not marked. Fewer than 4 readings" in page and 'value="2.02"' in page
