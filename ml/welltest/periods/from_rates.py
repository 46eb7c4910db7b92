"""Flow periods from given rates. The pressures only refine their edges."""

from dataclasses import replace

import numpy as np

from ml.formats.inputs import Inputs
from ml.formats.units import HOUR
from ml.types import Floats
from ml.welltest.periods.kinks import Kink
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.pieces import find_pieces
from ml.welltest.periods.rate_steps import GivenRates
from ml.welltest.periods.record import Record
from ml.welltest.periods.timeline import (
    FEWEST_POINTS,
    SHUT_INS,
    Period,
    Stage,
    Timeline,
    expected_direction,
    period_kind,
)

CLOCK_OFFSETS = np.array(sorted(np.arange(-14, 14.5, 0.5), key=abs)) * HOUR  # between time zones


def timeline_from_rates(record: Record, given: GivenRates, inputs: Inputs) -> Timeline:
    if record.is_change and sum(_responses(record, given)) < 0:
        record = record.inverted()
    pieces = find_pieces(record)
    onsets = [piece for piece in pieces if piece.kink.row > 0 and piece.size > 8 * record.noise]
    given, notes = _reconciled(record, given, onsets)
    kinks = [_kink_at(record, given, onsets, index) for index in range(len(given.starts))]
    starts = [kink.time if kink else float(start) for kink, start in zip(kinks, given.starts, strict=True)]
    steps = tuple(zip(starts, given.rates.tolist(), strict=True))
    last = pieces[-1].end if pieces and pieces[-1].end > starts[-1] else float(record.time[-1])

    stages = []
    for index, (start, end) in enumerate(zip(starts, [*starts[1:], last], strict=True)):
        end = min(end, last)
        if record.row(end) - record.row(start) < 2:
            continue
        rate, kink = given.rates[index], kinks[index]
        period = Period(period_kind(rate == 0, (rate or given.rates[index - 1]) < 0), start, end)
        period = _until_upset(period, pieces, onsets)
        pressure = kink.pressure if kink else _start_pressure(record, start, index == 0, inputs)
        # A slight step, or a meter's, is no test unless the gauge feels it too.
        listed = not given.metered and abs(rate - (given.rates[index - 1] if index else 0)) > 0.1 * abs(rate)
        felt = kink is not None or rate == 0 or listed or _opens_record(record, pieces, start)
        own = notes + _moved(start - given.starts[index], record, start)
        if (
            index
            and given.metered
            and starts[0] <= record.time[0]
            and not _opens_record(record, pieces, starts[0])
        ):
            own += ("The well was flowing when the rates begin. Any flow before that is not allowed for.",)
        disturbances = tuple(d for piece in pieces for d in piece.disturbances if start < d[0] < period.end)
        in_hole = not pieces or pieces[0].kink.row == 0 or start >= pieces[0].start or kink is not None
        is_test = bool(felt and in_hole and _has_data(record, period))
        stages.append(Stage(period, pressure, is_test, steps[: index + 1], own, disturbances))
    return Timeline(record, tuple(stages), given.measured)


def _reconciled(record: Record, given: GivenRates, onsets: list[Piece]) -> tuple[GivenRates, tuple[str, ...]]:
    """Put the rates on the gauge's clock and our signs, where the pressures show that they are not."""
    notes: tuple[str, ...] = ()
    if record.lacks_zero_row and (given.starts == record.time[0]).any() and not given.metered:
        given = replace(given, starts=given.starts - record.first_elapsed)
    agreement = np.array([_agreement(given.starts + offset, given.rates, onsets) for offset in CLOCK_OFFSETS])
    best = int(np.argmax(np.abs(agreement)))
    if not agreement[0] and abs(agreement[best]) >= 2:
        given = replace(given, starts=given.starts + CLOCK_OFFSETS[best])
        notes += (
            f"The rates are moved by {CLOCK_OFFSETS[best] / HOUR:+g} h, where their changes meet the "
            "gauge's. The two clocks seem to be in different time zones.",
        )
    votes = _responses(record, given)
    if (given.rates >= 0).all() and len(votes) >= (1 if given.metered else 2) and np.mean(votes) < -0.6:
        given = replace(given, rates=-given.rates)
        notes += (
            "Pressure rises with the rate, so the rates are taken as injection, though they are positive.",
        )
    elif (given.rates <= 0).all() and len(votes) >= (1 if given.metered else 2) and np.mean(votes) < -0.6:
        given = replace(given, rates=-given.rates)
        notes += (
            "Pressure falls with the rate, so the rates are taken as production, though they are negative.",
        )
    return given, notes


