"""Flow periods from pressure alone."""

from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from ml.formats.inputs import Inputs
from ml.formats.units import HOUR
from ml.welltest.periods.injector import is_injector
from ml.welltest.periods.moves import find_moves, is_table
from ml.welltest.periods.piece import Piece
from ml.welltest.periods.pieces import find_pieces
from ml.welltest.periods.record import Record
from ml.welltest.periods.shut_ins import ends_in_a_leak, find_shut_ins, flow_rates, step_ratio
from ml.welltest.periods.timeline import FEWEST_POINTS, Period, Stage, Steps, Timeline, period_kind

INJECTOR = (
    "The well is taken to be an injector, from the shape of its pressures. Give the rates if it is not."
)
ALONE = "One transient with no rates does not show whether the well was opened or shut. It is read as a {}."
STEADY = "The rate is not given, and is taken to be steady."
FLOWING_ALREADY = "The well was flowing when the record begins. Any flow before that is not allowed for."
NO_PRODUCING_TIME = (
    "The record does not show when the flow began, so this shut-in is read without superposition and its "
    "late derivative may fall like a boundary. Give the rates to correct that."
)


@dataclass(frozen=True)
class Cycle:
    """The flow since the last shut-in, and the shut-in that ends it, if the record lasts that long."""

    flow: list[Piece]
    shut_in: Piece | None
    opening_seen: bool


def timeline_from_pressure(record: Record, inputs: Inputs) -> Timeline:
    pieces = find_pieces(record)
    moves = find_moves(pieces)
    if not moves:
        return Timeline(record)
    if record.is_change and moves[0].direction > 0 and (len(moves) > 1 or _depletes(moves[0])):
        return timeline_from_pressure(record.inverted(), inputs)
    injector = not record.is_change and is_injector(pieces, moves, inputs)
    recovery = -1 if injector else 1  # the way that pressure goes at a shut-in
    cycles = _cycles(pieces, find_shut_ins(pieces, moves, recovery), recovery)
    stages = _stages(pieces, moves, cycles, injector)
    if len(stages) == 1 and (record.is_change or stages[0].period.kind == "drawdown"):
        stages = [
            replace(stages[0], assumptions=(ALONE.format(stages[0].period.kind), *stages[0].assumptions))
        ]
    return Timeline(record, tuple(_closed_up(_with_zero_row(stages, record, inputs), record)))


def _depletes(piece: Piece) -> bool:
    """Only a flowing well goes from a transient into a straight line. A buildup levels off."""
    record, marks = piece.record, [piece.duration]
    for part in (3 / 4, 2 / 3):  # on readings, since anything is a straight line between two of them
        marks.insert(0, record.time[record.row(piece.start + part * marks[0])] - piece.start)
    if marks[0] <= 0 or not piece.is_transient:
        return False
    before, last = np.diff([piece.change(mark) for mark in marks]) / np.diff(marks)
    return bool(last > 0.93 * before > 0.2 * piece.size / piece.duration)


def _cycles(pieces: list[Piece], shut_ins: list[Piece], recovery: int) -> list[Cycle]:
    cycles: list[Cycle] = []
    since = 0
    for shut_in in [*shut_ins, None]:
        until = pieces.index(shut_in) if shut_in else len(pieces)
        flow = pieces[since:until]
        opening = 0 if since else _opening(flow, shut_in, recovery)
        cycles.append(Cycle(flow[opening or 0 :], shut_in, opening is not None and bool(flow)))
        since = until + 1
    return cycles


def _opening(flow: list[Piece], shut_in: Piece | None, recovery: int) -> int | None:
    """Which piece the first flow began with, unless it began before the record did."""
    falls = [i for i, piece in enumerate(flow) if piece.direction != recovery]
    if shut_in is None:
        largest = max((flow[i].size for i in falls), default=0.0)
        return next((i for i in falls if flow[i].is_clear and flow[i].size > 0.05 * largest), None)
    heights = {i: recovery * (flow[i].kink.pressure - shut_in.kink.pressure) / shut_in.size for i in falls}
    top = min(max(heights.values(), default=0.0), 1.0)
    if top < 0.7:
        return None
    from_top = [i for i in falls if heights[i] > 0.97 * top]
    # Several pieces may start above the shut-in's last pressure. Go back over an unbroken fall.
    index = from_top[-1]
    while index - 1 in from_top and flow[index - 1].size > 0.02 * shut_in.size:
        index -= 1
    return index


