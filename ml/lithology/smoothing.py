"""Labels that follow beds, not single windows."""

import numpy as np

from ml.types import Floats, Integers

# No window counts for more than log(1 / DOUBT) = 3.5, so a bed inside another, which pays for two
# changes, needs three windows, and a bed at either end of the log needs two.
DOUBT = 0.03
CHANGE_COST = 4.0


def smooth(probabilities: Floats) -> Integers:
    """The likeliest sequence of classes when each change of class has a cost (Viterbi's algorithm)."""
    evidence = np.log(np.maximum(probabilities, DOUBT), dtype=float)
    best = np.zeros_like(evidence)  # the score of the best sequence that ends in each class
    carried = np.zeros(evidence.shape[1])
    for index, row in enumerate(evidence):
        best[index] = carried + row
        carried = np.maximum(best[index] - best[index].max(), -CHANGE_COST)
    labels = best.argmax(axis=1)
    for index in range(len(labels) - 2, -1, -1):
        if best[index, labels[index + 1]] >= best[index, labels[index]] - CHANGE_COST:
            labels[index] = labels[index + 1]
    return labels
