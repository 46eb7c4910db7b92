"""Which pieces of a record are the well's answer to a change of rate."""

import numpy as np

from ml.welltest.periods.piece import Piece
from ml.welltest.periods.trips import SHALLOW


def find_moves(pieces: list[Piece]) -> list[Piece]:
    """The pieces that look like the response to a change of rate."""

    def is_move(index: int, piece: Piece) -> bool:
        if piece.is_transient or not piece.is_clear:
            return piece.is_clear
        # All storage is a straight line, like drift. It counts in a table, beside another of its kind,
        # or where it is too large for drift.
        beside = [p for p in pieces[max(index - 2, 0) : index + 3] if p is not piece and p.is_clear]
        in_company = any(p.size > 0.1 * piece.size and (p.is_transient or p.runs_on) for p in beside)
        return is_table(piece) or (piece.runs_on and (in_company or _outruns_drift(piece)))

    moves = [piece for index, piece in enumerate(pieces) if is_move(index, piece)]
    if not any(_is_convincing(piece, pieces) for piece in moves):
        return []
    size, duration = max(p.size for p in moves), max(p.duration for p in moves)
    return [p for p in moves if p.size > (0.02 if p.duration > 0.05 * duration else 0.2) * size]


def _outruns_drift(piece: Piece) -> bool:
    """It fills most of the record, and moves by more than a gauge drifts but less than a trip does."""
    level = max(piece.kink.pressure, piece.end_pressure)
    least = 0.002 if piece.slows else 0.02  # drift keeps its pace
    return piece.duration > piece.record.time[-1] / 2 and least * level < piece.size < (1 - SHALLOW) * level


def _is_convincing(piece: Piece, pieces: list[Piece]) -> bool:
    """A wandering gauge draws things like transients by chance, but none that is large, long and smooth."""
    record = piece.record
    size, weight = max(p.size for p in pieces), max(p.weight for p in pieces)
    large = piece.size > 0.3 * size or piece.weight > 0.3 * weight
    smooth = piece.size**2 > 40**2 * (piece.wander**2 - 2 * record.noise**2) and piece.setback < 0.05
    long = piece.rows >= min(40, 0.2 * len(record.time))
    return long and large and smooth and piece.size > 20 * record.wander_over(piece.duration / 8)


def is_table(piece: Piece) -> bool:
    """Readings that thin out with time were taken by someone who knew that a test had begun."""
    steps = np.diff(piece.record.time[[piece.kink.row + 1, piece.kink.row + 2, piece.last - 1, piece.last]])
    return steps[2] > 10 * steps[0] and piece.rows < 2000