def _stages(pieces: list[Piece], moves: list[Piece], cycles: list[Cycle], injector: bool) -> list[Stage]:
    shut_ins = [cycle.shut_in for cycle in cycles if cycle.shut_in]
    stages: list[Stage] = []
    steps: Steps = ()
    rate = -1.0 if injector else 1.0  # at the end of the cycle's flow

    def add(piece: Piece, is_test: bool, history: Steps, note: str) -> None:
        period = Period(period_kind(piece in shut_ins, injector), piece.start, piece.end)
        is_test = bool(
            is_test and piece.rows >= FEWEST_POINTS and piece.duration > 3 * piece.record.step_at(piece.start)
        )
        notes = [INJECTOR, note] if injector else [note]
        if history and not cycles[0].opening_seen:
            notes.append(FLOWING_ALREADY)
        leaks = piece in shut_ins[-1:] and ends_in_a_leak(pieces, piece.end)
        stages.append(
            Stage(period, piece.kink.pressure, is_test, history, tuple(notes), piece.disturbances, leaks)
        )

    for number, cycle in enumerate(cycles):
        shut_in = cycle.shut_in
        if shut_in and number:
            rate *= abs(step_ratio(pieces, shut_ins[number - 1], shut_in) or 1.0)
        shares = flow_rates(pieces, cycle.flow, shut_in) if shut_in and cycle.opening_seen else None
        flows = cycle.flow if shares else _flows(cycle, moves)
        for index, piece in enumerate(flows):
            has_rate = bool(shares) or index == 0
            if has_rate:
                steps += ((piece.start, rate * (shares[index] if shares else 1.0)),)
            # With no rates, only a flow from rest has a known history, and only a smooth one a steady rate.
            from_rest = cycle.opening_seen and not stages and piece in moves
            is_test = from_rest and (not shut_ins or _is_steady(piece, shut_ins[0], bool(shares)))
            add(piece, is_test, steps if has_rate and cycle.opening_seen else (), STEADY)
        if shut_in:
            if flows:
                steps += ((shut_in.start, 0.0),)
            # Once a flow is several times the shut-in, how much longer it really was hardly matters.
            known = bool(flows) and (
                cycle.opening_seen or shut_in.start - flows[0].start > 5 * shut_in.duration
            )
            note = _history_note(flows, bool(shares), number > 0) if known else NO_PRODUCING_TIME
            add(shut_in, _stands_out(shut_in, shut_ins), steps if known else (), note)
    return stages


def _flows(cycle: Cycle, moves: list[Piece]) -> list[Piece]:
    """The pieces of a flow, with the ragged ones joined. After the last shut-in only a transient is flow."""
    if cycle.shut_in is None:
        longest = max(piece.duration for piece in moves)
        return list(takewhile(lambda piece: piece in moves and piece.duration > 0.02 * longest, cycle.flow))
    flows = cycle.flow[:1]
    for piece in cycle.flow[1:]:
        lasts = piece.duration > 0.1 * (cycle.shut_in.start - flows[0].start)
        if piece in moves and lasts and piece.keeps_moving(0.005):
            flows.append(piece)
        else:
            flows[-1] = replace(flows[-1], last=piece.last)
    return flows if cycle.opening_seen or sum(piece.rows for piece in flows) > FEWEST_POINTS else []


def _is_steady(flow: Piece, shut_in: Piece, mirrored: bool) -> bool:
    """A flow at a steady rate is mirrored by its shut-in. A table is taken at its word."""
    return (mirrored or is_table(flow)) and flow.setback == 0 and flow.duration > 0.1 * shut_in.duration


def _stands_out(shut_in: Piece, shut_ins: list[Piece]) -> bool:
    """A shut-in far smaller or shorter than the record's best is listed, but not interpreted unasked."""
    best = max(shut_ins, key=lambda piece: piece.weight)
    enough_rows = shut_in.rows >= min(20, best.rows // 2)
    return enough_rows and shut_in.size > 0.05 * best.size and shut_in.duration > 0.01 * best.duration


def _history_note(flows: list[Piece], inferred: bool, follows_others: bool) -> str:
    hours = (flows[-1].end - flows[0].start) / HOUR
    note = f"No rates were given. The record shows {hours:.4g} h of flow before this shut-in"
    if inferred and len(flows) > 1:
        note += f", at {len(flows)} rates whose proportions are read from the pressures."
    else:
        note += ", which is taken to be at one rate."
    return note + (" The earlier flows in the record are allowed for." if follows_others else "")


def _with_zero_row(stages: list[Stage], record: Record, inputs: Inputs) -> list[Stage]:
    """Move the first period's start back, where the table lacks the row for it."""
    if not stages or stages[0].period.start != record.time[0] or not record.lacks_zero_row:
        return stages
    first, start = stages[0], float(record.time[0] - record.first_elapsed)
    from_rest = bool(first.steps) and not record.is_change
    pressure = (inputs.initial_pressure if from_rest else None) or record.pressure_before_first_row(start)
    stages = [replace(first, period=replace(first.period, start=start), start_pressure=pressure), *stages[1:]]
    return [
        replace(stage, steps=tuple((start if t == record.time[0] else t, rate) for t, rate in stage.steps))
        for stage in stages
    ]


def _closed_up(stages: list[Stage], record: Record) -> list[Stage]:
    """A period runs to the start of the next, where that falls just after its last reading."""
    ends = [
        after.period.start if record.row(after.period.start) == record.row(stage.period.end) else None
        for stage, after in pairwise(stages)
    ]
    return [
        stage if end is None else replace(stage, period=replace(stage.period, end=end))
        for stage, end in zip(stages, [*ends, None], strict=False)
    ]
