"""LabVIEW measurement text (LVM), in one segment or many."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from ml.errors import InputError
from ml.formats.grid import Layout
from ml.formats.headings import distinct, heading
from ml.formats.sources.delimited import Text, body_table, first_lines, open_text
from ml.formats.table import Sheets, Source, Table

_NOT_DATA = re.compile(r"(?m)^(?!NaN|Inf)[A-Za-z*].*\n?")


def sheets(source: Source) -> Sheets:
    return {"": partial(_table, open_text(source))}


def _table(text: Text) -> Table:
    lines = text.head()
    separator = "," if any(line.startswith("Separator,") for line in lines[:10]) else "\t"
    start = next((i + 1 for i, line in enumerate(lines) if line.startswith("X_Value")), None)
    if start is None:
        raise InputError(
            "The LabVIEW file has no X_Value row of headings, so it may be cut short. Export it again."
        )
    header = {key: values for key, *values in (line.split(separator) for line in lines[: start - 1])}
    names = lines[start - 1].rstrip(separator).split(separator)
    names = names[:-1] if names[-1] == "Comment" else names
    if header.get("X_Dimension", ["Time"])[0] == "Frequency":
        raise InputError("The LabVIEW file holds a spectrum. Export the waveform itself.")
    stated = ["", *header.get("Y_Unit_Label", []), *[""] * len(names)]
    headings = [heading(name, "s" if name == "X_Value" else stated[i]) for i, name in enumerate(names)]
    counts = [*header.get("Samples", []), *[""] * len(names)]
    steps = [
        step for step, n in zip(header.get("Delta_X", []), counts, strict=False) if step.strip() and n != "0"
    ]
    if len(set(steps)) > 1:
        raise InputError("The LabVIEW file's channels have different rates. Export the axes by themselves.")
    layout = Layout(distinct(headings), 0, 0, len(headings))
    table = body_table(
        "LabVIEW LVM",
        layout,
        partial(_data, text, start, separator, header.get("Delta_X", [])[:1]),
        separator,
    )
    return replace(
        table,
        first_lines=first_lines(lines[: start + 20]),
        sample_rate_hz=_rate(Decimal(steps[0].replace(",", "."))) if steps else None,
        origin=_origin(header),
    )


def _data(text: Text, start: int, separator: str, step: list[str]) -> Iterator[str]:
    """The count of samples in the header is that of the first segment, and later ones repeat the header."""
    for block in text.blocks(start):
        if step and set(re.findall(f"Delta_X{separator}([^{separator}\n]+)", block)) - set(step):
            raise InputError("The LabVIEW file's segments have different rates. Export each by itself.")
        yield _NOT_DATA.sub("", block) if "_" in block else block


def _rate(step: Decimal) -> float | None:
    """LabVIEW rounds the step: 0.000977 s means 1,024 Hz, and not 1,023.54."""
    if step <= 0:
        return None
    rate, rounding = 1 / float(step), 0.5 * 10.0 ** int(step.as_tuple().exponent)
    usual = [base * 2.0**power for base in (1, 100, 1000, 10_000) for power in range(17)]
    for candidate in (float(f"{rate:.2g}"), *usual, float(round(rate))):
        if candidate and abs(1 / candidate - float(step)) <= rounding and abs(candidate / rate - 1) < 0.02:
            return candidate
    return rate


def _origin(header: dict[str, list[str]]) -> datetime | None:
    with suppress(KeyError, IndexError, ValueError):
        return datetime.fromisoformat(f"{header['Date'][0].replace('/', '-')}T{header['Time'][0]}")
    return None
