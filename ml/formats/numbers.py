"""Cells to numbers, whatever the decimal mark and the grouping of thousands."""

import re

import numpy as np
import pyarrow.compute as pc

from ml.formats.cells import FLOAT, Cells, cast, is_text, matches, texts, to_numpy
from ml.formats.headings import is_unit
from ml.formats.inputs import Mark
from ml.types import Floats

_SPACES = " '’\u00a0\u202f\u2009"
NUMBER = re.compile(
    rf"[-+−]?(?:\d{{1,3}}(?:[,.{_SPACES}]\d{{3}})+|\d+|(?=[.,]\d))(?:[.,]\d*)?(?:[eEdD][-+]?\d+)?"
)
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def _shows(mark: str, other: str) -> str:
    """A pattern for numbers in which `mark` cannot be grouping thousands."""
    return (
        rf"^\s*[-+−]?((0?|\d{{4,}}|[\d{other}{_SPACES}]*\d[{other}{_SPACES}]\d{{3}})[{mark}]\d+"
        rf"|\d+[{mark}](\d{{1,2}}|\d{{4,}}|\d+[eE][-+]?\d+)|\d{{1,3}}([{other}]\d{{3}}){{2,}})(\s*|\s+\pL.*)$"
    )


def shown_mark(cells: Cells) -> Mark | None:
    """The decimal mark that these cells prove. 1,234 and 1.234 prove nothing."""
    if not is_text(cells):
        return None
    points, commas = matches(cells, _shows(".", ",")).sum(), matches(cells, _shows(",", ".")).sum()
    return "point" if points > commas else "comma" if commas else None


def unit_in_cells(cells: Cells) -> str:
    """The unit that follows most numbers of a column, as in "3086.3 psi"."""
    first = [text for text in texts(cells[:20]) if text] if is_text(cells) else []
    endings = [ending for text in first if (ending := unit_after_number(text))]
    return max(endings, key=endings.count) if len(endings) > len(first) / 2 else ""


def unit_after_number(text: str) -> str:
    number = NUMBER.match(text)
    ending = text[number.end() :].strip() if number else ""
    return ending if re.match(r"[^\W\d]|°", ending) and is_unit(ending) else ""


def to_numbers(cells: Cells, mark: Mark = "point", unit: str = "") -> Floats:
    """NaN where a cell holds no number. `unit` may follow each."""
    if not is_text(cells):
        with np.errstate(invalid="ignore"):
            return cells.astype(np.float64)
    if mark == "point" or not matches(cells, r"\.").any():
        plain = pc.ascii_trim_whitespace(cells if mark == "point" else pc.replace_substring(cells, ",", "."))
        if (numbers := cast(plain, FLOAT)) is not None:
            return numbers.astype(np.float64)
    cells = _tidy(cells, mark, unit)
    valid = pc.match_substring_regex(cells, _PLAIN)
    numbers = np.full(len(cells), np.nan)
    numbers[to_numpy(valid)] = to_numpy(cells.filter(valid).cast(FLOAT))
    return numbers


def _tidy(cells: Cells, mark: Mark, unit: str) -> Cells:
    cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, "") if unit else cells)
    cells = pc.ascii_trim(cells, ";'")
    if matches(cells, r"[^\x20-\x27\x2a-\x7e]|\d-$").any():  # full-width digits; (12.5) and 12.5- for -12.5
        cells = pc.replace_substring_regex(
            pc.utf8_normalize(cells, "NFKC"), r"^\((.*)\)$|^(.*\d)-$", r"-\1\2"
        )
    grouping = f"[{',' if mark == 'point' else '.'}{_SPACES}]"
    grouped = pc.match_substring_regex(cells, rf"^[-+−]?[1-9]\d{{0,2}}({grouping}\d{{3}})+([.,]\d*)?$")
    if to_numpy(grouped).any():
        cells = pc.if_else(grouped, pc.replace_substring_regex(cells, grouping, ""), cells)
    for old, new in [("−", "-"), ("D", "E")] + [(",", ".")] * (mark == "comma"):
        cells = pc.replace_substring(cells, old, new)
    return cells
