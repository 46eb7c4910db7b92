"""The same views for each of several rocks, pooled over the stretches that bear its name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ml.vibration.indicators import Indicators, indicators
from ml.vibration.spectra import Spectrum
from ml.vibration.stretch import Stretch, spectrum_of
from ml.vibration.survey import Survey

MOST_ROCKS = 8
MOST_STRETCHES = 40  # of each rock
EXCERPT_S = 1.0
FEWEST_IN_EXCERPT, MOST_IN_EXCERPT = 1 << 10, 20_000  # samples
PLACES_TRIED = (0.5, 0.25, 0.75, 0.1, 0.9)  # along a stretch


@dataclass(frozen=True)
class Named:
    name: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Rock:
    name: str
    stretches: int
    duration_s: float
    indicators: Indicators
    spectrum: Spectrum
    excerpt: Stretch  # for its STFT and scalogram


@dataclass(frozen=True)
class Comparison:
    rocks: tuple[Rock, ...]  # in order of first appearance
    left_out: int  # stretches that are too short, or beyond the limits


def compare(survey: Survey, named: Iterable[Named]) -> Comparison:
    """The commonest rocks, each by its longest stretches."""
    stretches, count = defaultdict(list), 0
    for part in named:
        start, stop = max(round(part.start_s * survey.rate), 0), round(part.end_s * survey.rate)
        stop, count = min(stop, survey.log.samples), count + 1
        if stop - start >= 2 * survey.pyramid.layout.block:  # or it may hold no whole block
            stretches[part.name].append((start, stop))
    commonest = sorted(stretches, key=lambda name: -_length(stretches[name]))[:MOST_ROCKS]
    rocks = tuple(_rock(survey, name, stretches[name]) for name in stretches if name in commonest)
    return Comparison(rocks, count - sum(rock.stretches for rock in rocks))


def _rock(survey: Survey, name: str, stretches: list[tuple[int, int]]) -> Rock:
    longest = sorted(stretches, key=lambda stretch: stretch[0] - stretch[1])[:MOST_STRETCHES]
    rows = survey.pyramid.inside(longest)
    duration_s, spectrum = _length(longest) / survey.rate, spectrum_of(survey, rows)
    return Rock(
        name, len(longest), duration_s, indicators(rows["tally"]), spectrum, _excerpt(survey, longest)
    )


def _excerpt(survey: Survey, longest: list[tuple[int, int]]) -> Stretch:
    """From the middle of the longest stretch, unless a fault lies there and another place has none."""
    wanted = min(max(round(EXCERPT_S * survey.rate), FEWEST_IN_EXCERPT), MOST_IN_EXCERPT)
    places = []
    for start, stop in longest[:3]:
        length = min(wanted, stop - start)
        firsts = [start + round(place * (stop - start - length)) for place in PLACES_TRIED]
        places += [Stretch(survey, first, first + length) for first in firsts]
    return min(places, key=lambda place: len(place.faults()))


def _length(stretches: list[tuple[int, int]]) -> int:
    return sum(stop - start for start, stop in stretches)
