"""What the labels say about one log."""

from django.db.models import Q, QuerySet

from ml.lithology.labelling import Marked, Span, stretches
from webapp.labels.models import Label
from webapp.labels.ties import duration_of, working_tie
from webapp.lithology.services import log_of
from webapp.uploads.models import Revision, Upload


def labels_of(log: Upload) -> QuerySet[Label]:
    """The log's own labels, and its well's labels by depth, oldest first."""
    return Label.objects.filter(Q(log=log) | Q(log=None), well=log.well_id)


def marks_of(log: Upload) -> list[Marked]:
    rows = labels_of(log).values_list("start", "end", "rock__name", "log")
    return [Marked(Span(start, end, name), by_depth=on is None) for start, end, name, on in rows]


def labelled_stretches(revision: Revision) -> list[Span]:
    """(start_s, end_s, label) for the on-bottom time of a vibration log, in order and not overlapping."""
    marks = marks_of(revision.upload)
    return stretches(marks, working_tie(revision), duration_of(log_of(revision))) if marks else []
