"""Which transients are shut-ins, and what the pressures say of the rates before them."""

from itertools import pairwise

import numpy as np

from ml.welltest.periods.injector import trend_before
from ml.welltest.periods.piece import Piece, added_pressure

RECOVERED = 0.8  # a shut-in heads at least this far toward the pressure that its neighbours head for


def find_shut_ins(pieces: list[Piece], moves: list[Piece], recovery: int) -> list[Piece]:
    """Tell shut-ins from cuts in rate, which move pressure the same way (`recovery`) but not as far."""
    rises = _recoveries(pieces, moves, recovery)
    heights = [
        max(recovery * piece.trend(piece.end + piece.duration), recovery * piece.kink.pressure + piece.size)
        for piece in rises
    ]
    shut_ins: list[Piece] = []
    for number, piece in enumerate(rises):
        index = pieces.index(piece)
        if any(p in rises and _outweighs(p, piece, 0.1) for p in pieces[index + 1 : index + 2]):
            continue  # a well that is shut cannot be shut further
        start = recovery * piece.kink.pressure
        larger = [i for i, other in enumerate(rises) if other.size > 3 * piece.size]
        nearest = sorted(larger, key=lambda i: abs(i - number))[:2]
        highest = max(
            *heights[max(number - 2, 0) : number + 3], heights[number], *(heights[i] for i in nearest)
        )
        recovers = heights[number] - start >= RECOVERED * (highest - start)
        since = pieces.index(shut_ins[-1]) + 1 if shut_ins else pieces.index(moves[0])
        rates = _rates(pieces, pieces[since : index + 1]) if pieces[since].direction != recovery else None
        left = abs(rates[-1]) / max(rates) if rates else None
        returns = heights[number] - start >= 0.9 * (recovery * pieces[since].kink.pressure - start)
        if recovers if left is None else left < 0.1 or (recovers and (left < 0.25 or returns)):
            shut_ins.append(piece)
    return shut_ins


def _outweighs(piece: Piece, other: Piece, part: float) -> bool:
    return piece.size > part * other.size and piece.duration > part * other.duration


def _recoveries(pieces: list[Piece], moves: list[Piece], recovery: int) -> list[Piece]:
    """Leave out the rises that come from work on the well: moving the gauge, setting a packer, killing it."""
    rises = [piece for piece in moves if piece.direction == recovery]
    if len(rises) < 2:
        return rises
    best = max(rises, key=lambda piece: piece.weight)
    roughest = max(0.01, 5 * best.wander / best.size)

    def follows_flow(piece: Piece) -> bool:
        earlier = pieces[: pieces.index(piece)]
        drawn = max((recovery * (p.kink.pressure - piece.kink.pressure) for p in earlier), default=0.0)
        return (
            drawn > 0.5 * piece.size
            or not earlier
            or piece.keeps_moving(0.01)
            or (trend_before(pieces, piece) == -recovery and piece.keeps_moving(0.001))
        )

    return [
        piece
        for piece in rises
        if piece is best
        or (piece.wander < roughest * piece.size + 2 * piece.record.noise and follows_flow(piece))
    ]


def step_ratio(pieces: list[Piece], earlier: Piece, later: Piece) -> float | None:
    """The change of rate that began one piece, over the change that began an earlier one.

    By superposition each change adds the same curve, scaled by its size. Where the two curves differ in
    shape that premise fails, and there is no answer.
    """
    if not (earlier.is_clear and later.is_clear):
        return None
    indices = pieces.index(earlier), pieces.index(later)
    # The trend before each must be extended under it, which is safe for only part of its own length.
    trends = [pieces[index - 1] for index in indices if index and pieces[index - 1].is_clear]
    spans = 0.4 * min(piece.duration for piece in (earlier, later, *trends)) / np.array([1, 3, 9])
    first, second = (added_pressure(pieces, index, spans) for index in indices)
    if (first * earlier.direction <= 0).any():
        return None
    ratios = second / first
    return float(np.median(ratios)) if np.ptp(ratios) < 0.08 * np.abs(ratios).max() else None


def _rates(pieces: list[Piece], run: list[Piece]) -> list[float] | None:
    """The rates of successive pieces that start from no flow, with the first as 1."""
    steps = [1.0]
    for earlier, later in pairwise(run):
        ratio = step_ratio(pieces, earlier, later)
        if ratio is None:
            return None
        steps.append(steps[-1] * ratio)
    return np.cumsum(steps).tolist()


def flow_rates(pieces: list[Piece], flow: list[Piece], shut_in: Piece) -> list[float] | None:
    """Each rate as a share of the last, if the changes read from the pressures add up to a closed well."""
    rates = _rates(pieces, [*flow, shut_in])
    if not rates or min(rates[:-1]) <= 0 or abs(rates[-1]) > 0.1 * rates[-2]:
        return None
    return [rate / rates[-2] for rate in rates[:-1]]


def ends_in_a_leak(pieces: list[Piece], end: float) -> bool:
    """Opening a well mirrors shutting it: pressure goes back as promptly, and then keeps moving."""
    for shut_in, following in pairwise(pieces):
        if following.direction == shut_in.direction or following.kink.row != following.record.row(end):
            continue
        if not (following.is_clear and _outweighs(following, shut_in, 0.05)):
            return False
        span = min(shut_in.duration, following.duration)
        halfway = shut_in.time_to(0.5 * shut_in.change(span) / shut_in.size)
        prompt = following.change(halfway) > 0.25 * following.change(span)
        return not (prompt and (following.keeps_moving(0.005) or following.size > 0.7 * shut_in.size))
    return False
