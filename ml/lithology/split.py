"""The paper's stratified 7:2:1 split, but of whole groups: neighbouring windows are too alike to part."""

from dataclasses import dataclass

import numpy as np

from ml.lithology.dataset import Places
from ml.lithology.sensor import Flags
from ml.types import Integers

TRAINING, VALIDATION, TEST, GAP = range(4)
SHARES = np.array([0.7, 0.2, 0.1])
GAP_OF_BLOCK = 0.1  # left out beside a held-out block of the same log, and never less than a window
TRIALS = 4000  # moves of a group that the search may try


@dataclass(frozen=True)
class Split:
    parts: Integers  # of each window
    units: Integers  # the group, recording or block of time that each window was dealt with
    method: str


def split(places: Places, window_s: float, seed: int) -> Split:
    """By groups if there are enough, else by recordings, else by blocks of time."""
    too_few = "There are too few groups for three parts"
    flattering = "That flatters the model: expect less on a new well."
    for units, method in (
        (places.group, "Whole groups were held out."),
        (places.log, f"{too_few}, so whole recordings were held out. {flattering}"),
    ):
        counts = np.zeros((units.max() + 1, places.label.max() + 1))
        np.add.at(counts, (units, places.label), places.scored)
        dealt = _deal(counts / counts.sum(axis=0), np.random.default_rng(seed))
        parts = _with_gaps(dealt[units], units, places, window_s)
        if _serves(parts, places):
            return Split(parts, units, method)
    parts = _by_time(places)
    units = places.label * len(SHARES) + parts
    method = f"{too_few}, and too few recordings, so each class's last stretches were held out. {flattering}"
    return Split(_with_gaps(parts, units, places, window_s), units, method)


def _deal(shares: np.ndarray, rng: np.random.Generator) -> Integers:
    """The part for each unit, from its (units, classes) share of each class. A search with restarts."""
    moves = np.eye(len(SHARES))[:, :, None]
    deals = []
    for _ in range(np.clip(TRIALS // (2 * len(shares)), 1, 20)):
        parts = rng.choice(len(SHARES), len(shares), p=SHARES)
        held = (moves[parts] * shares[:, None]).sum(axis=0)
        for unit in np.tile(rng.permutation(len(shares)), 2):
            held[parts[unit]] -= shares[unit]
            parts[unit] = _imbalance(held + moves * shares[unit]).argmin()
            held[parts[unit]] += shares[unit]
        deals.append((float(_imbalance(held)), parts))
    return min(deals, key=lambda deal: deal[0])[1]


def _imbalance(held: np.ndarray) -> np.ndarray:
    """How far (..., parts, classes) shares are from 7:2:1. A part that lacks a class counts for much."""
    lacking = (held < 1e-9).sum(axis=(-2, -1)) + 10 * (held[..., TRAINING, :] < 0.5).sum(axis=-1)
    return lacking + ((held - SHARES[:, None]) ** 2).sum(axis=(-2, -1))


def _serves(parts: Integers, places: Places) -> bool:
    """Training keeps a good part of every class, and each other part holds most of the classes."""
    counts = np.zeros((GAP + 1, places.label.max() + 1))
    np.add.at(counts, (parts, places.label), places.scored)
    present = (counts[[VALIDATION, TEST]] > 0).mean(axis=1)
    return bool((counts[TRAINING] >= 0.4 * counts.sum(axis=0)).all() and (present > 0.5).all())


def _by_time(places: Places) -> Integers:
    parts = np.zeros_like(places.label)
    for label in np.unique(places.label):
        rank = np.cumsum(places.scored[places.label == label]) - 1
        parts[places.label == label] = np.searchsorted(np.cumsum(SHARES)[:-1], rank / rank[-1])
    return parts


def _with_gaps(parts: Integers, units: Integers, places: Places, window_s: float) -> Integers:
    """Take out of training the windows that lie close to a held-out block."""
    near: Flags = np.zeros(len(parts), bool)
    held = (parts != TRAINING) & places.scored
    for log, unit in set(zip(places.log[held], units[held], strict=True)):
        here = places.log == log
        block = np.sort(places.start_s[here & (units == unit)])
        length = np.median(np.diff(block)) * len(block) if len(block) > 1 else window_s
        reach = window_s + max(window_s, GAP_OF_BLOCK * length)
        starts = places.start_s[here]
        near[here] |= np.searchsorted(block, starts - reach, "right") < np.searchsorted(block, starts + reach)
    return np.where(near & (parts == TRAINING), GAP, parts)
