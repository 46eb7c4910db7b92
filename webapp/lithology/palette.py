"""How each rock is drawn: a mud log's usual colours and patterns, told apart by lightness as well as hue."""

import colorsys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ml.lithology.track import UNKNOWN
from ml.lithology.wording import rock_word
from webapp.plots import COLOURS

TILE = 16  # pixels; a pattern is an SVG path that is filled on a square of this size
INK = "#23262b"


def _dots(*centres: tuple[float, float], radius: float = 0.9, clockwise: bool = False) -> str:
    arc = f"a{radius} {radius} 0 1 {clockwise:d}"
    return "".join(f"M{x - radius:g} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0z" for x, y in centres)


def _rings(*centres: tuple[float, float], radius: float = 2.6) -> str:
    return _dots(*centres, radius=radius) + _dots(*centres, radius=round(radius - 0.9, 1), clockwise=True)


def _dashes(*starts: tuple[float, float], length: float = 6) -> str:
    return "".join(f"M{x} {y}h{length}v1h{-length}z" for x, y in starts)


_STIPPLE = _dots((2, 2), (10, 2), (6, 6), (14, 6), (2, 10), (10, 10), (6, 14), (14, 14))
_PEBBLES = _rings((4, 4), (12, 12))
_PEBBLY = _rings((4, 4), radius=2.2) + _dots((12, 3), (9, 8), (3, 12), (14, 10), (9, 14))
_DASH_DOT = _dashes((1, 3), (9, 11)) + _dots((12, 3.5), (4, 11.5))
_DASHES = _dashes((1, 3), (9, 11))
_LAMINAE = _dashes((0, 2), (4, 6), (0, 10), (4, 14), length=12)
_COURSES = _dashes((0, 0), (0, 8), length=TILE)
_BRICKS = _COURSES + "M3 1h1v7h-1zM11 9h1v7h-1z"
_RHOMBS = _COURSES + "M5 1h1l-4 7h-1zM13 9h1l-4 7h-1z"
_MARLY = _dashes((1, 5), (9, 13)) + "M3.5 2h1v3h-1zM11.5 10h1v3h-1z"
_HATCH = "M0 15L15 0h1v1L1 16h-1z"
_CARETS = "M1 6l3-4 3 4h-1.2L4 3.6 2.2 6zM9 14l3-4 3 4h-1.2L12 11.6 10.2 14z"
_VEES = "M1 2l3 4 3-4h-1.2L4 4.4 2.2 2zM9 10l3 4 3-4h-1.2L12 12.4 10.2 10z"
_CROSSES = _dashes((1.5, 3.5), (9.5, 11.5), length=5) + "M3.5 1.5h1v5h-1zM11.5 9.5h1v5h-1z"
_GRID = _COURSES + "M0 0h1v16h-1zM8 0h1v16h-1z"
_SEAMS = "M0 1h16v6H0zM0 9h16v6H0z"  # black, but still seen on a dark page
_TRIANGLES = "M1.5 6L4 2l2.5 4zM9.5 14l2.5-4 2.5 4z"


@dataclass(frozen=True)
class Fill:
    colour: str
    path: str = ""

    @property
    def marker(self) -> dict[str, Any]:
        """For a Plotly bar."""
        pattern = {"path": self.path, "size": TILE, "fillmode": "overlay", "fgcolor": INK, "fgopacity": 0.7}
        return {"color": self.colour, "line_width": 0, **({"pattern": pattern} if self.path else {})}


USUAL = {
    "sandstone": Fill("#f7e463", _STIPPLE),
    "sand": Fill("#fbf0a6", _STIPPLE),
    "siltstone": Fill("#c9c27c", _DASH_DOT),
    "silt": Fill("#e0dba9", _DASH_DOT),
    "shale": Fill("#8c9096", _LAMINAE),
    "mudstone": Fill("#8aa19a", _DASHES),
    "claystone": Fill("#86a873", _DASHES),
    "clay": Fill("#b3c9a4", _DASHES),
    "marl": Fill("#8fcbbd", _MARLY),
    "limestone": Fill("#7db7ea", _BRICKS),
    "chalk": Fill("#cfe6f7", _BRICKS),
    "dolomite": Fill("#a694dd", _RHOMBS),
    "conglomerate": Fill("#e08a1e", _PEBBLES),
    "gravel": Fill("#eeb56b", _PEBBLES),
    "breccia": Fill("#c9824f", _TRIANGLES),
    "anhydrite": Fill("#e59ad6", _HATCH),
    "gypsum": Fill("#f3c9ea", _CARETS),
    "salt": Fill("#b8ecd0", _GRID),
    "coal": Fill("#5b5b62", _SEAMS),
    "chert": Fill("#d9b38c", _TRIANGLES),
    "tuff": Fill("#d9a3a0", _VEES),
    "basalt": Fill("#a8687c", _VEES),
    "granite": Fill("#ee8478", _CROSSES),
    "gneiss": Fill("#c79fb0", _CROSSES),
    "schist": Fill("#a3a0bd", _HATCH),
    "quartzite": Fill("#f3d9a4", _STIPPLE),
}
PEBBLY_SANDSTONE = Fill("#eda63c", _PEBBLY)
NO_ROCK = Fill("rgba(138, 143, 152, 0.16)")
_SPARE_PATHS = (_HATCH, _CARETS, _GRID, _CROSSES, _VEES)


def fills(classes: Iterable[str]) -> dict[str, Fill]:
    """Classes of one kind of rock share its pattern, in different shades."""
    names = list(dict.fromkeys(classes))
    strangers = sorted(name for name in names if not _usual(name))
    seen: Counter[Fill] = Counter()
    chosen = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        fill = _usual(name) or _spare(strangers.index(name))
        chosen[name] = _shade(fill, seen[fill])
        seen[fill] += 1
    return {**{name: chosen[name] for name in names}, UNKNOWN: NO_ROCK}


def _usual(name: str) -> Fill | None:
    rock = rock_word(name)
    if rock == "sandstone" and any(word in name.casefold() for word in ("gravel", "pebbl", "conglom")):
        return PEBBLY_SANDSTONE
    return USUAL.get(rock or "")


def _spare(number: int) -> Fill:
    return Fill(COLOURS[number % len(COLOURS)], _SPARE_PATHS[number % len(_SPARE_PATHS)])


def _shade(fill: Fill, number: int) -> Fill:
    if not number:
        return fill
    hue, lightness, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(fill.colour[1:])))
    # Steps of the golden ratio spread any number of shades over the range in which the ink still shows.
    lightness = 0.38 + 0.5 * (((lightness - 0.38) / 0.5 + 0.618 * number) % 1)
    channels = colorsys.hls_to_rgb(hue, lightness, saturation * 0.85)
    return replace(fill, colour="#" + bytes(round(255 * channel) for channel in channels).hex())
