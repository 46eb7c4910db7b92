"""The jobs of a gauge record: interpreting all its tests, and refitting one."""

from dataclasses import dataclass
from functools import lru_cache

from django.contrib.auth.models import User

from ml.errors import InputError
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge, Reading
from ml.formats.store import load_reading
from ml.types import Progress, part_of
from ml.welltest.analysis import analyse, reanalyse
from ml.welltest.analysis_result import Adjustments, Analysis
from ml.welltest.network import load_network
from ml.welltest.periods import Period, find_timeline
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion
from webapp.training.services import shipped_model
from webapp.uploads.models import Revision
from webapp.welltests.matching import matches
from webapp.welltests.models import Marking
from webapp.welltests.records import ADJUSTMENTS, PERIOD, Result, analysis_of, prediction_of
from webapp.welltests.services import hold_current
from worker.bodies.readings import analysis_inputs
from worker.runner import Attempt

_network = lru_cache(maxsize=4)(load_network)  # a model file is named after its content


@dataclass(frozen=True)
class Run:
    """One reading, its inputs and a network, from which predictions are made."""

    revision: Revision
    user: User
    gauge: Gauge
    inputs: Inputs
    version: ModelVersion

    @classmethod
    def of(cls, revision: Revision, reading: Reading, user: User) -> "Run":
        gauge = reading.data
        assert isinstance(gauge, Gauge)
        return cls(revision, user, gauge, analysis_inputs(revision, gauge), shipped_model("welltest"))

    def adjusted(self, found: Period, adjustments: Adjustments, old: Prediction | None) -> Prediction:
        analysis = reanalyse(self.gauge, self.inputs, _network(self.version.path), found, adjustments)
        return self.prediction(analysis, found, old)

    def prediction(
        self, analysis: Analysis, found: Period, old: Prediction | None, warning: str = ""
    ) -> Prediction:
        gas = self.inputs.fluid == "gas"
        return prediction_of(
            Result(**vars(analysis), found=found, gas=gas, file_unit=self.gauge.unit, warning=warning),
            self.gauge.origin,
            revision=self.revision,
            model_version=self.version,
            created_by=self.user,
            supersedes=old,
        )


def analyse_gauge(revision: Revision, reading: Reading, progress: Progress) -> list[Prediction]:
    """Each period supersedes its old self, and keeps what an engineer had decided about it."""
    run = Run.of(revision, reading, revision.job.created_by)
    marking = Marking.objects.filter(revision=revision).first()
    standing = [old for old in _standing(revision) if not marking or old.pk != marking.removes_id]
    is_adjusted = bool(marking) or any(old.adjustments for old in standing)
    is_marked = bool(marking) or any(old.adjustments.get("marked") for old in standing)
    analyses = _found(run, is_marked, part_of(progress, 0, 0.7 if is_adjusted else 1))
    if is_adjusted:
        progress(0.7, "Applying the engineer's adjustments")
    pairs = matches([analysis_of(old).found for old in standing], [new.period for new in analyses])
    predictions = [
        _carried(run, analysis, standing[pairs[index]] if index in pairs else None)
        for index, analysis in enumerate(analyses)
    ]
    for index, old in enumerate(standing):
        if index not in pairs.values() and old.adjustments.get("marked"):
            predictions.append(_marked_again(run, old))
    if marking and marking.period:
        predictions.append(
            run.adjusted(PERIOD.validate_python(marking.period), Adjustments(marked=True), None)
        )
    return predictions


def refit_period(attempt: Attempt) -> None:
    refit = attempt.job.refit
    old = refit.prediction
    attempt.progress(0.1, "Reading the file")
    run = Run.of(old.revision, load_reading(old.revision.reading_folder), attempt.job.created_by)
    attempt.progress(0.3, "Fitting the models")
    new = run.adjusted(analysis_of(old).found, ADJUSTMENTS.validate_python(refit.adjustments), old)
    with attempt.finishing():
        hold_current(old)
        new.save()


def _standing(revision: Revision) -> list[Prediction]:
    """What this revision's results will replace."""
    analysed = revision.upload.analysed
    return list(analysed.predictions.filter(successor=None).order_by("pk")) if analysed else []


def _found(run: Run, is_marked: bool, progress: Progress) -> tuple[Analysis, ...]:
    """To find no test is a failure, unless an engineer has marked one."""
    if is_marked and not any(stage.is_test for stage in find_timeline(run.gauge, run.inputs).stages):
        return ()
    return analyse(run.gauge, run.inputs, _network(run.version.path), progress)


def _carried(run: Run, analysis: Analysis, old: Prediction | None) -> Prediction:
    if old is None or not old.adjustments:
        return run.prediction(analysis, analysis.period, old)
    before = analysis_of(old)
    try:
        return run.adjusted(
            before.found if before.adjustments.marked else analysis.period, before.adjustments, old
        )
    except InputError as error:
        return run.prediction(analysis, analysis.period, old, warning=str(error))


def _marked_again(run: Run, old: Prediction) -> Prediction:
    before = analysis_of(old)
    try:
        return run.adjusted(before.found, before.adjustments, old)
    except InputError as error:
        raise InputError(
            f"The {old.subject.lower()}, which was marked by hand, does not suit these inputs. {error} "
            "Change the inputs, or adjust or remove that period on its page."
        ) from error
