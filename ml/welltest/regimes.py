"""Flow regimes: the stretches where the derivative holds a slope that has a meaning."""

import math
from dataclasses import replace

import numpy as np

from ml.types import Floats
from ml.welltest.analysis_result import Regime, RegimeKind
from ml.welltest.derivative import direction, superposition_time
from ml.welltest.history import pressures
from ml.welltest.result import Candidate, Curve, Interpretation
from ml.welltest.well_test import WellTest

GRID = 20  # points a decade
SHORTEST = 0.5  # decades: a curve passes through every slope on its way to another, but not for so long
TOLERANCE = 0.1  # of slope
RADIAL = "Radial flow"
NEARLY_RADIAL = "Nearing radial flow"
MATRIX = "Flow from the matrix to the fissures"
SLOPES: tuple[tuple[RegimeKind, str, float], ...] = (
    ("storage", "Wellbore storage", 1.0),
    ("linear", "Linear flow", 0.5),
    ("bilinear", "Bilinear flow", 0.25),
    ("radial", RADIAL, 0.0),
    ("spherical", "Spherical flow", -0.5),
)
# The parts of a model that can give each slope. Storage and radial flow belong to all.
CAUSES = {
    "linear": {"fracture-infinite", "fracture-finite", "horizontal", "channel"},
    "bilinear": {"fracture-finite"},
    "spherical": {"partial-penetration"},
}


def find_regimes(interpretation: Interpretation, test: WellTest) -> tuple[Regime, ...]:
    """In time order. They are read from the fitted derivative, which has no noise, where that fits."""
    curve = interpretation.curve
    fits = interpretation.candidates and interpretation.verdict != "no-match"
    best = interpretation.candidates[0] if fits else None
    decades = np.log10(curve.elapsed)
    if len(decades) < 4:
        return ()
    grid = np.linspace(decades[0], decades[-1], max(round(GRID * np.ptp(decades)), 4) + 1)
    derivative = (
        fitted_derivative(best, test, 10**grid) if best else np.interp(grid, decades, curve.derivative)
    )
    level = np.log10(np.where(derivative > 0, derivative, np.nan))
    slope = _slopes(grid, level, 1 if best else 4)

    regimes = []
    for kind, title, target in SLOPES:
        if best and kind in CAUSES and not CAUSES[kind] & set(best.model.parts):
            continue
        tolerance = TOLERANCE * (1.5 if kind in ("storage", "linear", "spherical") else 1)
        for run in _runs(np.abs(slope - target) < tolerance):
            at_an_end = kind == "storage" and (run[0] == 0 or run[-1] == len(grid) - 1)
            if np.ptp(grid[run]) >= SHORTEST * (0.4 if at_an_end else 1) - 1e-9:
                regimes.append(_regime(kind, title, target, grid[run], level[run]))
    named = [_named(regime, curve, best) for regime in regimes]
    if best:
        named += [_dip(grid, level, best), *_radial(grid, level, slope, best)]
    found = sorted((regime for regime in named if regime), key=lambda regime: regime.start)
    return (*found, *_last_fall(grid, level, slope, best, found))


def fitted_derivative(candidate: Candidate, test: WellTest, elapsed: Floats) -> Floats:
    """Exact, whereas the one that is drawn has the same smoothing as the readings', and its kinks."""
    pair = np.outer(elapsed, [0.995, 1.005]).ravel()
    change, time = pressures(candidate, test, pair), superposition_time(pair, test.history)
    return direction(test.history) * np.diff(change)[::2] / np.diff(time)[::2]


def _slopes(grid: Floats, level: Floats, reach: int) -> Floats:
    here = np.arange(len(grid))
    before, after = np.maximum(here - reach, 0), np.minimum(here + reach, len(grid) - 1)
    return (level[after] - level[before]) / (grid[after] - grid[before])


def _runs(holds: np.ndarray) -> list[np.ndarray]:
    """The stretches of the grid where something holds, but for a point or two."""
    points = np.flatnonzero(holds)
    return np.split(points, np.flatnonzero(np.diff(points) > 3) + 1) if len(points) else []


def _regime(kind: RegimeKind, title: str, slope: float, decades: Floats, level: Floats) -> Regime:
    at_start = np.median(level - slope * (decades - decades[0]))
    return Regime(kind, title, float(10 ** decades[0]), float(10 ** decades[-1]), slope, float(10**at_start))


