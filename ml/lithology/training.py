"""A lithology model from labelled stretches of logs, with an honest score."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy import special

from ml.errors import InputError
from ml.learning.calibration import calibration_error, fit_temperature
from ml.learning.card import Card, Evaluation
from ml.learning.metrics import Confusion
from ml.learning.model_file import count_weights, save_model
from ml.lithology.baseline import baseline
from ml.lithology.dataset import Dataset, collect
from ml.lithology.examples import NETWORK_TITLES, Example, Options
from ml.lithology.fitting import EFFORTS, Effort, fit, scores
from ml.lithology.model import OUTPUT, Learned
from ml.lithology.network import Network
from ml.lithology.novelty import Familiar
from ml.lithology.off_bottom import off_bottom
from ml.lithology.preprocessing import Loudness, Preprocessing, hertz
from ml.lithology.sensor import Flags, sample_rate
from ml.lithology.split import TEST, TRAINING, VALIDATION, Split, split
from ml.lithology.track import UNKNOWN
from ml.types import Floats, Integers, Progress, no_progress, part_of

WINDOW_SAMPLES = (64, 2_000_000)  # the fewest that make an image, and the most that are held at once
MOST_SAMPLES = 200_000_000  # of an axis that a run reads, so that long windows are fewer
MOST_CLASSES = 100
CALIBRATION_GROUPS = 10  # of each class, at which the fitted temperature gets half its weight
OFF_BOTTOM_SHARE = 0.02  # of the labelled windows, above which the off-bottom rule does not suit the data


def train_model(
    examples: Sequence[Example],
    options: Options,
    path: Path,
    progress: Progress = no_progress,
    effort: Effort | None = None,
) -> Card:
    """Fit on seven tenths, calibrate on two, score on the rest, then refit on all and write the file."""
    effort, settings = effort or EFFORTS[options.network], _settings(examples, options)
    classes = _count_classes(examples)
    most = min(effort.most_windows, max(MOST_SAMPLES // settings.window_samples, 20 * classes))
    data = collect(examples, settings, options.network, most, part_of(progress, 0, 0.2))
    settings = _suited(settings, data, {example.log.unit for example in examples})
    parts = split(data.places, settings.window_s, options.seed)

    def fitted(chosen: Flags, start: float, end: float) -> Network:
        return fit(data, chosen, settings, options, effort, part_of(progress, start, end))

    trial = fitted(parts.parts == TRAINING, 0.2, 0.6)
    refitted = replace(parts, method=f"{parts.method} The model was then refitted on all the data.")
    temperature, evaluations = judge(trial, data, refitted, settings, options)
    network = fitted(np.ones(len(parts.parts), bool), 0.6, 1)
    familiar = Familiar(classes).fit(
        data.descriptors, data.places.label, _largest_units(data, parts), data.places.wells()
    )
    recipe = _recipe(data, options, effort) | {"temperature": round(temperature, 3)}
    return save(path, Learned(network, familiar, temperature), data, settings, options, recipe, evaluations)


def judge(
    network: Network, data: Dataset, parts: Split, settings: Preprocessing, options: Options
) -> tuple[float, tuple[Evaluation, ...]]:
    """The temperature from the validation part, and each held-out part's scores beside the baseline's."""
    labels, energies = data.places.label, data.descriptors.energies_db
    held = {part: (parts.parts == part) & data.places.scored for part in (TEST, VALIDATION)}
    raw = {part: scores(network, data, chosen, settings) for part, chosen in held.items()}
    temperature = _temperature(raw[VALIDATION], labels[held[VALIDATION]], parts.units[held[VALIDATION]])
    plain = baseline(energies[parts.parts == TRAINING], labels[parts.parts == TRAINING], energies)
    evaluations = []
    for part, title in ((TEST, "Test"), (VALIDATION, "Validation")):
        truth = labels[held[part]]
        error = calibration_error(special.softmax(raw[part] / temperature, axis=1), truth)
        absent = ", ".join(name for label, name in enumerate(data.classes) if label not in truth)
        method = f"{parts.method} Windows of {settings.window_s:g} s, before smoothing."
        method += f" Too rare to be scored here: {absent}." if absent else ""
        for name, answers, more in (
            (
                NETWORK_TITLES[options.network],
                raw[part].argmax(axis=1),
                f"Confidence and accuracy differ by {error:.1%} on average.",
            ),
            ("Band-energy baseline", plain[held[part]], "Logistic regression on the energies of 16 bands."),
        ):
            confusion = Confusion.of(data.classes, truth, answers)
            evaluations.append(
                Evaluation(f"{title}: {name}", confusion, options.simulated, f"{method} {more}".strip())
            )
    return temperature, tuple(evaluations)


def save(
    path: Path,
    learned: Learned,
    data: Dataset,
    settings: Preprocessing,
    options: Options,
    recipe: dict[str, object],
    evaluations: tuple[Evaluation, ...],
) -> Card:
    card = Card(
        task="lithology",
        name=options.name,
        network=options.network,
        weights=count_weights(learned),
        classes={OUTPUT: data.classes},
        preprocessing=asdict(settings),
        recipe=recipe,
        evaluations=evaluations,
        simulated=options.simulated,
    )
    save_model(path, learned, card)
    return card


def _temperature(raw: Floats, truth: Integers, units: Integers) -> float:
    """A group's windows go wrong together, so a fit to a few groups is drawn towards no change."""
    per_class = len(set(zip(truth, units, strict=True))) / len(set(truth))
    return float(fit_temperature(raw, truth) ** (per_class / (per_class + CALIBRATION_GROUPS)))


