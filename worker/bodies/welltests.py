"""The jobs of a gauge record."""

from functools import lru_cache

from ml.formats.reading import Gauge, Reading
from ml.types import Progress
from ml.welltest.analysis import analyse
from ml.welltest.network import load_network
from webapp.predictions.models import Prediction
from webapp.training.services import shipped_model
from webapp.uploads.models import Revision
from webapp.welltests.records import prediction_of
from worker.bodies.readings import analysis_inputs

_network = lru_cache(maxsize=4)(load_network)  # a model file is named after its content


def analyse_gauge(revision: Revision, reading: Reading, progress: Progress) -> list[Prediction]:
    gauge = reading.data
    assert isinstance(gauge, Gauge)
    version = shipped_model("welltest")
    analyses = analyse(gauge, analysis_inputs(revision, gauge), _network(version.path), progress)
    fields = {"revision": revision, "model_version": version, "created_by": revision.job.created_by}
    return [prediction_of(analysis, gauge.origin, **fields) for analysis in analyses]
