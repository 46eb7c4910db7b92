"""Which models to fit, and from where."""

from collections.abc import Iterable

import numpy as np

from ml.formats.inputs import Completion
from ml.welltest.fit import Fit, Problem, fit
from ml.welltest.proposal import Proposal
from ml.welltest.ranking import log_prior, score
from ml.welltest.result import Model
from ml.welltest.shape import MODELS, SPANS, spans

FEWEST = 7  # models fitted whatever the network thinks of them
NEGLIGIBLE = 12.0  # in log probability, behind the best
SCATTERED_STARTS = 40


def search(
    problem: Problem, proposal: Proposal, completion: Completion | None, chosen: Model | None
) -> list[Fit]:
    """Fit the likely models, then what the best of them suggest: changing storage, and a second feature."""
    fits = [
        fit(problem, model, _starts(model, proposal, problem))
        for model in dict.fromkeys([*([chosen] if chosen else []), *_likely(proposal, completion)])
    ]

    def leaders(count: int) -> list[Fit]:
        ordered = sorted(fits, key=lambda found: -score(found, proposal, completion))[:count]
        return [found for found in ordered if found.log_evidence > ordered[0].log_evidence - 60]

    for model, parent in _extensions(leaders(1)[0], proposal, {found.model for found in fits}):
        fits.append(fit(problem, model, _starts(model, proposal, problem, parent)))
    plain = [found for found in fits if found.model in (Model(), chosen)]
    for found in {found.model: found for found in leaders(4) + plain}.values():
        fits.append(fit(problem, found.model, _storage_starts(found, proposal), changing=True))
    return fits


def _likely(proposal: Proposal, completion: Completion | None) -> list[Model]:
    """The plain model always, and those with one feature unless the network all but rules them out."""
    belief = {model: proposal.log_probability(model) + log_prior(model, completion) for model in MODELS}
    ordered = sorted(MODELS, key=lambda model: -belief[model])
    best = belief[ordered[0]]
    simple = [model for model in ordered if len(model.features) <= 1]
    combined = [model for model in ordered[:4] if len(model.features) > 1 and belief[model] > best - 4]
    return [Model(), *simple[:FEWEST], *(m for m in simple if belief[m] > best - NEGLIGIBLE), *combined]


def _extensions(best: Fit, proposal: Proposal, done: set[Model]) -> Iterable[tuple[Model, Fit]]:
    wider = [
        model
        for model in MODELS
        if model not in done
        and len(model.features) == len(best.model.features) + 1
        and set(best.model.features) < set(model.features)
    ]
    return [(model, best) for model in sorted(wider, key=proposal.log_probability, reverse=True)[:2]]


def _starts(
    model: Model, proposal: Proposal, problem: Problem, parent: Fit | None = None
) -> list[dict[str, float]]:
    """The network's values, with any that a simpler fit has settled, and a fixed scatter around them."""
    first = proposal.start(model)
    if parent:
        kept = spans(parent.model).keys() - (
            SPANS[parent.model.well] if parent.model.well != model.well else ()
        )
        first |= {name: parent.shape[name] for name in kept}
    widths = np.array(
        [0.25 if name in ("level", "storage_time") else span.width / 2 for name, span in spans(model).items()]
    )
    moves = np.random.default_rng(0).normal(size=(SCATTERED_STARTS, len(first))) * widths
    centre = np.array(list(first.values()))
    return [first, *(dict(zip(first, row, strict=True)) for row in (centre + moves).tolist())]


def _storage_starts(steady: Fit, proposal: Proposal) -> list[dict[str, float]]:
    """Storage that falls or rises, early or late, about the steady fit and about the network's values."""
    return [
        shape
        | {"storage_ratio": ratio, "storage_lag": lag, "storage_time": shape["storage_time"] - ratio * share}
        for shape in (steady.shape, proposal.start(steady.model))
        for ratio in (0.3, 1.2, -0.4, -1.2)
        for lag in (0.5, -1.0, 2.0, 3.5)
        for share in (0.5, 0.0)
    ]