def _count_classes(examples: Sequence[Example]) -> int:
    labels = {example.label for example in examples}
    if len(labels) < 2:
        raise InputError(f'Every label is "{labels.pop()}". A model needs two classes or more to tell apart.')
    if UNKNOWN in map(str.casefold, labels):
        raise InputError(
            f'"{UNKNOWN}" is what a model answers when it names no class. Rename or drop that label.'
        )
    if len(labels) > MOST_CLASSES:
        raise InputError(
            f"There are {len(labels):,} different labels. Merge them into {MOST_CLASSES} or fewer."
        )
    return len(labels)


def _settings(examples: Sequence[Example], options: Options) -> Preprocessing:
    """The model takes the slowest log's rate, which every log can serve."""
    if not examples:
        raise InputError("Nothing is labelled yet. Label some stretches of a log, in two classes or more.")
    if not 0 <= options.seed < 2**32:
        raise InputError("The seed should be a whole number from 0 to 4,294,967,295.")
    slowest = min(examples, key=lambda example: sample_rate(example.log))
    rate, (fewest, most) = sample_rate(slowest.log), WINDOW_SAMPLES
    if not fewest <= rate * options.window_s <= most:
        raise InputError(
            f"A window of {options.window_s:g} s does not suit {slowest.source or 'a log'} at {hertz(rate)}. "
            f"Choose one from {1.005 * fewest / rate:.3g} s to {0.995 * most / rate:.3g} s."
        )
    return Preprocessing(rate, options.window_s)


def _suited(settings: Preprocessing, data: Dataset, units: set[str | None]) -> Preprocessing:
    """The settings with what the windows show: their axes, their levels, and whether any are mere hiss."""
    level_db = data.descriptors.level_db
    idle = off_bottom(data.descriptors.hiss, level_db, np.ones(len(level_db), bool))
    labels = data.places.label
    loudness = Loudness(next(iter(units)), math.floor(level_db.min()), math.ceil(level_db.max()))
    return replace(
        settings,
        axis_counts=tuple(np.unique(data.axes).tolist()),
        loudness=loudness if len(units) == 1 else None,
        hiss_is_off_bottom=bool((np.bincount(labels, idle) / np.bincount(labels)).max() <= OFF_BOTTOM_SHARE),
    )


def _largest_units(data: Dataset, parts: Split) -> Integers:
    """Groups show best how far a new well may stray, even if they were too few for three parts."""
    places = data.places
    spans = [len(np.unique(places.group[places.label == label])) for label in range(len(data.classes))]
    return places.group if min(spans) > 1 else parts.units


def _recipe(data: Dataset, options: Options, effort: Effort) -> dict[str, object]:
    places = data.places
    return {
        "recordings": len(np.unique(places.log)),
        "groups": len(np.unique(places.group)),
        "windows": int(places.scored.sum()),
        "seed": options.seed,
        **asdict(effort),
    }
