"""Weigh the network's opinion, the evidence of the fit, and what is known of the well."""

from dataclasses import dataclass

import numpy as np

from ml.formats.inputs import Completion
from ml.welltest.fit import Fit
from ml.welltest.proposal import Proposal
from ml.welltest.result import Model

# Both read the same data, and neither's errors are quite what it assumes, so each counts for a part.
NETWORK_WEIGHT = 0.7
FIT_WEIGHT = 0.4
CHANGING_STORAGE = -1.0
EACH_FEATURE = -0.5
FURTHER_FEATURE = -1.5

WELLS_OF: dict[Completion, tuple[str, ...]] = {
    "vertical": ("vertical", "partial-penetration"),
    "fractured": ("fracture-infinite", "fracture-finite"),
    "horizontal": ("horizontal",),
}
CONTRADICTION = -12.0


@dataclass(frozen=True)
class Ranked:
    fit: Fit
    probability: float


def rank(fits: list[Fit], proposal: Proposal, completion: Completion | None) -> list[Ranked]:
    """One entry a model, most probable first. It shows the better of steady and changing storage."""
    scores = np.array([score(found, proposal, completion) for found in fits])
    chances = np.exp(scores - np.logaddexp.reduce(scores))
    best: dict[Model, Fit] = {}
    total: dict[Model, float] = {}
    for index in np.argsort(-scores):
        model = fits[index].model
        best.setdefault(model, fits[index])
        total[model] = total.get(model, 0.0) + float(chances[index])
    return sorted((Ranked(best[m], min(total[m], 1.0)) for m in best), key=lambda entry: -entry.probability)


def score(fit: Fit, proposal: Proposal, completion: Completion | None) -> float:
    return (
        NETWORK_WEIGHT * proposal.log_probability(fit.model)
        + FIT_WEIGHT * fit.log_evidence
        + log_prior(fit.model, completion)
        + CHANGING_STORAGE * ("storage_ratio" in fit.shape)
    )


def log_prior(model: Model, completion: Completion | None) -> float:
    """The simpler model is preferred. A feature that the completion vouches for is no complication."""
    agrees = completion is None or model.well in WELLS_OF[completion]
    features = len(model.features) - (completion in ("fractured", "horizontal") and model.well != "vertical")
    return EACH_FEATURE * features + FURTHER_FEATURE * max(features - 1, 0) + CONTRADICTION * (not agrees)
