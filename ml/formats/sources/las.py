"""LAS 1.2 and 2.0, wrapped or not, by depth or time. lasio reads the header, and the data are streamed."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import lasio

from ml.errors import InputError
from ml.formats.dates import is_stamp
from ml.formats.grid import Layout
from ml.formats.headings import Heading, distinct, heading
from ml.formats.sources.delimited import SPACES, Text, body_table, first_lines, open_text, split
from ml.formats.table import Sheets, Source, Table

logging.getLogger("lasio").setLevel(logging.ERROR)  # it warns of the data that it was told to pass over

_RUN_ON = re.compile(r"(\.\d+)(?=-\d+\.)")  # in columns of fixed width, 20.00-999.25 is two values


def sheets(source: Source) -> Sheets:
    return {"": partial(_table, open_text(source))}


def _table(text: Text) -> Table:
    lines = text.head()
    start = next((i + 1 for i, line in enumerate(lines) if re.match(r"(?i)\s*~(A|Log_Data)", line)), None)
    if start is None:
        raise InputError("The LAS file has no ~A section of data, so it may be cut short. Export it again.")
    header = lasio.read(io.StringIO("\n".join(lines[:start])), ignore_data=True, ignore_header_errors=True)
    if header.curves and not header.curves[0].unit and "STRT" in header.well:
        header.curves[0].unit = header.well["STRT"].unit
    headings = [_heading(curve) for curve in header.curves]
    rows = [line for line in lines[start:] if line.strip() and not line.lstrip().startswith("#")]
    if not headings or not rows:
        raise InputError("The LAS file lists no curves, or holds no rows. Export it again.")
    separator = {"COMMA": ",", "TAB": "\t"}.get(_value(header.version, "DLM").upper(), SPACES)
    first = split(_RUN_ON.sub(r"\1 ", rows[0]), separator)
    if len(first) == len(headings) + 1 and all(map(is_stamp, first[:2])):  # a date and its clock in one curve
        headings.insert(0, headings[0])
    blocks = partial(_data, text, start)
    if _value(header.version, "WRAP").upper() == "YES":
        blocks = partial(_unwrapped, text, start, len(headings))
    elif len(first) != len(headings):
        raise InputError(f"The LAS file lists {len(headings)} curves, but its rows have {len(first)} values.")
    table = body_table("LAS", Layout(distinct(headings), 0, 0, len(headings)), blocks, separator)
    null = re.fullmatch(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?", _value(header.well, "NULL"))
    return replace(
        table, first_lines=first_lines(lines[: start + 20]), nulls=(float(null[0]),) if null else ()
    )


def _value(section: Any, mnemonic: str) -> str:
    return str(section[mnemonic].value).strip() if mnemonic in section else ""


def _heading(curve: Any) -> Heading:
    """A mnemonic that we do not know may have a description that we do."""
    named = heading(curve.original_mnemonic, curve.unit)
    described = heading(re.sub(r"^\d+\s+", "", curve.descr), curve.unit)
    return replace(described, name=named.name) if named.role == "unknown" else named


def _data(text: Text, start: int) -> Iterator[str]:
    return (_RUN_ON.sub(r"\1 ", block) for block in text.blocks(start))


def _unwrapped(text: Text, start: int, width: int) -> Iterator[str]:
    values: list[str] = []
    for block in _data(text, start):
        values += re.sub(r"(?m)^\s*#.*", "", block).split()
        whole = len(values) - len(values) % width
        yield "".join(" ".join(values[i : i + width]) + "\n" for i in range(0, whole, width))
        values = values[whole:]
    if values:
        raise InputError("The last row of the LAS file lacks values, so it is cut short. Export it again.")
