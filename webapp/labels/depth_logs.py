"""Gathers what is known of a log by depth, for its page and its exports alike."""

from ml.formats import units
from ml.lithology.column import CELLS_IN_A_BED, THINNEST_BEDS, cells, usual_thinnest
from ml.lithology.depth import DepthTie
from ml.lithology.export import DepthLog
from ml.lithology.labelling import Span, intervals
from ml.lithology.track import Track
from webapp.display import System, shown_unit
from webapp.labels.stretches import labelled_stretches, marks_of
from webapp.labels.ties import duration_of
from webapp.lithology.services import log_of
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision

SECOND = units.unit("s", "time")
MOST_TIME_CELLS = 5000  # a browser draws more only slowly
# Its dimension, then its field and metric units.
_PARAMETER_UNITS = {
    "rop": ("speed", "ft/h", "m/h"),
    "rpm": ("rotation", "rpm", "rpm"),
    "weight_on_bit": ("force", "klbf", "kN"),
}


def thinnest_bed(asked: str | None, tie: DepthTie | None) -> float:
    if tie is None:
        return 0
    return next((bed for bed in (0, *THINNEST_BEDS) if f"{bed:g}" == asked), usual_thinnest(tie))


def depth_log(
    revision: Revision,
    tie: DepthTie | None,
    named: tuple[Prediction, Track] | None,
    thinnest: float,
    system: System,
) -> DepthLog:
    """A log with no tie is laid out in the same way, with seconds for depth."""
    upload = revision.upload
    labels: list[Span] = intervals(marks_of(revision), tie) if tie else labelled_stretches(revision)
    duration_s = duration_of(log_of(revision))
    axis = tie or DepthTie.steady(0, duration_s, duration_s)
    if named and len(named[1].windows) > MOST_TIME_CELLS and not tie:
        thinnest = CELLS_IN_A_BED * duration_s / MOST_TIME_CELLS
    return DepthLog(
        well=upload.well.name,
        source=upload.name,
        model=str(named[0].model_version) if named else "",
        caution=_caution(named[0]) if named else "",
        classes=named[1].classes if named else (),
        cells=cells(named[1], axis, thinnest) if named else (),
        labels=labels,
        tie=axis,
        depth_unit=shown_unit("length", system) if tie else SECOND,
        units={
            role: units.unit(names[system == "metric"], dimension)
            for role, (dimension, *names) in _PARAMETER_UNITS.items()
        },
    )


def _caution(prediction: Prediction) -> str:
    if prediction.is_preview:
        return "PREVIEW, not evidence. The model knows only simulated rock."
    return "The model knows only simulated rock." if prediction.model_version.card.simulated else ""
