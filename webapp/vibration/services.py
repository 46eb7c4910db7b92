"""A reading's survey. It lies in the reading's folder, so revisions that read a file alike share one."""

from pathlib import Path

from ml.types import Progress, no_progress
from ml.vibration.survey import VERSION, Survey, load_survey, save_survey
from webapp.data_folder import whole_folder
from webapp.lithology.services import log_of
from webapp.uploads.models import Revision


def make_survey(revision: Revision, progress: Progress) -> None:
    """It appears whole or not at all, and follows from the reading alone, so any worker may write it."""
    if _folder(revision).exists():
        return
    with whole_folder(_folder(revision)) as draft:
        save_survey(log_of(revision), draft, progress)


def survey_of(revision: Revision) -> Survey:
    """The upload's job makes it, but a new release's rules or a partial backup can leave a log without."""
    make_survey(revision, no_progress)
    return load_survey(log_of(revision), _folder(revision))


def _folder(revision: Revision) -> Path:
    return revision.reading_folder / f"survey-{VERSION}"
