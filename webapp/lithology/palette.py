"""How each rock is drawn: a mud log's usual colours, told apart by lightness and pattern as well as hue."""

from dataclasses import dataclass
from itertools import cycle

from ml.lithology.track import UNKNOWN
from webapp.plots import COLOURS


@dataclass(frozen=True)
class Fill:
    colour: str
    pattern: str = ""  # one of Plotly's pattern shapes
    pattern_size: int = 7


USUAL = {
    "fine gravel sandstone": Fill("#e08a1e", ".", 15),
    "fine sandstone": Fill("#f7e463", ".", 6),
    "mudstone": Fill("#7f9490", "-"),
    UNKNOWN: Fill("rgba(138, 143, 152, 0.16)"),
}


def fills(classes: tuple[str, ...]) -> dict[str, Fill]:
    spare = (Fill(*pair) for pair in zip(cycle(COLOURS), cycle("/x|+\\")))
    return {name: USUAL.get(name) or next(spare) for name in (*classes, UNKNOWN)}
