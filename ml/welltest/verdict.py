"""Whether the best fit deserves belief, in plain words."""

import math

import numpy as np

from ml.formats.units import HOUR
from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.fit import Fit
from ml.welltest.history import fitted_change
from ml.welltest.misfit import change_of, misfit
from ml.welltest.ranking import Ranked
from ml.welltest.result import TITLES, Model, Verdict
from ml.welltest.well_test import WellTest
from ml.welltest.wording import listed

Finding = tuple[Verdict, tuple[str, ...]]

FEWEST_POINTS = 10
LOOSE_MISFIT = 0.15
POOR_MISFIT = 0.3
CONFIDENT = 0.75
SERIOUS = 0.1
RIVAL = 0.08
RULED_OUT = 0.01
AFTER_HUMPS = 0.02  # of the period: before this, phases that segregate in the well may lower the pressure
EXTENSIONS = (1.5, 2, 3, 5, 10, 20, 50, 100)  # times the period's length
SEPARATED = 0.25  # the relative difference of two derivatives that a gauge can tell


def too_few(count: int) -> Finding:
    return "too-short", (
        f"This period has only {count} usable readings, and naming a model takes at least {FEWEST_POINTS}.",
    )


def judge(ranked: list[Ranked], points: Points, test: WellTest, freed: Fit | None) -> Finding:
    """The verdict on the first of `ranked`, which is the engineer's choice if there was one.

    `freed` is the same model fitted with nothing fixed, if anything was.
    """
    best = ranked[0].fit
    fitted = change_of(best, points)
    return (
        _no_signal(points)
        or _wrong_way(points, fitted, test)
        or _only_storage(points)
        or _poor_fit(best, points)
        or _strained(best, freed, points)
        or _overruled(ranked)
        or _unfinished(best, points)
        or _rivalled(ranked, points, test)
        or _unknown_flow(best.model, test)
        or _loose_fit(best, points)
        or ("matched", (f"The data match {_named(best.model)}.", _closeness(best, points)))
    )


