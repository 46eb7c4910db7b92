"""Where a prediction stands among the others of its file."""

from dataclasses import dataclass

from webapp.predictions.models import Prediction


@dataclass(frozen=True)
class Lineage:
    revisions: list[Prediction]  # of this period, newest first
    current: Prediction | None  # None where the file's newest results lack this period
    periods: list[Prediction]  # the last word on each period of the same run, in time order
    stranded: list[Prediction]  # adjusted periods of the run before, which this run lacks

    @classmethod
    def of(cls, prediction: Prediction) -> "Lineage":
        upload = prediction.revision.upload
        rows = list(
            Prediction.objects.filter(revision__upload=upload)
            .select_related("created_by", "revision")
            .defer("result")
            .order_by("pk")
        )
        successors = {row.supersedes_id: row for row in rows}
        revisions = _chain(prediction, rows)
        run = [row for row in rows if row.revision_id == prediction.revision_id]
        replaced = {row.supersedes_id for row in run}
        number = prediction.revision.number
        before = max((row.revision.number for row in rows if row.revision.number < number), default=None)
        return cls(
            revisions,
            revisions[0] if revisions[0].revision_id == upload.analysed_id else None,
            sorted((row for row in run if row.pk not in replaced), key=_start_h),
            [
                row
                for row in rows
                if row.revision.number == before
                and row.adjustments
                and row.pk not in successors
                and not row.removals.exists()
            ],
        )


def _chain(prediction: Prediction, rows: list[Prediction]) -> list[Prediction]:
    """A successor always comes after what it supersedes, so one pass sorts the rows into chains."""
    chains: dict[int | None, list[Prediction]] = {}
    for row in rows:
        chains[row.pk] = chains.get(row.supersedes_id, [])
        chains[row.pk].insert(0, row)
    return chains[prediction.pk]


def _start_h(prediction: Prediction) -> float:
    """From a subject such as "Buildup from 44.675 h", which spares parsing every period's result."""
    return float(prediction.subject.split()[2])