def _agreement(starts: Floats, rates: Floats, onsets: list[Piece]) -> int:
    """The changes of rate that meet a kink going the right way, less those that meet one going the wrong."""
    if not onsets:
        return 0
    times, directions = np.array([(piece.start, piece.direction) for piece in onsets]).T
    nearest = np.abs(starts[:, None] - times).argmin(axis=1)
    meets = np.abs(starts - times[nearest]) < 0.2 * HOUR
    return int((meets * directions[nearest] * -np.sign(np.diff(rates, prepend=0))).sum())


def _responses(record: Record, given: GivenRates) -> list[float]:
    """For each large change of rate that the gauge saw, 1 if pressure then went the right way, or -1."""
    changes = np.diff(given.rates, prepend=0)
    ends = np.minimum(np.r_[given.starts[1:], np.inf], record.time[-1])
    votes = []
    for start, end, change in zip(given.starts, ends, changes, strict=True):
        if (
            max(start, record.time[0]) < end
            and record.time[0] - start < (end - start) / 8
            and abs(change) > 0.2 * np.abs(given.rates).max()
        ):
            move = record.at(start + (end - start) / 4) - record.at(start)
            if abs(move) > 8 * record.noise:
                votes.append(-float(np.sign(move * change)))
    return votes


def _kink_at(record: Record, given: GivenRates, onsets: list[Piece], index: int) -> Kink | None:
    """The kink that a change of rate made, with the given time kept unless the gauge contradicts it."""
    start = float(given.starts[index])
    if start <= record.time[0] - 0.25 * HOUR or start >= record.time[-1]:
        return None
    bounds = np.r_[-np.inf, given.starts, record.time[-1]]
    before, after = start - bounds[index], bounds[index + 2] - start
    row = record.row(start)
    step = record.time[row + 1] - record.time[row]
    early, late = (
        min(0.4 * gap, max(2 * HOUR, 0.05 * min(before, after), 1.5 * step)) for gap in (before, after)
    )
    direction = -np.sign(given.rates[index] - (given.rates[index - 1] if index else 0))
    near = [p for p in onsets if p.direction == direction and -early <= p.start - start <= late]
    if not near:
        return None
    piece = max(near, key=lambda p: p.size)
    kink = piece.kink
    if direction * (kink.pressure - record.at(min(start, kink.time))) > 0.3 * piece.size:
        return None  # the transient was well under way by then
    # Noise hides the first moments, so a kink is placed no better than the time that it takes to show.
    hidden = piece.time_to(min(3 * record.noise / piece.size, 0.5))
    same_step = record.row(kink.time) == row and kink.time == record.time[row]
    if abs(kink.time - start) <= max(hidden, 0.1 * step) or (same_step and not given.metered):
        return replace(kink, time=start)
    return kink


def _start_pressure(record: Record, start: float, from_rest: bool, inputs: Inputs) -> float | None:
    if start < record.time[0]:
        initial = inputs.initial_pressure if from_rest and not record.is_change else None
        return initial or record.pressure_before_first_row(start)
    return record.pressure_arriving_at(start)


def _opens_record(record: Record, pieces: list[Piece], start: float) -> bool:
    return start <= record.time[0] and bool(pieces) and pieces[0].kink.row == 0 and pieces[0].is_transient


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
        if main.end <= piece.start < period.end and abrupt and reverses and piece.rows >= 3:
            return replace(period, end=piece.start)
    return period


def _has_data(record: Record, period: Period) -> bool:
    """Enough readings, and over enough of log time. The tail of a flow before the record began has not."""
    first = record.row(period.start) + (period.start >= record.time[0])
    rows = record.row(period.end) - first + 1
    spans = period.end - period.start > (3 if period.kind in SHUT_INS else 10) * (
        record.time[first] - period.start
    )
    return rows >= FEWEST_POINTS and (spans or period.start >= record.time[0])


def _moved(by: float, record: Record, start: float) -> tuple[str, ...]:
    row = record.row(start)
    if abs(by) <= 1.01 * (record.time[row + 1] - record.time[row]):
        return ()
    return (
        f"The gauge shows this period starting {abs(by) / 60:.3g} min {'after' if by > 0 else 'before'} the "
        "time given with the rates. The gauge's time is used.",
    )