def _named(regime: Regime, curve: Curve, best: Candidate | None) -> Regime | None:
    """One slope can mean several things, according to where it lies."""
    change = float(np.interp(regime.start, curve.elapsed, curve.change))
    if regime.kind == "storage":
        # In storage the derivative lies on the pressure change.
        if regime.derivative > 0.7 * change and regime.start < 30 * curve.elapsed[0]:
            return regime
        closed = regime.end > 0.5 * curve.elapsed[-1] and (best is None or best.boundary == "closed")
        return replace(regime, kind="boundary", title="Closed boundary") if closed else None
    if (
        regime.kind == "linear"
        and best
        and best.boundary == "channel"
        and regime.end > 0.5 * curve.elapsed[-1]
    ):
        return replace(regime, title="Linear flow in a channel")
    if regime.kind != "radial":
        return regime
    if best is None:
        return regime if regime.derivative < 0.3 * change and regime.end > 5 * regime.start else None
    ratio = regime.derivative / _radial_level(best)
    return None if 0.85 < ratio < 1.18 else _other_plateau(regime, best, ratio)


def _radial_level(best: Candidate) -> float:
    """A fit's amplitude is the pressure for a unit of pD, and radial flow has a derivative of half a unit."""
    return 0.5 * math.exp(best.shape["amplitude"])


def _radial(grid: Floats, level: Floats, slope: Floats, best: Candidate) -> list[Regime]:
    """Where the derivative has settled on the fit's own plateau, if only just as the test ends."""
    plateau = np.log10([_radial_level(best)])
    runs = _runs((np.abs(level - plateau) < 0.05) & (np.abs(slope) < 0.3))
    settled = [run for run in runs if np.ptp(grid[run]) > (0.14 if run[-1] == len(grid) - 1 else 0.34)]
    if settled:
        return [_regime("radial", RADIAL, 0.0, grid[run], plateau) for run in settled]
    near = _runs((np.abs(level - plateau) < 0.1) & (np.abs(slope) < 0.3))[-1:]
    ending = [run for run in near if run[-1] == len(grid) - 1 and len(run) > 3]
    return [_regime("radial", NEARLY_RADIAL, 0.0, grid[run], plateau) for run in ending]


def _dip(grid: Floats, level: Floats, best: Candidate) -> Regime | None:
    """The valley of pseudo-steady dual porosity. Its guide line lies along the floor."""
    if best.reservoir != "dual-porosity-pss":
        return None
    for run in _runs(level < math.log10(0.75 * _radial_level(best))):
        floor = run[np.argmin(level[run])]
        if run[0] > 0 and floor < len(grid) - 1:
            return _regime("transition", MATRIX, 0.0, grid[run], level[[floor]])
    return None


def _other_plateau(regime: Regime, best: Candidate, ratio: float) -> Regime | None:
    """A level stretch that is not the reservoir's own, if the model has a reason for one."""
    if best.reservoir == "dual-porosity-transient" and ratio < 1:
        return replace(regime, kind="transition", title=MATRIX)
    if best.boundary == "fault" and 1.6 < ratio < 2.2:
        return replace(regime, kind="boundary", title="Sealing fault: doubled slope")
    if best.reservoir.startswith("composite") and (ratio > 1) == (best.reservoir == "composite-decreasing"):
        return replace(regime, title="Radial flow in the outer zone")
    if best.well in ("horizontal", "partial-penetration"):
        return replace(regime, title="Early radial flow")
    return None


def _last_fall(
    grid: Floats, level: Floats, slope: Floats, best: Candidate | None, earlier: list[Regime]
) -> tuple[Regime, ...]:
    """A boundary that levels the pressure off sends the derivative down, at no one slope."""
    if best is None or best.boundary not in ("constant-pressure", "closed"):
        return ()
    after = np.log10(max((regime.end for regime in earlier), default=10 ** grid[0]))
    runs = _runs((slope < -0.5) & (grid > after))
    if not runs or len(runs[-1]) < 3 or (slope[runs[-1][-1] + 3 :] > 0).any():
        return ()
    title = "Closed boundary" if best.boundary == "closed" else "Constant-pressure boundary"
    regime = _regime("boundary", title, -1.0, grid[runs[-1]][:3], level[runs[-1]][:3])
    return (replace(regime, end=float(10 ** grid[-1])),)
