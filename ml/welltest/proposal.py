"""What the network makes of a curve, before any fit."""

import math
from dataclasses import dataclass

from ml.welltest.result import AXES, Model
from ml.welltest.shape import SPANS, spans


@dataclass(frozen=True)
class Proposal:
    log_probabilities: dict[Model, float]
    starts: dict[str, dict[str, float]]  # by feature: the shape, were that feature present

    def by_axis(self) -> dict[str, dict[str, float]]:
        chances = {model: math.exp(value) for model, value in self.log_probabilities.items()}
        return {
            axis: {part: sum(p for model, p in chances.items() if part in model.parts) for part in parts}
            for axis, parts in AXES.items()
        }

    def start(self, model: Model) -> dict[str, float]:
        """Each feature's own coordinates from its own set, and the others from the innermost feature's."""
        features = model.features or ("plain",)
        shape = {name: self.starts[features[0]][name] for name in spans(model)}
        return shape | {name: self.starts[part][name] for part in features[1:] for name in SPANS[part]}
