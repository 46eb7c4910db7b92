"""From a cuttings description to the rock that it names."""

import re
from collections.abc import Iterable

import numpy as np

from ml.formats.reading import Drilling, Intervals
from ml.lithology.depth import sound_rows

# Each rock, then the other words and mud loggers' abbreviations for it.
_VOCABULARY = (
    "sandstone sst ss sdst sndst arenite arkose greywacke",
    "sand sd snd",
    "siltstone sltst slst sltstn",
    "silt slt",
    "shale sh shl",
    "mudstone mdst mst argillite",
    "claystone clst clyst",
    "clay cl cly",
    "marl mrl marlstone",
    "limestone ls lst lmst wackestone packstone grainstone",
    "chalk chk",
    "dolomite dol dolo dolostone",
    "conglomerate cgl cong congl",
    "gravel grv",
    "breccia brec",
    "anhydrite anhy anh",
    "gypsum gyp",
    "salt halite",
    "coal lignite",
    "chert cht flint",
    "tuff tuf",
    "basalt dolerite",
    "granite",
    "gneiss",
    "schist",
    "quartzite",
)
_ROCKS = {word: line.split()[0] for line in _VOCABULARY for word in line.split()}
_LESSER = re.compile(r"\b(?:with\b|w/|traces?\b|tr\b|minor\b|rare\b|occ\w*|grading\b|grdg\b|streaks?\b)")
_INTERBEDDED = re.compile(r"\b(?:interbed|intbd|interlam|alternat)\w*")
_MIXED = re.compile(r"\b(?:and|or|to)\b|[&/+]|(?<=stone)-|(?<=shale)-")
_SHARE = re.compile(r"(\d{1,3})(?:\.\d+)?\s*%(?!\s*(?:vis|por|fluor))")
_CARBONATE_MUD = re.compile(r"\blime[ -]?mudstone")  # Dunham's name for the finest limestone
DOMINANT_PERCENT = 70


def rock_word(text: str) -> str | None:
    """The last rock in the words, since "sandy shale" and "gravel sandstone" are a shale and a sandstone."""
    found = [_ROCKS[word] for word in _words(text) if word in _ROCKS]
    return found[-1] if found else None


def leading_phrase(description: str) -> str:
    """The first part that names a rock, up to a comma or the like, without its lesser constituents."""
    phrases = re.split(r"[,;:(]", _main_part(description))
    return next(filter(rock_word, phrases), phrases[0]).strip()


def is_mixture(description: str) -> bool:
    """Two rocks on an equal footing, or a first rock that falls short of its dominant share."""
    text = description.casefold()
    shares = [int(share) for share in _SHARE.findall(text)]
    opening = re.split(r"[,;]", _main_part(text))[0]
    if shares and (sum(shares) == 100 or _SHARE.search(opening)):
        return shares[0] < DOMINANT_PERCENT
    parts = _words(text) if _INTERBEDDED.search(_main_part(text)) else _MIXED.split(leading_phrase(text))
    return len(set(filter(None, map(rock_word, parts)))) > 1


def suggest(description: str, classes: Iterable[str]) -> str:
    """The project's class that fits best, or else a name for a new one. A mixture of rocks gets none."""
    known = {name: set(_words(name)) for name in classes}
    if same := [name for name in known if name.casefold() == description.casefold()]:
        return same[0]
    if is_mixture(description):
        return ""
    phrase = leading_phrase(description)
    phrase = next(filter(rock_word, _SHARE.split(phrase)), phrase)
    rock = rock_word(phrase)
    said = set(_words(description if rock else phrase))
    fitting = [name for name, words in known.items() if words and words <= said and rock_word(name) == rock]
    return max(fitting, key=lambda name: len(known[name]), default=rock or "")


def described_rows(drilling: Drilling) -> Intervals | None:
    """A drilling log's own lithology column. Each row describes the hole made since the row before."""
    depth = drilling.curves.get("depth", drilling.curves.get("bit_depth"))
    if depth is None or not drilling.lithology:
        return None
    sound = sound_rows(drilling.curves["time"], depth) if "time" in drilling.curves else slice(None)
    deepest = np.fmax.accumulate(depth[sound])
    rows = np.flatnonzero(np.diff(deepest) > 0) + 1
    words = np.array(drilling.lithology, object)[sound][rows]
    if not any(words):
        return None
    changes = words[1:] != words[:-1]
    first, last = np.r_[True, changes] & (words != ""), np.r_[changes, True] & (words != "")
    return Intervals(deepest[rows[first] - 1], deepest[rows[last]], tuple(words[first]))


def _main_part(description: str) -> str:
    return _LESSER.split(description.casefold(), maxsplit=1)[0]


def _words(text: str) -> list[str]:
    """With abbreviations and plurals of rocks spelt out."""
    words = re.findall(r"[^\W_]+", _CARBONATE_MUD.sub("limestone", text.casefold()))
    return [_ROCKS.get(word) or _ROCKS.get(word.removesuffix("s"), word) for word in words]
