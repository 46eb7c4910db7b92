"""A gauge record thinned for the history plot."""

import numpy as np

from ml.welltest.analysis_result import Trace
from ml.welltest.periods.record import Record
from ml.welltest.periods.timeline import Stage

BUCKETS = 600


def whole_trace(record: Record) -> Trace:
    """The highest and lowest reading of each bucket, so that no event is lost."""
    count = len(record.time)
    size = -(-count // BUCKETS)
    buckets = np.pad(record.pressure, (0, -count % size), mode="edge").reshape(-1, size)
    firsts = np.arange(0, count, size)
    return _trace(
        record, np.r_[0, firsts + buckets.argmin(axis=1), firsts + buckets.argmax(axis=1), count - 1]
    )


def matched_trace(record: Record, stage: Stage) -> Trace:
    """From the first rate to the period's end: evenly, and more closely just after each recent change."""
    period = stage.period
    starts = [start for start, _ in stage.steps] or [period.start]
    first = max(starts[0], float(record.time[0]))
    times = [np.linspace(first, period.end, 150), period.start + (period.end - period.start) * _early(80)]
    times += [
        start + (end - start) * _early(12) for start, end in zip(starts[-9:], starts[-9:][1:], strict=False)
    ]
    rows = np.searchsorted(record.time, np.concatenate(times))
    return _trace(record, np.minimum(rows, record.row(period.end)))


def _early(count: int) -> np.ndarray:
    return np.r_[0, np.geomspace(1e-5, 1, count)]


def _trace(record: Record, rows: np.ndarray) -> Trace:
    rows = np.unique(rows)
    return Trace(tuple(record.time[rows].tolist()), tuple(record.pressure[rows].tolist()))
