"""Flow periods from given rates. The pressures only refine their edges."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ml.formats.inputs import Inputs
from ml.formats.units import HOUR
from ml.welltest.periods.kinks import Kink
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.pieces import find_pieces
from ml.welltest.periods.rate_steps import GivenRates
from ml.welltest.periods.reconcile import on_gauge_clock, responses, with_our_signs
from ml.welltest.periods.record import Record
from ml.welltest.periods.shut_ins import ends_in_a_leak
from ml.welltest.periods.timeline import (
    FEWEST_POINTS,
    SHUT_INS,
    Period,
    Stage,
    Timeline,
    expected_direction,
    period_kind,
)

FLOWING_ALREADY = "The well was flowing when the rates begin. Any flow before that is not allowed for."


def timeline_from_rates(record: Record, given: GivenRates, inputs: Inputs) -> Timeline:
    if record.is_change and sum(responses(record, given)) < 0:
        record = record.inverted()
    pieces = find_pieces(record)
    onsets = [piece for piece in pieces if piece.kink.row > 0 and piece.size > 8 * record.noise]
    given = with_our_signs(record, on_gauge_clock(record, given, onsets))
    kinks = [_kink_at(record, given, onsets, index) for index in range(len(given.starts))]
    starts = [kink.time if kink else float(start) for kink, start in zip(kinks, given.starts, strict=True)]
    steps = tuple(zip(starts, given.rates.tolist(), strict=True))
    pulled = pieces[-1].end if pieces and pieces[-1].end > starts[-1] else float(record.time[-1])
    flowing_already = (
        given.metered and bool(starts[0] <= record.time[0]) and not _opens_on_a_transient(pieces)
    )
    disturbances = [stretch for piece in pieces for stretch in piece.disturbances]

    stages = []
    for index, (start, end) in enumerate(pairwise([*starts, pulled])):
        end = min(end, pulled)
        if record.row(end) - record.row(start) < 2:
            continue
        rate, kink = given.rates[index], kinks[index]
        kind = period_kind(rate == 0, (rate or given.rates[index - 1]) < 0)
        period = _until_upset(Period(kind, start, end), pieces, onsets)
        stages.append(
            Stage(
                period,
                kink.pressure if kink else _start_pressure(record, start, index == 0, inputs),
                bool((kink or _needs_no_kink(record, given, pieces, index)) and _has_data(record, period)),
                steps[: index + 1],
                given.notes
                + _moved(record, given.starts[index], start)
                + (FLOWING_ALREADY,) * flowing_already,
                tuple(stretch for stretch in disturbances if start < stretch[0] < period.end),
                leaks=kind in SHUT_INS and period.end < end and ends_in_a_leak(pieces, period.end),
            )
        )
    return Timeline(record, tuple(stages), given.measured)


def _needs_no_kink(record: Record, given: GivenRates, pieces: list[Piece], index: int) -> bool:
    """A slight step, a meter's, or one made during the run in is no test unless the gauge feels it."""
    start, rate = given.starts[index], given.rates[index]
    if pieces and pieces[0].kink.row > 0 and start < pieces[0].start:
        return False
    listed = not given.metered and abs(given.changes[index]) > 0.1 * abs(rate)
    return rate == 0 or listed or (start <= record.time[0] and _opens_on_a_transient(pieces))


def _opens_on_a_transient(pieces: list[Piece]) -> bool:
    return bool(pieces) and pieces[0].kink.row == 0 and bool(pieces[0].is_transient)


def _kink_at(record: Record, given: GivenRates, onsets: list[Piece], index: int) -> Kink | None:
    """The kink that a change of rate made, with the given time kept unless the gauge contradicts it."""
    start = float(given.starts[index])
    if start <= record.time[0] - 0.25 * HOUR or start >= record.time[-1]:
        return None
    bounds = np.r_[-np.inf, given.starts, record.time[-1]]
    before, after = start - bounds[index], bounds[index + 2] - start
    row, step = record.row(start), record.step_at(start)
    early, late = (
        min(0.4 * gap, max(2 * HOUR, 0.05 * min(before, after), 1.5 * step)) for gap in (before, after)
    )
    direction = -np.sign(given.changes[index])
    near = [p for p in onsets if p.direction == direction and -early <= p.start - start <= late]
    if not near:
        return None
    piece = max(near, key=lambda p: p.size)
    kink = piece.kink
    if direction * (kink.pressure - record.at(min(start, kink.time))) > 0.3 * piece.size:
        return None  # the transient was well under way by then
    # Noise hides the first moments, so a kink is placed no better than the time that it takes to show.
    hidden = piece.time_to(min(3 * record.noise / piece.size, 0.5))
    apart = abs(kink.time - start)
    still_on_trend = (
        kink.time <= record.time[row]
        and direction * (record.pressure[row] - kink.pressure) <= 4 * record.noise
    )
    agrees = not given.metered and (still_on_trend or apart <= max(2 * hidden, 0.5 * step))
    return replace(kink, time=start) if agrees or apart <= max(hidden, 0.1 * step) else kink


def _start_pressure(record: Record, start: float, from_rest: bool, inputs: Inputs) -> float | None:
    if start < record.time[0]:
        initial = inputs.initial_pressure if from_rest and not record.is_change else None
        return initial or record.pressure_before_first_row(start)
    return record.pressure_arriving_at(start)


def _until_upset(period: Period, pieces: list[Piece], onsets: list[Piece]) -> Period:
    """End a period where pressure plainly reverses: a change that the rates leave out."""
    own = [p for p in pieces if p.end > period.start and p.start < period.end and p.is_transient]
    if not own:
        return period
    main = max(own, key=lambda p: min(p.end, period.end) - max(p.start, period.start))
    main = next((p for p in own if abs(p.start - period.start) < 0.01 * p.duration), main)
    if period.kind not in SHUT_INS and main.direction != expected_direction(period.kind):
        return period
    for piece in onsets:
        abrupt = piece.change(0.05 * main.duration) > (0.15 if period.kind in SHUT_INS else 0.5) * main.size
        reverses = piece.direction != main.direction or period.kind in SHUT_INS
        inside = piece.start >= main.end and piece.kink.row + 2 < piece.record.row(period.end)
        if inside and abrupt and reverses and piece.rows >= 3:
            return replace(period, end=piece.start)
    return period


def _has_data(record: Record, period: Period) -> bool:
    """Enough readings, and over enough of log time. The tail of a flow before the record began has not."""
    first = record.row(period.start) + (period.start >= record.time[0])
    if record.row(period.end) - first + 1 < FEWEST_POINTS:
        return False
    span = 10 if period.start < record.time[0] and period.kind not in SHUT_INS else 3
    return record.time[record.row(period.end)] - period.start > span * (record.time[first] - period.start)


def _moved(record: Record, given: float, found: float) -> tuple[str, ...]:
    if abs(found - given) <= 1.01 * record.step_at(found):
        return ()
    return (
        f"The gauge shows this period starting {abs(found - given) / 60:.3g} min "
        f"{'after' if found > given else 'before'} the time given with the rates. The gauge's time is used.",
    )
