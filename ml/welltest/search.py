"""Which models to fit, and from where."""

import numpy as np

from ml.welltest.fit import Fit, fit
from ml.welltest.problem import Problem
from ml.welltest.proposal import Proposal
from ml.welltest.ranking import Ranked, Ranking
from ml.welltest.result import FitChoice, Model
from ml.welltest.shape import CHANGING_STORAGE, MODELS, SPANS, UNIFORM_FLUX, spans

COMBINATIONS = 3  # of several features, from the network and again from the best fit
WITH_VARIANTS = 7
SCATTERED_STARTS = 40
WELL_KNOWN = ("level", "storage_time")  # the early data fix these under any model, so starts keep near them

Starts = list[dict[str, float]]


def search(problem: Problem, ranking: Ranking, choice: FitChoice) -> list[Ranked]:
    """Fit the likely models, then what the best of them suggest: a further feature, and the variants."""
    proposal, chosen = ranking.proposal, [choice.model] if choice.model else []
    always = CHANGING_STORAGE if choice.fixed.keys() & {"storage_ratio", "storage_change_h"} else {}
    models = list(dict.fromkeys(chosen + _likely(ranking)))
    for model in models:
        ranking.add(fit(problem, model, _starts(model, proposal), always))

    leader = ranking.ranked()[0].fit
    wider = [model for model in MODELS if model not in models and _extends(model, leader.model)]
    for model in sorted(wider, key=ranking.belief, reverse=True)[:COMBINATIONS]:
        ranking.add(fit(problem, model, _starts(model, proposal, leader), always))

    for found in _leaders(ranking.ranked(), chosen):
        if found.model.well in ("fracture-infinite", "horizontal"):
            ranking.add(
                fit(problem, found.model, _starts(found.model, proposal, found), always | UNIFORM_FLUX)
            )
    for found in [] if always else _leaders(ranking.ranked(), chosen):
        kept = UNIFORM_FLUX if "uniform_flux" in found.shape else {}
        ranking.add(fit(problem, found.model, _storage_starts(found, proposal), kept | CHANGING_STORAGE))
    return sorted(ranking.ranked(), key=lambda entry: entry.fit.model not in chosen)


def _likely(ranking: Ranking) -> list[Model]:
    """Every model with one feature at most, and the combinations that the network takes seriously."""
    ordered = sorted(MODELS, key=ranking.belief, reverse=True)
    serious = ranking.belief(ordered[0]) - 5
    combined = [model for model in ordered if len(model.features) > 1 and ranking.belief(model) > serious]
    return [model for model in ordered if len(model.features) <= 1] + combined[:COMBINATIONS]


def _extends(model: Model, simpler: Model) -> bool:
    return len(model.features) == len(simpler.features) + 1 and set(simpler.features) < set(model.features)


def _leaders(ranked: list[Ranked], chosen: list[Model]) -> list[Fit]:
    return [
        entry.fit
        for place, entry in enumerate(ranked)
        if place < WITH_VARIANTS or entry.fit.model in (Model(), *chosen)
    ]


def _starts(model: Model, proposal: Proposal, parent: Fit | None = None) -> Starts:
    """The network's values, with any that an earlier fit has settled, and a fixed scatter around them."""
    first = proposal.start(model)
    if parent:
        replaced = SPANS[parent.model.well].keys() if parent.model.well != model.well else set()
        first |= {name: parent.shape[name] for name in spans(parent.model).keys() - replaced}
    widths = [0.25 if name in WELL_KNOWN else span.width / 2 for name, span in spans(model).items()]
    scattered = np.random.default_rng(0).normal(list(first.values()), widths, (SCATTERED_STARTS, len(first)))
    return [first, *(dict(zip(first, row, strict=True)) for row in scattered.tolist())]


def _storage_starts(steady: Fit, proposal: Proposal) -> Starts:
    """Storage that falls or rises, early or late, about the steady fit and about the network's values."""
    return [
        shape
        | {"storage_ratio": ratio, "storage_lag": lag, "storage_time": shape["storage_time"] - ratio * share}
        for shape in (steady.shape, proposal.start(steady.model))
        for ratio in (0.3, 1.2, 0.08, -0.08, -0.4, -1.2)
        for lag in (0.5, -1.0, 2.0, 3.3, 4.6)
        for share in (0.5, 0.0)
    ]
