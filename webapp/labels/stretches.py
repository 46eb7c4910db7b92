"""What the labels say about one log."""

from django.db.models import Q, QuerySet

from ml.lithology.labelling import Marked, Span, stretches
from ml.lithology.sensor import sample_rate
from webapp.labels.models import Label
from webapp.labels.ties import duration_of, working_tie
from webapp.lithology.services import log_of
from webapp.uploads.models import Revision, Upload


def labels_of(log: Upload) -> QuerySet[Label]:
    """The log's own labels, and its well's labels by depth, weakest first.

    A drawn one beats an imported one, or tomorrow's cuttings table would bury today's corrections.
    """
    labels = Label.objects.filter(Q(log=log) | Q(log=None), well=log.well_id)
    return labels.alias(is_drawn=Q(table=None)).order_by("is_drawn", "created", "pk").select_related("rock")


def marks_of(revision: Revision) -> list[Marked]:
    rate = sample_rate(log_of(revision))
    return [Marked(Span(*x.limits(rate), x.rock.name), x.log_id is None) for x in labels_of(revision.upload)]


def labelled_stretches(revision: Revision) -> list[Span]:
    """(start_s, end_s, label) for the on-bottom time of a vibration log, in order and not overlapping."""
    marks = marks_of(revision)
    return stretches(marks, working_tie(revision), duration_of(log_of(revision))) if marks else []
