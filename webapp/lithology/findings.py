"""A track as it is shown, and its line in the well's history. Both follow the log's tie."""

from django.contrib.auth.models import User
from django.db.models import F

from ml.lithology.column import on_bottom
from ml.lithology.track import TRACK, Track
from webapp.labels.ties import working_tie
from webapp.lithology.services import standing_prediction
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision, Upload


def shown_track(prediction: Prediction) -> Track:
    """As it was stored, less the names in time that the log's tie knows to be off bottom."""
    return _tied(TRACK.validate_python(prediction.result), prediction.revision)


def finding(track: Track, revision: Revision) -> str:
    text = ", ".join(f"{label} {share:.0%}" for label, share in _tied(track, revision).shares().items())
    return (text[0].upper() + text[1:])[:300]


def restate(user: User, log: Upload) -> None:
    """If a tie changes a log's finding, a copy of its prediction takes its place. Lock the project."""
    revision = Revision.objects.filter(upload=log, upload__analysed=F("pk"), kind="vibration").first()
    if not revision or not (standing := standing_prediction(revision)):
        return
    if (now := finding(TRACK.validate_python(standing.result), revision)) != standing.finding:
        kept = ("revision", "model_version", "task", "subject", "recorded", "result")
        Prediction.objects.create(
            **{name: getattr(standing, name) for name in kept},
            finding=now,
            supersedes=standing,
            created_by=user,
        )


def _tied(track: Track, revision: Revision) -> Track:
    return on_bottom(track, tie) if (tie := working_tie(revision)) else track
