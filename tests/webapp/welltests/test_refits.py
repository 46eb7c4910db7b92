import pytest
from pytest import approx

from ml.welltest.analysis_result import Adjustments
from webapp.jobs.models import Job
from webapp.jobs.services import cancel, retry
from webapp.predictions.models import Prediction
from webapp.uploads.services import revise
from webapp.wells.models import Role
from webapp.welltests.records import analysis_of
from webapp.welltests.services import refit

FAULT = {"well": "vertical", "reservoir": "homogeneous", "boundary": "fault"}


def test_a_refit_adds_a_revision_and_a_reset_another(tested, engineer, browse, post, run_jobs, standing):
    client, before = browse(engineer), tested.result
    waiting = post(client, tested, end="12", excluded="1 to 2", smoothing="0.3", kh_md_m="2000", **FAULT)
    assert "elif is refitting this period" in waiting.text
    assert Job.objects.latest("pk").queue == "interactive"
    run_jobs()

    refitted = standing()
    interpretation = analysis_of(refitted).interpretation
    best, hours = interpretation.candidates[0], [time / 3600 for time in interpretation.curve.elapsed]
    assert (refitted.supersedes, refitted.created_by, best.boundary) == (tested, engineer, "fault")
    assert best.parameters["kh_md_m"].value == approx(609.6) and interpretation.curve.smoothing == 0.3
    assert max(hours) <= 12 and not any(1 < hour < 2 for hour in hours)
    assert Prediction.objects.get(pk=tested.pk).result == before
    assert client.get(waiting.redirect_chain[0][0], follow=True).context["prediction"] == refitted
    assert (
        f'href="{refitted.get_absolute_url()}">Open the current' in client.get(tested.get_absolute_url()).text
    )

    post(client, refitted, "reset")
    run_jobs()
    assert standing().adjustments == {} and standing().result == before
    assert len(client.get(tested.get_absolute_url()).context["revisions"]) == 3


def test_only_an_engineer_may_refit(tested, project, teammate, outsider, browse):
    url = tested.get_absolute_url()
    assert browse(teammate).post(url, {"form": "properties"}).status_code == 403
    project.memberships.filter(user=teammate).update(role=Role.FIELD)
    for form in ("adjust", "reset", "unmark"):
        assert browse(teammate).post(url, {"form": form, "units": "field"}).status_code == 403
        assert browse(outsider).post(url, {"form": form, "units": "field"}).status_code == 404
    assert Job.objects.count() == 1


def test_of_two_people_at_once_the_second_is_told(tested, owner, engineer, browse, post, run_jobs):
    post(browse(engineer), tested, smoothing="0.3")
    second = post(browse(owner), tested, smoothing="0.45")
    assert "elif is already refitting this period" in second.text and 'value="0.45"' in second.text
    run_jobs()
    assert "elif has refitted this period in the meantime" in post(browse(owner), tested, end="9").text
    assert Prediction.objects.count() == 2 and Job.objects.count() == 2


@pytest.mark.parametrize("overtaken_by", ["refit", "inputs"])
def test_a_refit_that_is_overtaken_while_it_waits_says_so(overtaken_by, tested, owner, engineer, run_jobs):
    late = refit(owner, tested, Adjustments(end=36000)).job
    if overtaken_by == "refit":
        cancel(owner, late)
        refit(engineer, tested, Adjustments())
        run_jobs()
        retry(owner, late)
    else:
        revise(engineer, tested.revision.upload, {"porosity": 0.2})
    run_jobs()
    late.refresh_from_db()
    assert late.state == "failed" and late.error.startswith("elif has") and "in the meantime" in late.error
    assert [each.adjustments for each in Prediction.objects.all()] == [{}, {}]


def test_a_refit_that_cannot_be_made_gives_the_reason_and_keeps_the_values(
    tested, owner, browse, post, run_jobs
):
    client = browse(owner)
    assert "a value needs correcting" in post(client, tested, end="99").text and Job.objects.count() == 1
    url = post(client, tested, excluded="0.0012 to 23").redirect_chain[-1][0]
    run_jobs()
    page = client.get(url).text
    assert "readings are left in this period" in page and "0.0012 to 23" in page
    assert Prediction.objects.count() == 1
