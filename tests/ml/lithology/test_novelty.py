import numpy as np

from ml.lithology.dataset import collect
from ml.lithology.novelty import Familiar
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.rocks import ROCKS, Stretch
from ml.lithology.simulated_examples import well_examples


def test_gravel_that_was_left_out_is_strange_and_known_rock_in_new_wells_is_not():
    section = [Stretch(rock, 1) for rock in ROCKS]
    examples = [example for well in range(90) for example in well_examples(section, (9, well))]
    data = collect(examples, Preprocessing(20_000), "wellread", most_windows=300)
    labels, wells = data.places.label, data.places.log
    is_gravel = labels == data.classes.index("fine gravel sandstone")
    known = ~is_gravel & (wells < 45)
    strange = (
        Familiar(2)
        .fit(data.descriptors[known], labels[known], wells[known], 45)
        .strangeness(data.descriptors)
        > 1
    )
    assert np.mean(strange[is_gravel]) >= 0.9
    assert np.mean(strange[~is_gravel & ~known]) <= 0.05
