from dataclasses import replace

import pytest
from safetensors.numpy import save_file

from ml.learning.card import Evaluation, card_metadata, read_card, shipped_path
from ml.learning.metrics import Confusion
from ml.lithology.fitting import EFFORTS
from tests import drilled
from tests.samples import unclocked_vibration
from webapp.jobs.models import Job
from webapp.jobs.services import cancel
from webapp.labels.stretches import labelled_stretches
from webapp.predictions.models import Prediction, history
from webapp.training.lithology import are_samples, vibration_logs
from webapp.training.models import ModelVersion
from webapp.training.services import keep_model, project_model, shipped_model
from webapp.wells.services import demo_project
from worker.bodies import training

OPTIONS = {"network": "wellread", "window_s": 1}


@pytest.fixture
def base(project):
    return f"/projects/{project.pk}/training/"


@pytest.fixture
def labelled(tied, table, confirm):
    confirm(table)


def test_the_project_page_counts_labelled_time_and_wells(labelled, base, teammate, browse):
    card = browse(teammate).get(base)
    amounts = [(name, round(seconds), wells) for name, _, seconds, wells in card.context["classes"]]
    assert amounts == [("sandstone", 75, 1), ("shale", 75, 1)]
    assert "Blocks of depth" in card.text and "Train a model" not in card.text


def test_training_is_refused_with_its_reason(base, label, engineer, teammate, outsider, browse):
    def refusal(**changes):
        return engineer.post(f"{base}start/", {**OPTIONS, **changes}, follow=True).text

    label(0, 20, "sandstone", "s")
    assert "at least two rocks" in refusal()
    label(20, 40, "shale", "s")
    assert "0.1 to 60 s" in refusal(window_s=0)
    assert browse(teammate).post(f"{base}start/", OPTIONS).status_code == 403
    assert browse(outsider).post(f"{base}start/", OPTIONS).status_code == 404
    assert not Job.objects.filter(queue="training")
    refusal()
    assert "being trained already" in refusal() and Job.objects.filter(queue="training").count() == 1


def test_a_cancelled_training_leaves_no_model(labelled, base, project, owner, engineer, run_jobs):
    engineer.post(f"{base}start/", OPTIONS)
    assert "Cancel" in engineer.get(base).text
    cancel(owner, Job.objects.get(queue="training"))
    run_jobs()
    assert project_model(project) is None and "Cancelled by olivia" in engineer.get(base).text


def test_a_trained_model_is_the_project_s_alone_and_names_old_and_new_logs(
    labelled, base, log, well, project, upload, engineer, teammate, outsider, browse, run_jobs, monkeypatch
):
    monkeypatch.setitem(EFFORTS, "wellread", replace(EFFORTS["wellread"], most_epochs=15))
    slow = upload("slow.csv", unclocked_vibration(), sample_rate="100 Hz")
    engineer.post(f"{base}start/", OPTIONS)
    run_jobs()
    version = project_model(project)
    page = browse(teammate).get(version.get_absolute_url()).text
    assert not version.card.simulated and "baseline" in page and "blocks of depth" in page
    assert browse(outsider).get(version.get_absolute_url()).status_code == 404
    assert version.name not in browse(outsider).get("/models/").text

    new = upload("next.wav", drilled.vibration(seed=1))
    assert {(p.revision.upload, p.model_version) for p in history(well)} == {(log, version), (new, version)}
    tops = engineer.get(f"/logs/{log.pk}/depth/").context["tops"]
    assert [(bed.top, bed.base, bed.label) for bed, *_ in tops] == [
        pytest.approx(bed, abs=0.03) for bed in drilled.BEDS
    ]
    refused = engineer.get(f"/logs/{slow.pk}/").text
    assert "cannot name the rock here" in refused and 'id="waveform"' in refused


@pytest.mark.parametrize(
    ("right", "baseline_right", "warning"),
    [(60, 50, "where guessing scores 50%"), (80, 90, "baseline 90%"), (97, 100, "")],
)
def test_a_model_that_fails_its_test_is_kept_but_not_used(
    labelled, base, project, engineer, run_jobs, monkeypatch, right, baseline_right, warning
):
    scores = [Confusion(("a", "b"), ((n, 100 - n), (100 - n, n))) for n in (right, baseline_right)]
    evaluations = tuple(Evaluation("Test", each, False, "") for each in scores)
    header = card_metadata(replace(read_card(shipped_path("lithology")), evaluations=evaluations))
    monkeypatch.setattr(training, "train_model", lambda _, __, path, ___: save_file({}, path, header))
    engineer.post(f"{base}start/", OPTIONS)
    run_jobs()
    version = ModelVersion.objects.get(project=project)
    assert project_model(project) == (None if warning else version)
    for address in (base, version.get_absolute_url()):
        assert (f"{warning}, so it is not in use" in engineer.get(address).text) == bool(warning)


def test_the_demo_is_tied_and_labelled_and_can_switch_models(
    owner, engineer, teammate, browse, run_jobs, upload, log
):
    demo = demo_project(owner)
    demo.memberships.create(user=teammate, role=10)
    run_jobs()
    first = vibration_logs(demo).first()
    assert [span.label for span in labelled_stretches(first)] == [
        "mudstone",
        "fine sandstone",
        "fine sandstone",
        "fine gravel sandstone",
    ]
    copy = upload("mine.wav", first.upload.path.read_bytes()).analysed
    assert are_samples([first, copy]) and not are_samples([copy, log.analysed])
    shipped = shipped_model("lithology")
    own = keep_model("lithology", shipped.path, demo)
    use = f"/projects/{demo.pk}/training/use/{{}}/".format
    assert browse(teammate).post(use(own.pk)).status_code == 403
    for version in (own, shipped):
        engineer.post(use(version.pk))
        run_jobs()
        assert [prediction.model_version for prediction in history(first.upload.well)] == [version]
    assert Prediction.objects.filter(revision=first).count() == 3


def test_a_real_project_cannot_use_the_shipped_model_or_another_s(base, project, outsider, engineer):
    shipped = shipped_model("lithology")
    keep_model("lithology", shipped.path, outsider.projects.get())
    assert [engineer.post(f"{base}use/{v.pk}/").status_code for v in ModelVersion.objects.all()] == [404, 404]
    assert project_model(project) is None
