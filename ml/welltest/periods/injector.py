"""Producer or injector, from pressure alone."""

from itertools import pairwise

import numpy as np

from ml.formats.inputs import Inputs
from ml.welltest.periods.piece import Piece


def is_injector(pieces: list[Piece], moves: list[Piece], inputs: Inputs) -> bool:
    """An injector's record is a producer's upside down, so this weighs signs. A producer is far likelier."""
    size, duration = max(p.size for p in moves), max(p.duration for p in moves)
    moves = [p for p in moves if p.size > 0.1 * size and p.duration > 0.02 * duration] or moves
    if all(piece.direction > 0 for piece in moves):
        return len(moves) > 2 and not trend_before(pieces, moves[0]) < 0  # a step-rate test

    # A shut-in is quieter than a flow.
    up, down = ([p for p in moves if p.direction == way] for way in (1, -1))
    if up and max(down, key=lambda p: p.weight).setback > 0.01 + 4 * max(up, key=lambda p: p.weight).setback:
        return False

    # Every shut-in heads for the same pressure, whereas each rate has its own.
    turns = [a for a, b in pairwise(moves) if a.direction != b.direction] + moves[-1:]
    highs, lows = (_levels([p for p in turns if p.direction == way]) for way in (1, -1))
    lead = trend_before(pieces, moves[0])
    if lead * moves[0].direction >= 0:
        (lows if moves[0].direction > 0 else highs).append(moves[0].kink.pressure)
    if len(highs) > 1 and len(lows) > 1:
        high, low = (np.ptp(ends) + 0.05 * np.ptp(highs + lows) for ends in (highs, lows))
        if low > 2.5 * high or (high > 2.5 * low and len(lows) > 2):
            return bool(high > low)

    # Otherwise: a test starts from rest and ends with its shut-in.
    if moves[-1].direction > 0 or lead < 0 or inputs.fluid in ("oil", "gas"):
        return False
    if not up:
        return lead > 0 and len(moves) == 1
    fall, rise = moves[-1], up[-1]
    # A gauge is not left long in a well at rest, so a long level stretch before a rise is steady production.
    first_fall = next(piece for piece in moves if piece.direction < 0)
    waited = moves[0].start - pieces[0].start > 0.7 * (first_fall.start - moves[0].start)
    stays_above = fall.end_pressure > moves[0].kink.pressure - 0.05 * rise.size
    from_rest = moves[0].direction > 0 and stays_above and not waited
    return (from_rest or lead > 0) and fall.end - rise.end > 0.15 * rise.duration


def _levels(pieces: list[Piece]) -> list[float]:
    """At one elapsed time, since a long shut-in gets farther than a short one."""
    return [piece.pressure(0.98 * min(p.duration for p in pieces)) for piece in pieces]


def trend_before(pieces: list[Piece], move: Piece) -> int:
    """Which way pressure was creeping before a move, or 0 if it was at rest or is not seen."""
    index = pieces.index(move)
    if index == 0 or pieces[index - 1].rows < 8:
        return 0
    before = pieces[index - 1]
    creep = before.end_pressure - before.pressure(0.2 * before.duration)
    least = max(4 * move.record.noise_of_mean(max(before.rows // 40, 1)), 3 * before.wander, 2e-3 * move.size)
    return int(np.sign(creep)) if abs(creep) > least else 0
