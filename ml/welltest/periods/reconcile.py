"""Put given rates on the gauge's clock and our signs, where the pressures show that they are not."""

from dataclasses import replace

import numpy as np

from ml.formats.units import HOUR
from ml.types import Floats
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.rate_steps import GivenRates
from ml.welltest.periods.record import Record

ZONE_OFFSETS = np.array(sorted(np.arange(-14, 14.5, 0.5), key=abs)) * HOUR


def on_gauge_clock(record: Record, given: GivenRates, onsets: list[Piece]) -> GivenRates:
    if record.lacks_zero_row and (given.starts == record.time[0]).any() and not given.metered:
        given = replace(given, starts=given.starts - record.first_elapsed)
    if not onsets or _agreement(given.starts, given.changes, onsets):
        return given
    agreement = [abs(_agreement(given.starts + offset, given.changes, onsets)) for offset in ZONE_OFFSETS]
    if max(agreement) < 2:
        return given
    offset = ZONE_OFFSETS[np.argmax(agreement)]
    note = (
        f"The rates are moved by {offset / HOUR:+g} h, where their changes meet the gauge's. "
        "The two clocks seem to be in different time zones."
    )
    return replace(given, starts=given.starts + offset, notes=(*given.notes, note))


def _agreement(starts: Floats, changes: Floats, onsets: list[Piece]) -> int:
    """The changes of rate that meet a kink going the right way, less those that meet one going the wrong."""
    kinks = [(piece.start, piece.direction, piece.record.step_at(piece.start)) for piece in onsets]
    times, directions, steps = np.array(kinks).T
    nearest = np.searchsorted((times[1:] + times[:-1]) / 2, starts)
    meets = np.abs(starts - times[nearest]) < np.maximum(0.26 * HOUR, steps[nearest])
    return int((meets * directions[nearest] * -np.sign(changes)).sum())


def with_our_signs(record: Record, given: GivenRates) -> GivenRates:
    """Injectors' rates are often written as positive. One falling buildup alone is a leak, and stays one."""
    votes = responses(record, given)
    one_sign = given.rates.min() >= 0 or given.rates.max() <= 0
    if not one_sign or len(votes) < (1 if given.metered else 2) or np.mean(votes) > -0.6:
        return given
    taken, written = ("injection", "positive") if given.rates.max() > 0 else ("production", "negative")
    note = f"The pressures show {taken}, so the rates are taken as that, though they are {written}."
    return replace(given, rates=0.0 - given.rates, notes=(*given.notes, note))


def responses(record: Record, given: GivenRates) -> list[float]:
    """For each large change of rate that the gauge saw, 1 if pressure then went the right way, or -1."""
    lengths = np.diff(np.minimum(np.r_[given.starts, np.inf], record.time[-1]))
    large = np.abs(given.changes) > 0.2 * np.abs(given.rates).max()
    seen = large & (lengths > 0) & (record.time[0] - given.starts < lengths / 8)
    moves = [
        record.at(start + length / 4) - record.at(start)
        for start, length in zip(given.starts[seen], lengths[seen], strict=True)
    ]
    return [
        -float(np.sign(move * change))
        for move, change in zip(moves, given.changes[seen], strict=True)
        if abs(move) > 8 * record.noise
    ]