def _no_signal(points: Points) -> Finding | None:
    third = max(len(points.change) // 3, 1)
    trend = np.median(points.change[-third:]) - np.median(points.change[:third])
    if abs(trend) > 4 * points.noise + 1e-9:
        return None
    return "no-match", (
        "The pressure moves no more than the gauge's own noise, so there is no transient to interpret.",
        "Check that the rate really changed at the start of this period.",
    )


def _wrong_way(points: Points, fitted: Floats, test: WellTest) -> Finding | None:
    """No reservoir takes back a pressure change by itself, though an earlier rate can."""
    error = points.noise / np.sqrt(points.readings)
    peak = int(np.argmax(np.where(points.elapsed > AFTER_HUMPS, points.change - 3 * error, -np.inf)))
    retreat = points.change[peak] - points.change[-1]
    if points.axis[-1] < points.axis.max():
        retreat -= max(fitted[peak] - fitted[-1], 0.0)
    tides = 0.03 * np.median(np.abs(points.derivative(0.4)))
    if retreat <= 4 * math.hypot(error[peak], error[-1]) + tides:
        return None
    moves = "falls" if test.kind in ("buildup", "injection") else "rises"
    return "no-match", (
        f"The pressure {moves} after {_hours(points.elapsed[peak] * points.duration)}, which no reservoir "
        f"model does in this {test.kind}.",
        "Look for a leak, a change of rate, a neighbouring well or gauge drift, or exclude that stretch.",
    )


def _only_storage(points: Points) -> Finding | None:
    """The pressure is a straight line in time, which says nothing of the rock."""
    line = np.polynomial.Polynomial.fit(points.elapsed, points.change, 1)
    if np.sqrt(np.mean((line(points.elapsed) - points.change) ** 2)) > max(0.004, 1.5 * points.noise):
        return None
    return "too-short", (
        "The pressure changes at a steady pace throughout, which is wellbore storage alone.",
        "The reservoir shows only about a decade and a half after the unit slope ends: test at least 50 "
        "times as long, or shut the well in downhole.",
    )


def _poor_fit(fit: Fit, points: Points) -> Finding | None:
    if misfit(fit, points) < POOR_MISFIT:
        return None
    return "no-match", (
        f"The fit of {_named(fit.model)} is poor. {_closeness(fit, points)}",
        "Check the start of the period and the rates, and exclude any disturbed stretch.",
    )


def _loose_fit(fit: Fit, points: Points) -> Finding | None:
    if misfit(fit, points) < LOOSE_MISFIT:
        return None
    return "ambiguous", (
        f"The best model is {_named(fit.model)}, but it follows the data only loosely.",
        _closeness(fit, points),
    )


def _overruled(ranked: list[Ranked]) -> Finding | None:
    chosen, other = ranked[:2]
    if chosen.probability >= RULED_OUT and other.probability < CONFIDENT:
        return None
    return "no-match" if chosen.probability < RULED_OUT else "ambiguous", (
        f"The data favour {_named(other.fit.model)} ({other.probability:.0%}) over the chosen "
        f"{_named(chosen.fit.model)} ({chosen.probability:.0%}).",
    )


def _strained(fit: Fit, freed: Fit | None, points: Points) -> Finding | None:
    if not freed or misfit(fit, points) < 1.5 * misfit(freed, points) + 0.03:
        return None
    return "no-match", (
        f"The fixed values spoil the fit: its derivative is typically {misfit(fit, points):.0%} off, and "
        f"{misfit(freed, points):.0%} with them free.",
    )


def _unfinished(fit: Fit, points: Points) -> Finding | None:
    decades = math.log10(points.elapsed[-1] / points.elapsed[0])
    if decades < 1.3:
        return "too-short", (
            f"The readings span only {decades:.1f} decades of time, and a model needs two or so.",
        )
    # Storage supplies C dp/dt of the rate, and that share falls about as 1 / t.
    before, last = fitted_change(fit.model, fit.shape, points.steps, np.array([0.95, 1.0]))
    afterflow = math.exp(fit.shape["storage_time"] - fit.shape["amplitude"]) * (last - before) / 0.05
    if afterflow > 0.05:
        return "too-short", (
            f"Wellbore storage still supplies {min(afterflow, 1):.0%} of the rate, and hides the reservoir.",
            f"Run the test at least {max(3, round(afterflow * 50))} times as long.",
        )
    if math.sqrt(fit.covariance[0, 0]) > 0.4:
        return "too-short", (
            f"The data look most like {_named(fit.model)}, but show no radial flow to fix the permeability.",
        )
    return None


def _rivalled(ranked: list[Ranked], points: Points, test: WellTest) -> Finding | None:
    first, *others = ranked
    # A serious rival that fits no worse is behind only by prior belief, which is not the data's verdict.
    tied = any(x.probability >= SERIOUS and x.fit.log_evidence >= first.fit.log_evidence for x in others)
    if first.probability >= CONFIDENT and not tied:
        return None
    rivals = [entry for entry in others[:3] if entry.probability >= RIVAL] or others[:1]
    chances = [f"{_named(entry.fit.model)} ({entry.probability:.0%})" for entry in (first, *rivals)]
    factors = [(_separation(first.fit, rival.fit, points), _named(rival.fit.model)) for rival in rivals]
    period = "shut-in" if test.kind in ("buildup", "falloff") else "flow"
    sentences = [f"The data leave more than one model open: {listed(chances)}."]
    sentences += [
        f"A {period} of about {_hours(factor * points.duration)}, {factor:g} times as long, would tell it "
        f"from {name}."
        for factor, name in factors
        if factor
    ]
    if alike := [name for factor, name in factors if not factor]:
        sentences.append(
            f"A longer {period} would not tell it from {listed(alike)}. Use what is known of the "
            "well and the geology, or record the early pressures more closely."
        )
    return "ambiguous", tuple(sentences)


def _separation(first: Fit, rival: Fit, points: Points) -> float | None:
    """How many times longer the period must last for the two fits' derivatives to part, if they ever do."""
    times = np.outer(EXTENSIONS, [0.8, 1.0]).ravel()
    one, other = (np.diff(fitted_change(f.model, f.shape, points.steps, times))[::2] for f in (first, rival))
    visible = 0.05 * 0.11 * math.exp(first.shape["amplitude"]) + points.noise / math.sqrt(points.readings[-1])
    apart = np.abs(one - other) > np.maximum(SEPARATED * np.maximum(np.abs(one), np.abs(other)), visible)
    return float(EXTENSIONS[int(apart.argmax())]) if apart.any() else None


def _unknown_flow(model: Model, test: WellTest) -> Finding | None:
    if test.producing_time_known or (
        model.boundary == "infinite" and not model.reservoir.startswith("composite")
    ):
        return None
    return "ambiguous", (
        f"The data look like {_named(model)}, but the producing time is not known.",
        "The flow before a shut-in bends the derivative as a boundary does. Give the rates to be sure.",
    )


def _closeness(fit: Fit, points: Points) -> str:
    return (
        f"The fitted derivative is typically within {max(misfit(fit, points), 0.01):.0%} of the measured one."
    )


def _named(model: Model) -> str:
    titles = [TITLES[part] for part in model.features] or ["vertical well, homogeneous reservoir"]
    return f'"{", ".join(titles)}"'


def _hours(seconds: float) -> str:
    return f"{float(f'{seconds / HOUR:.2g}'):,g} h"
