"""What a log's stretches are called: by its labels, or else a model's beds, or else its suggested zones."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Literal

from ml.lithology.labelling import Marked, Span, stretches
from ml.vibration.comparison import Named
from ml.vibration.survey import Survey
from webapp.labels.stretches import labelled_stretches
from webapp.labels.ties import working_tie
from webapp.lithology.palette import fills
from webapp.lithology.services import shown_prediction
from webapp.plots import COLOURS
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision
from webapp.vibration.beds import longest_beds


@dataclass(frozen=True)
class Grouping:
    source: Literal["labels", "beds", "zones"]
    stretches: list[Named]
    colours: dict[str, str]
    prediction: Prediction | None = None
    left_out: int = 0


def grouping(revision: Revision, survey: Survey) -> Grouping:
    if labelled := _named(labelled_stretches(revision)):
        return Grouping("labels", labelled, _rock_colours(labelled))
    if prediction := shown_prediction(revision):
        beds, left_out = longest_beds(prediction)
        marks = [Marked(Span(bed.start_s, bed.end_s, bed.name), by_depth=False) for bed in beds]
        if named := _named(stretches(marks, working_tie(revision), survey.duration_s)):
            return Grouping("beds", named, _rock_colours(named), prediction, left_out)
    zones = [Named(character_name(zone.character), zone.start_s, zone.end_s) for zone in survey.zones]
    colours = {character_name(zone.character): character_colour(zone.character) for zone in survey.zones}
    return Grouping("zones", zones, colours)


def character_name(character: int) -> str:
    rounds, letter = divmod(character, len(ascii_uppercase))
    return f"Character {ascii_uppercase[letter]}{rounds or ''}"


def character_colour(character: int) -> str:
    return COLOURS[(character + 3) % len(COLOURS)]  # the first three are the axes'


def _named(spans: list[Span]) -> list[Named]:
    return [Named(label, start, end) for start, end, label in spans]


def _rock_colours(named: list[Named]) -> dict[str, str]:
    return {name: fill.colour for name, fill in fills(part.name for part in named).items()}
