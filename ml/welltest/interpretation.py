"""One flow period, interpreted: the network proposes, and the physics checks."""

import math
from dataclasses import replace

import numpy as np

from ml.errors import InputError
from ml.types import Floats
from ml.welltest.curve import PLOTTED_PER_DECADE, Points
from ml.welltest.encoding import GRID, encode
from ml.welltest.estimates import check_held, constraint, estimates, unlocks
from ml.welltest.fit import Fit, refit
from ml.welltest.misfit import change_of, misfit
from ml.welltest.network import Network, attention, propose
from ml.welltest.problem import Problem
from ml.welltest.ranking import Ranked, Ranking
from ml.welltest.result import Candidate, Curve, FitChoice, Interpretation, Model
from ml.welltest.search import search
from ml.welltest.verdict import FEWEST_POINTS, judge, too_few
from ml.welltest.well_test import WellTest

LISTED = 6
NO_CHOICE = FitChoice()
VARIANT_TITLES = {"uniform_flux": "uniform flux", "storage_ratio": "changing storage"}
PAPER_CLASSES = {
    Model(reservoir="dual-porosity-pss"): 3,
    Model(reservoir="composite-decreasing"): 4,
    Model(reservoir="composite-increasing"): 5,
}


def interpret(test: WellTest, network: Network, choice: FitChoice = NO_CHOICE) -> Interpretation:
    """Rank the reservoir models that explain one flow period."""
    readings = Points.of(test)
    points = readings.thinned(PLOTTED_PER_DECADE)
    curve = _curve(points, choice.smoothing)
    usable = len(test.elapsed) + test.start_pressure_known if len(points.elapsed) > 1 else 1
    if usable < FEWEST_POINTS:
        return Interpretation(*too_few(usable), None, (), curve, {}, (0.0,) * len(curve.elapsed), ())
    encoded = encode(points, test)
    proposal = propose(network, encoded)
    problem = Problem.of(readings, test, constraint(choice.fixed, choice.model or Model(), points, test))
    ranked = search(problem, Ranking(proposal, points, test), choice)
    best = ranked[0].fit
    check_held(choice.fixed, best, points, test)
    freed = refit(replace(problem, constraint=None), best) if choice.fixed else None
    verdict, explanation = judge(ranked, points, test, freed)
    heat = np.interp(np.log(points.elapsed), GRID, attention(network, encoded, best.model))
    return Interpretation(
        verdict=verdict,
        explanation=explanation,
        paper_class=_paper_class(best) if verdict in ("matched", "ambiguous") else None,
        candidates=tuple(_candidate(entry, points, curve, test, choice) for entry in ranked[:LISTED]),
        curve=curve,
        network=proposal.by_axis(),
        attention=_floats(heat / max(heat.max(), 1e-12)),
        unlocks=unlocks(best, points, test),
    )


def _curve(points: Points, smoothing: float | None) -> Curve:
    if smoothing is None:
        smoothing = points.suitable_smoothing()
    elif not 0 <= smoothing <= 2:
        raise InputError("The smoothing must be between 0 and 2. Most tests need 0.1 to 0.4.")
    return Curve(
        _floats(points.elapsed * points.duration),
        _floats(points.change * points.scale),
        _floats(points.derivative(smoothing) * points.scale),
        smoothing,
    )


def _candidate(entry: Ranked, points: Points, curve: Curve, test: WellTest, choice: FitChoice) -> Candidate:
    fit = entry.fit
    change = change_of(fit, points) * points.scale
    parameters, unresolved = estimates(fit, points, test, choice.fixed)
    in_test_scale = {
        "amplitude": fit.shape["amplitude"] + math.log(points.scale),
        "offset": fit.offset * points.scale,
    }
    return Candidate(
        fit.model.well,
        fit.model.reservoir,
        fit.model.boundary,
        title=_title(fit),
        probability=entry.probability,
        parameters=parameters,
        unresolved=unresolved,
        misfit=misfit(fit, points),
        change=_floats(change),
        derivative=_floats(points.bourdet(curve.smoothing)(change)),
        shape=fit.shape | in_test_scale,
    )


def _title(fit: Fit) -> str:
    variants = [title for name, title in VARIANT_TITLES.items() if name in fit.shape]
    return fit.model.title + (f" ({', '.join(variants)})" if variants else "")


def _paper_class(fit: Fit) -> int | None:
    """The paper's classes 1 and 2 are one fracture, with a skin below 0.05 or up to 2."""
    if fit.model != Model(well="fracture-infinite"):
        return PAPER_CLASSES.get(fit.model)
    skin = math.exp(fit.shape["skin"])
    return 1 if skin < 0.05 else 2 if skin <= 2 else None


def _floats(values: Floats) -> tuple[float, ...]:
    return tuple(values.astype(float).tolist())
