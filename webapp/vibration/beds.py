"""A track's longest beds, kept beside the reading so that a page need not go through hours of windows."""

import uuid
from collections import Counter
from pathlib import Path

from pydantic import TypeAdapter

from ml.lithology.track import TRACK, Track
from ml.vibration.comparison import Named
from webapp.data_folder import sync
from webapp.predictions.models import Prediction

MOST_OF_A_ROCK = 200
_BEDS = TypeAdapter(tuple[list[Named], int])


def keep_beds(prediction: Prediction, track: Track) -> None:
    """The prediction need not be saved yet, since its reading and its model decide the track."""
    seen: Counter[str] = Counter()
    kept = []
    for bed in sorted(track.beds(), key=lambda bed: bed.start_s - bed.end_s):
        if not bed.reason:
            seen[bed.label] += 1
            if seen[bed.label] <= MOST_OF_A_ROCK:
                kept.append(Named(bed.label, bed.start_s, bed.end_s))
    draft = _path(prediction).with_suffix(f".{uuid.uuid4().hex}.part")
    draft.write_bytes(_BEDS.dump_json((kept, seen.total() - len(kept))))
    sync(draft)
    draft.replace(_path(prediction))


def longest_beds(prediction: Prediction) -> tuple[list[Named], int]:
    """The beds that name a rock, and how many shorter ones were not kept."""
    if not _path(prediction).exists():
        keep_beds(prediction, TRACK.validate_python(prediction.result))
    return _BEDS.validate_json(_path(prediction).read_bytes())


def _path(prediction: Prediction) -> Path:
    return prediction.revision.reading_folder / f"beds-{prediction.model_version.path.stem}.json"
