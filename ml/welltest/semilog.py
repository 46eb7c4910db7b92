"""The Horner plot, for any rate history, and the straight line through its radial flow.

In radial flow the change is m (ln(teq eta / rw^2) + 0.809 + 2 skin), where m = dq B mu / (4 pi k h) and teq
is Agarwal's equivalent time. The line is fitted to the readings alone, as a check on the fitted model.
"""

import math
from dataclasses import replace

import numpy as np

from ml.formats.units import MILLIDARCY
from ml.types import Floats
from ml.welltest.analysis_result import Regime, Semilog, StraightLine
from ml.welltest.derivative import direction, superposition_time
from ml.welltest.fluid import Fluid
from ml.welltest.periods.timeline import SHUT_INS
from ml.welltest.regimes import NEARLY_RADIAL, RADIAL
from ml.welltest.result import Interpretation
from ml.welltest.superposition import Steps
from ml.welltest.well_test import WellTest

RADIAL_OFFSET = math.log(4) - np.euler_gamma  # 0.809
SLOPE_ONLY = ("kh_md_m", "permeability_md")
AGREES = 0.15  # straight-line and fitted permeability, as a part of the fitted


def semilog(
    test: WellTest, fluid: Fluid, interpretation: Interpretation, regimes: tuple[Regime, ...]
) -> Semilog:
    curve = interpretation.curve
    radial = [regime for regime in regimes if regime.title in (RADIAL, NEARLY_RADIAL)]
    # With two porosities the later plateau is the whole system's, and it is that which extrapolates.
    dual = interpretation.candidates and interpretation.candidates[0].reservoir.startswith("dual")
    window = max(radial, key=lambda r: r.end if dual else r.end / r.start, default=None)
    line = straight_line(test, fluid, interpretation, *_flattest(window, interpretation)) if window else None
    if line and dual and line.end < curve.elapsed[-1] / 10:
        line = replace(line, parameters={k: v for k, v in line.parameters.items() if k in SLOPE_ONLY})
    if line and window and window.title == NEARLY_RADIAL:
        line = replace(line, note=f"{line.note} Radial flow is not quite reached, so expect it to be off.")
    return Semilog(
        axis=_axis_title(test),
        is_horner=_is_horner(test),
        time=tuple(_plot_time(test, np.array(curve.elapsed)).tolist()),
        pressure=_pressures(test, curve.change),
        fitted=tuple(_pressures(test, candidate.change) for candidate in interpretation.candidates),
        line=line,
    )


def _flattest(radial: Regime, interpretation: Interpretation) -> tuple[float, float]:
    """The ends of a plateau still hold a little storage or boundary, which would tilt the line."""
    elapsed = np.array(interpretation.curve.elapsed)
    if interpretation.candidates and interpretation.verdict != "no-match":
        level = np.abs(np.array(interpretation.candidates[0].derivative) / radial.derivative - 1) < 0.03
        flat = elapsed[level & (elapsed >= radial.start) & (elapsed <= radial.end)]
        if len(flat) >= 5:
            return float(flat[0]), float(flat[-1])
    return radial.start, radial.end


def _is_horner(test: WellTest) -> bool:
    return test.kind in SHUT_INS and test.producing_time_known


def _axis_title(test: WellTest) -> str:
    if len(test.history.starts) == 1:
        return "Elapsed time"
    if not _is_horner(test):
        return "Equivalent time"
    return "Horner time ratio" if len(test.history.starts) == 2 else "Superposition time ratio"


def _log_equivalent_time(test: WellTest, elapsed: Floats) -> Floats:
    steps = Steps.of(test.history).relative()
    return superposition_time(elapsed, test.history) - steps.sizes[:-1] @ np.log(-steps.starts[:-1])


def _plot_time(test: WellTest, elapsed: Floats) -> Floats:
    logs = (
        -superposition_time(elapsed, test.history)
        if _is_horner(test)
        else _log_equivalent_time(test, elapsed)
    )
    return np.exp(np.clip(logs, -200, 200))  # a tiny last step after large ones would overflow


def _pressures(test: WellTest, change: tuple[float, ...] | Floats) -> tuple[float, ...]:
    return tuple((test.start_pressure + direction(test.history) * np.array(change)).tolist())


def straight_line(
    test: WellTest, fluid: Fluid, interpretation: Interpretation, start: float, end: float
) -> StraightLine | None:
    """Through the points of the log-log plot between two elapsed times. None if they give no rising line."""
    elapsed, change = np.array(interpretation.curve.elapsed), np.array(interpretation.curve.change)
    inside = (elapsed >= start * (1 - 1e-9)) & (elapsed <= end * (1 + 1e-9))
    if inside.sum() < 3:
        return None
    slope, at_one_second = map(
        float, np.polyfit(_log_equivalent_time(test, elapsed[inside]), change[inside], 1)
    )
    if slope <= 0:
        return None
    parameters = _rock(test, slope, at_one_second)
    # A Horner line is drawn on to a ratio of 1, which is an endless shut-in.
    ends = np.array([max(start / 10, elapsed[0]), 1e15 if _is_horner(test) else elapsed[-1]])
    first, last = _pressures(test, at_one_second + slope * _log_equivalent_time(test, ends))
    if _is_horner(test) and test.pressure_in_pa and test.pressure_is_absolute:
        parameters["extrapolated_pressure_mpa"] = float(fluid.real(np.array(last))) / 1e6
    early, late = _plot_time(test, ends).tolist()
    note = _comparison(parameters, interpretation)
    return StraightLine(start, end, slope * math.log(10), (early, late), (first, last), parameters, note)


def _rock(test: WellTest, slope: float, at_one_second: float) -> dict[str, float]:
    """Each number, as far as the inputs go."""
    known = test.properties
    if not (test.history.measured and test.pressure_in_pa and known.viscosity and known.volume_factor):
        return {}
    step = abs(float(Steps.of(test.history).sizes[-1]))
    kh = step * known.volume_factor * known.viscosity / (4 * math.pi * slope)
    found = {"kh_md_m": kh / MILLIDARCY}
    if not known.thickness:
        return found
    permeability = kh / known.thickness
    found["permeability_md"] = permeability / MILLIDARCY
    if known.porosity and known.compressibility and known.wellbore_radius and test.start_pressure_known:
        diffusivity = permeability / (known.porosity * known.viscosity * known.compressibility)
        spread = math.log(diffusivity / known.wellbore_radius**2)
        found["skin"] = (at_one_second / slope - spread - RADIAL_OFFSET) / 2
    return found


def _comparison(parameters: dict[str, float], interpretation: Interpretation) -> str:
    best = interpretation.candidates[0] if interpretation.candidates else None
    if best is None or "kh_md_m" not in parameters or "kh_md_m" not in best.parameters:
        return "The line is fitted to the readings in radial flow."
    gap = parameters["kh_md_m"] / best.parameters["kh_md_m"].value - 1
    verdict = "agrees with the fit" if abs(gap) < AGREES else "does not agree with the fit"
    note = f"The straight line {verdict}: its kh differs by {gap:+.1%}."
    if best.well != "vertical" and "skin" in parameters:
        note += " Its skin is the total, with the effect of the well's geometry in it."
    if (best.boundary != "infinite" or best.reservoir.startswith("composite")) and (
        "extrapolated_pressure_mpa" in parameters
    ):
        note += " Its extrapolated pressure does not allow for what lies farther out."
    return note
