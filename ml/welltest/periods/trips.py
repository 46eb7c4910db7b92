"""The trips into and out of the hole: a climb from the surface, or a descent to it, in ramps and stops."""

from ml.welltest.periods.kinks import Kink, working_rows
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.record import Record

SHALLOW = 0.6  # of the pressure at depth: a record that starts or ends below this may hold a trip
LASTING = 0.02  # of the record


def at_depth(record: Record, pieces: list[Piece]) -> list[Piece]:
    if record.is_change or len(pieces) == 1:
        return pieces
    first, last, level = working_rows(record)
    if record.pressure[-1] < SHALLOW * level:
        pieces = pieces[: _departure(pieces, last, level)]
    if record.pressure[0] < SHALLOW * level and (ramp := _last_ramp_in(pieces, first, level)) is not None:
        return _after_arrival(pieces[ramp]) + pieces[ramp + 1 :]
    return pieces


def _is_travel(piece: Piece, direction: int, level: float, deep: bool) -> bool:
    if piece.direction != direction or piece.size < 0.002 * level:
        return False
    lowest = min(piece.kink.pressure, piece.end_pressure)
    if piece.runs_on and piece.slows and lowest > SHALLOW * level:
        return False  # a transient that storage still rules
    ramp = piece.is_clear and piece.is_ramp and not (piece.is_jump and piece.keeps_moving(0.01))
    at_surface = lowest < 0.03 * level and piece.kink.row > 0
    return ramp or (not deep and (at_surface or not piece.is_clear))


def _lasts(piece: Piece) -> bool:
    return piece.is_clear and piece.duration > LASTING * piece.record.time[-1]


def _departure(pieces: list[Piece], last: int, level: float) -> int | None:
    """A test may well fall below the typical pressure, so the trip out comes after its last lasting part."""
    testing = [
        index
        for index, piece in enumerate(pieces)
        if _lasts(piece) and piece.end_pressure > level / 2 and (piece.direction > 0 or not piece.is_ramp)
    ]
    later = range(max(testing, default=0) + 1, len(pieces))
    return next((i for i in later if _is_travel(pieces[i], -1, level, pieces[i].last <= last)), None)


def _last_ramp_in(pieces: list[Piece], first: int, level: float) -> int | None:
    """The climb is over at the first real transient or, once at depth, at anything but a ramp or a stop."""
    ramp = None
    for index, piece in enumerate(pieces):
        deep = piece.kink.row > first
        if _is_travel(piece, 1, level, deep):
            ramp = index
        elif _is_testing(piece, level, deep):
            break
    return ramp


def _is_testing(piece: Piece, level: float, deep: bool) -> bool:
    if not deep:
        return piece.direction > 0 and _lasts(piece) and piece.keeps_moving(0.002)
    return piece.size > 0.01 * level or (_lasts(piece) and (piece.is_transient or piece.runs_on))


def _after_arrival(piece: Piece) -> list[Piece]:
    """What is left of the last ramp's piece once the gauge has come to rest."""
    record = piece.record
    row = record.row(piece.start + 1.15 * piece.time_to(0.95)) + 1
    if row >= piece.last:
        return []
    direction = 1 if record.pressure[piece.last] > record.pressure[row] else -1
    return [
        Piece(record, Kink(row, float(record.time[row]), float(record.pressure[row]), direction), piece.last)
    ]
