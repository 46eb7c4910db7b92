import tomllib

import pytest

from tests.samples import PICTURE, buildup, flat_gauge, unclocked_vibration
from webapp.predictions.models import Prediction, history
from webapp.uploads.models import Upload
from webapp.uploads.services import revise
from webapp.wells.services import create_project, create_well

NO_UNIT = "Time (h),Pressure"


def latest(upload):
    return Upload.objects.get(pk=upload.pk).latest


def submit(client, upload, name, **edits):
    """Send one of the upload page's forms as a browser would: with every field as it was shown."""
    form = client.get(upload.get_absolute_url()).context["forms"][name]
    shown = {}
    for field in form:
        if hasattr(field.field.widget, "decompress"):
            number, unit = field.field.widget.decompress(field.initial)
            shown |= {field.html_name: number or "", f"{field.html_name}_unit": unit}
        elif field.initial is not None:
            shown[field.html_name] = field.initial
    edited = {form.add_prefix(field): value for field, value in edits.items()}
    return client.post(upload.get_absolute_url(), {**shown, **edited, "form": name})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "empty"),
        ("rig.csv", PICTURE, "picture"),
        ("flat.csv", flat_gauge().encode(), "no "),
    ],
)
def test_an_unusable_file_gets_a_sentence_and_is_kept(upload, owner, browse, name, content, cause):
    sent = upload(name, content)
    error = sent.latest.job.error
    assert sent.latest.state == "failed" and cause in error.lower() and "fault of its own" not in error
    assert "Retry" in browse(owner).get(sent.get_absolute_url()).text
    assert browse(owner).get(f"/uploads/{sent.pk}/file/").getvalue() == content


def test_a_gauge_file_gives_a_prediction_that_names_its_inputs_and_model(upload, well, owner, browse):
    sent = upload("a.csv", buildup(), thickness="30 ft")
    main = history(well).order_by("-weight")[0]
    assert main.subject.startswith("Buildup") and main.revision.inputs == {"thickness": "30 ft"}
    assert main.model_version.path.exists()
    assert browse(owner).get(f"/uploads/{sent.pk}/result/").url == main.get_absolute_url()
    assert main.subject in browse(owner).get(well.get_absolute_url()).text


def test_a_rerun_adds_predictions_and_leaves_the_old_ones_as_they_were(upload, well, owner, run_jobs):
    sent = upload("a.csv", buildup())
    before = list(Prediction.objects.order_by("pk").values())
    revise(owner, sent, {"porosity": 0.2})
    assert history(well).count() == len(before)
    run_jobs()
    assert list(Prediction.objects.order_by("pk").values())[: len(before)] == before
    assert [prediction.revision.number for prediction in history(well)] == [2] * len(before)


def test_an_open_question_waits_and_its_answer_serves_the_projects_other_files(
    upload, well, owner, browse, run_jobs
):
    first, waiting = (upload(f"{level}.csv", buildup(NO_UNIT, level)) for level in (3000, 3100))
    assert latest(first).state == latest(waiting).state == "needs-input" and not history(well)
    page = browse(owner).get(first.get_absolute_url())
    assert list(page.context["forms"]["answer"].fields) == ["pressure_unit"] and NO_UNIT in page.text

    submit(browse(owner), first, "answer", pressure_unit="psia")
    run_jobs()
    later = upload("later.csv", buildup(NO_UNIT, 3200))
    assert [latest(each).state for each in (first, waiting, later)] == ["done"] * 3
    assert (latest(later).inputs, latest(later).remembered) == ({"pressure_unit": "psia"}, ["pressure_unit"])
    elsewhere = create_well(owner, create_project(owner, "Other"), "B-1")
    assert upload("a.csv", buildup(NO_UNIT), to=elsewhere).latest.state == "needs-input"


def test_a_sheet_is_remembered_only_for_the_same_well(upload, well, owner, run_jobs, shared_data):
    workbook = (shared_data / "files" / "two_sheets.XLSX").read_bytes()
    revise(owner, upload("both.xlsx", workbook), {"sheet": "Well 1"})
    run_jobs()
    second = upload("both.xlsx", workbook, to=well.project.wells.create(name="A-2")).latest
    assert second.state == "needs-input" and "sheet" not in second.inputs
    assert upload("resaved.xlsx", workbook + b" ").latest.inputs == {"sheet": "Well 1"}


def test_a_corrected_answer_is_the_one_remembered(upload, owner, browse, run_jobs):
    first = upload("a.csv", unclocked_vibration(1))
    assert "should be" in submit(browse(owner), first, "answer", sample_rate="fast").text
    submit(browse(owner), first, "answer", sample_rate="100 Hz")
    run_jobs()
    submit(browse(owner), first, "correct", sample_rate="200 Hz")
    run_jobs()
    assert upload("b.csv", unclocked_vibration(2)).latest.inputs == {"sample_rate": "200 Hz"}


def test_pasted_rates_stay_with_the_file_and_properties_with_the_well(upload, owner, browse):
    sent, client = upload("a.csv", buildup()), browse(owner)
    assert (
        "porosity" in submit(client, sent, "properties", porosity="25").context["forms"]["properties"].errors
    )
    pasted = {"rates": "0\t500\r\n24\t0", "pasted_time_unit": "h", "pasted_rate_unit": "stb/d"}
    submit(client, sent, "properties", thickness="12", thickness_unit="m", porosity="0.25", **pasted)
    given = {"rates": [["0 h", "500 stb/d"], ["24 h", "0 stb/d"]], "thickness": "12 m", "porosity": 0.25}
    assert latest(sent).inputs == given == tomllib.loads(client.get(f"/uploads/{sent.pk}/inputs/").text)
    assert upload("b.csv", flat_gauge()).latest.inputs == {"thickness": "12 m", "porosity": 0.25}
    submit(client, sent, "properties", porosity="")
    assert latest(sent).inputs == {"rates": given["rates"], "thickness": "12 m"}


def test_a_test_follows_the_rates_upload_that_it_names(upload, owner, well, run_jobs):
    rates = upload("rates.csv", "Time (h),Oil rate\n0,500\n24,0\n48,0\n")
    gauge = upload("a.csv", buildup(), rates_file="rates.csv")
    assert "rates.csv wait for an answer" in gauge.latest.job.error
    revise(owner, rates, {"rate_unit": "stb/d"})
    run_jobs()
    assert latest(gauge).state == "done"
    assert sorted(prediction.subject.split()[0] for prediction in history(well)) == ["Buildup", "Drawdown"]


def test_editing_a_property_keeps_rates_that_come_from_another_gauge(upload, owner, browse):
    source = upload("source.csv", flat_gauge())
    sent = upload("a.csv", buildup(), rates_file="source.csv")
    submit(browse(owner), sent, "properties", porosity="0.2")
    assert latest(sent).inputs == {"rates_file": str(source.pk), "porosity": 0.2}


def test_a_replaced_revision_cannot_be_retried(upload, owner, browse):
    sent = upload("empty.csv", b"")
    first = sent.latest.job
    revise(owner, sent, {})
    browse(owner).post(f"/jobs/{first.pk}/retry/")
    first.refresh_from_db()
    assert first.state == "replaced"


def test_a_viewer_reads_but_changes_nothing(upload, teammate, browse):
    sent, client = upload("empty.csv", b""), browse(teammate)
    assert "Retry" not in client.get(sent.get_absolute_url()).text
    assert client.post(sent.get_absolute_url(), {"form": "rerun"}).status_code == 403
    assert client.post(f"/jobs/{sent.latest.job_id}/retry/").status_code == 403
