"""A record cut at the kinks that matter."""

from dataclasses import replace

import numpy as np

from ml.welltest.periods.kinks import Kink, find_kinks
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.record import Record
from ml.welltest.periods.trips import at_depth

MINOR = 0.05  # a kink that adds less than this part of a transient does not end it
BRIEF = 0.03  # a disturbance is over within this part of the elapsed time


def find_pieces(record: Record) -> list[Piece]:
    """The stretches between the kinks that matter, without the trips into and out of the hole."""
    kinks = [_opening(record), *find_kinks(record)]
    if len(kinks) > 1 and kinks[1].row == 0:
        del kinks[0]
    lasts = [*(kink.row for kink in kinks[1:]), len(record.time) - 1]
    pieces = [Piece(record, kink, last) for kink, last in zip(kinks, lasts, strict=True) if last > kink.row]
    if len(kinks) > 1 and kinks[0].row == 0:
        pieces[0] = replace(pieces[0], kink=_opening(record, pieces[0].last))
    return _joined(at_depth(record, pieces))


def _opening(record: Record, last: int | None = None) -> Kink:
    """The first row, taken as the start of whatever the record opens with."""
    _, pressure, _ = record.averaged(0, last or len(record.time) - 1, 256)
    change = pressure - record.pressure[0]
    first_move = change[np.argmax(np.abs(change) >= np.abs(change).max() / 2)]
    return Kink(0, float(record.time[0]), float(record.pressure[0]), 1 if first_move > 0 else -1)


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Let each transient run on through glitches, slight shifts and a slow leak."""
    joined: list[Piece] = []
    index = 0
    while index < len(pieces):
        piece = whole = pieces[index]
        index += 1
        while index < len(pieces):
            following = pieces[index]
            if _is_false_start(whole, following) or _is_minor(whole, following):
                whole, index = replace(whole, last=following.last), index + 1
            elif resumed := _resumes(whole, pieces, index):
                disturbance = (following.start, following.start + BRIEF * (following.start - whole.start))
                whole = replace(
                    whole, last=pieces[resumed].last, disturbances=(*whole.disturbances, disturbance)
                )
                index = resumed + 1
            else:
                break
            # The bumps of rigging up to pull the gauge, at the very end, are no part of the transient.
            if whole.end - following.start > 0.05 * whole.duration:
                piece = whole
        joined.append(piece)
    return joined


def _is_false_start(piece: Piece, following: Piece) -> bool:
    """A valve that closes in stages leaves kinks in the first moments of one transient."""
    return (
        piece.kink.row > 0
        and piece.direction == following.direction
        and piece.duration < 0.003 * following.duration
        and piece.size < following.size
        and following.is_transient
    )


def _is_minor(piece: Piece, following: Piece) -> bool:
    if not piece.is_clear:
        return False
    horizon = min(following.duration, piece.duration / 4)
    off_trend = max(
        abs(following.pressure(elapsed) - piece.trend(following.start + elapsed))
        for elapsed in (horizon, min(horizon, following.time_to(1.0)))
    )
    leaks = (
        following.direction != piece.direction
        and following.is_ramp
        and following.time_to(0.95) > max(following.duration, piece.duration / 2) / 2
        and following.size < piece.size
    )
    return off_trend < MINOR * piece.size or (leaks and piece.is_transient)


def _resumes(piece: Piece, pieces: list[Piece], index: int) -> int | None:
    """The piece in which pressure is back on trend after a brief disturbance, if it soon is."""
    if not piece.is_clear:
        return None
    times = pieces[index].start + BRIEF * piece.duration * np.array([1, 2])
    resumed = next((i for i in range(index, len(pieces)) if pieces[i].end > times[1]), None)
    if resumed is None or pieces[resumed].start > times[0]:
        return None
    off_trend = max(abs(piece.record.at(time) - piece.trend(time)) for time in times)
    return resumed if off_trend < 0.01 * piece.size + 3 * piece.record.noise else None
