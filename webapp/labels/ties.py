"""A log's depths, worked out from its tie whenever they are wanted. No stored prediction holds a depth."""

from dataclasses import replace
from datetime import datetime

from ml.errors import InputError
from ml.formats.reading import Drilling, Vibration
from ml.formats.store import load_reading
from ml.lithology.depth import DepthTie, clock_shift, tie_to
from ml.lithology.sensor import sample_rate
from webapp.labels.models import Tie
from webapp.lithology.services import log_of
from webapp.uploads.models import Revision


def duration_of(log: Vibration) -> float:
    return log.samples / sample_rate(log)


def depth_tie(revision: Revision) -> DepthTie | None:
    """None if the log is not tied. An InputError says why a tie fails, as when a file was read anew."""
    log = log_of(revision)
    if tie := Tie.objects.filter(log=revision.upload_id).select_related("drilling__analysed").first():
        return worked_out(tie, log)
    return tie_to(log.depth, 0, duration_of(log)) if log.depth else None


def working_tie(revision: Revision) -> DepthTie | None:
    try:
        return depth_tie(revision)
    except InputError:
        return None


def worked_out(tie: Tie, log: Vibration) -> DepthTie:
    if tie.drilling is None:
        assert tie.top is not None and tie.base is not None
        return DepthTie.steady(tie.top, tie.base, duration_of(log))
    drilling = load_reading(tie.drilling.analysed.reading_folder).data if tie.drilling.analysed else None
    if not isinstance(drilling, Drilling):
        raise InputError(f"{tie.drilling} is not read as a drilling log at present. See its page.")
    return tie_to(drilling, _shift(tie, log, drilling) + (tie.offset_s or 0), duration_of(log))


def _shift(tie: Tie, log: Vibration, drilling: Drilling) -> float:
    if tie.starts and not drilling.origin:
        raise InputError("The drilling log has no dates. Leave the start empty, and give the offset alone.")
    if tie.starts and drilling.origin:
        log = replace(log, origin=datetime.fromisoformat(tie.starts).replace(tzinfo=drilling.origin.tzinfo))
    if log.origin and drilling.origin:
        return clock_shift(log.origin, drilling.origin)
    if tie.offset_s is None:
        raise InputError(
            f"The {'vibration' if drilling.origin else 'drilling'} log has no dates, so say how the clocks "
            f"line up: give {'the start, or ' * bool(drilling.origin)}the offset from the drilling log's "
            "first row to the first sample. It is 0 if they start together."
        )
    return 0
