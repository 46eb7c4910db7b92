"""Weigh the network's opinion, the evidence of the fits, and what is known of wells and of this well."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ml.welltest.curve import Points
from ml.welltest.fit import Fit
from ml.welltest.priors import fit_prior, model_prior
from ml.welltest.proposal import Proposal
from ml.welltest.result import Model
from ml.welltest.well_test import WellTest

# The network and the fits read the same data, so each counts for a part. Both are overconfident far from
# their favourite: the network's doubt has a floor, and a fit's deficit grows only logarithmically.
NETWORK_WEIGHT = 0.7
NETWORK_FLOOR = -10.0
FIT_WEIGHT = 0.55
FIT_SATURATION = 6.0


@dataclass(frozen=True)
class Ranked:
    fit: Fit
    probability: float


class Ranking:
    """The fits so far. The search consults it as it goes."""

    def __init__(self, proposal: Proposal, points: Points, test: WellTest) -> None:
        self.proposal, self.points, self.test = proposal, points, test
        self.fits: list[Fit] = []
        self.priors: list[float] = []

    def belief(self, model: Model) -> float:
        """The log probability before any fit, but for a constant."""
        network = np.logaddexp(self.proposal.log_probabilities[model], NETWORK_FLOOR)
        return NETWORK_WEIGHT * network + model_prior(model, self.test.completion)

    def add(self, fit: Fit) -> None:
        self.fits.append(fit)
        self.priors.append(self.belief(fit.model) + fit_prior(fit, self.points, self.test))

    def ranked(self) -> list[Ranked]:
        """One entry a model, most probable first, with the best of its variants."""
        evidences = np.array([fit.log_evidence for fit in self.fits])
        deficits = FIT_SATURATION * np.log1p(FIT_WEIGHT * (evidences.max() - evidences) / FIT_SATURATION)
        chances = softmax(self.priors - deficits)
        best: dict[Model, Fit] = {}
        total: dict[Model, float] = {}
        for index in np.argsort(-chances):
            fit = self.fits[index]
            best.setdefault(fit.model, fit)
            total[fit.model] = min(total.get(fit.model, 0.0) + float(chances[index]), 1.0)
        return sorted(
            (Ranked(best[model], total[model]) for model in best), key=lambda entry: -entry.probability
        )
