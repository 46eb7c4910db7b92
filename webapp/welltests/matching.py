"""Which period of a new run is which period of the last."""

from collections.abc import Sequence

from ml.welltest.periods.timeline import Period, expected_direction

LEAST_SHARED = 0.5  # of the shorter period


def matches(old: Sequence[Period], new: Sequence[Period]) -> dict[int, int]:
    """For each new period that has one, the index of its old self. The most alike pair off first."""
    pairs = [
        (_shared(a, b) / max(_length(a), _length(b)), i, j)
        for i, a in enumerate(old)
        for j, b in enumerate(new)
        # Rates can show that a drawdown was a falloff, so only the pressure's direction need agree.
        if expected_direction(a.kind) == expected_direction(b.kind)
        and _shared(a, b) > LEAST_SHARED * min(_length(a), _length(b))
    ]
    found: dict[int, int] = {}
    for _, i, j in sorted(pairs, reverse=True):
        if j not in found and i not in found.values():
            found[j] = i
    return found


def _shared(a: Period, b: Period) -> float:
    return min(a.end, b.end) - max(a.start, b.start)


def _length(period: Period) -> float:
    return period.end - period.start
