"""Indicators, faults and zones as the rows and sentences of a page."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ml.vibration.faults import Fault
from ml.vibration.indicators import Indicators
from ml.vibration.survey import Survey
from ml.vibration.zones import Zone
from webapp.display import significant
from webapp.vibration.grouping import character_colour, character_name

# The field, its heading, and whether merged tallies only estimate it.
INDICATORS = (
    ("mean", "Mean", False),
    ("rms", "RMS", False),
    ("peak", "Peak", False),
    ("root_amplitude", "Square-root amplitude", True),
    ("peak_indicator", "Peak indicator", False),
    ("pulse_indicator", "Pulse indicator", True),
)
HEADINGS = tuple(heading for _, heading, _ in INDICATORS)
FAULT_WORDS = {
    "dead": ("The signal is flat", "The sensor is dead or stuck there."),
    "clipped": ("The signal is clipped", "Its peaks pass the sensor's range."),
    "missing": ("Samples are missing", ""),
}
LOUDER_DB, HIGHER = 2, 1.2  # worth a word


@dataclass(frozen=True)
class Cell:
    text: str
    share: int = 0  # per cent of the greatest in its column


@dataclass(frozen=True)
class ZoneRow:
    zone: Zone
    name: str
    colour: str
    change: str


def indicator_rows(rows: Sequence[tuple[Indicators, int]]) -> list[list[Cell]]:
    """A row for each set of indicators and axis."""
    columns = []
    for field, _, is_estimated in INDICATORS:
        values = [float(getattr(found, field)[axis]) for found, axis in rows]
        greatest = max((abs(value) for value in values if math.isfinite(value)), default=0) or 1
        marks = ["≈" if is_estimated and not found.is_exact else "" for found, _ in rows]
        columns.append(
            [
                Cell(mark + significant(value), round(100 * abs(value) / greatest))
                if math.isfinite(value)
                else Cell("–")
                for value, mark in zip(values, marks, strict=True)
            ]
        )
    return [list(row) for row in zip(*columns, strict=True)]


def axes_of(fault: Fault, survey: Survey) -> str:
    names = survey.log.axes
    return "Every axis" if len(fault.axes) == len(names) > 1 else ", ".join(names[n] for n in fault.axes)


def fault_notes(survey: Survey) -> list[str]:
    """A sentence for each kind of fault on each set of axes."""
    alike: dict[tuple[str, str], list[Fault]] = defaultdict(list)
    for fault in survey.faults:
        alike[axes_of(fault, survey), fault.kind].append(fault)
    notes = []
    for (axes, kind), (first, *more) in alike.items():
        where = f"from {first.start_s:,.2f} to {first.end_s:,.2f} s"
        where = where if first.is_throughout else f"at times {where}"
        where += f", and in {len(more)} more {'stretches' if more[1:] else 'stretch'}" if more else ""
        what, why = FAULT_WORDS[kind]
        notes.append(f"{axes}: {what.lower()} {where}. {why}".strip())
    return notes


def zone_rows(zones: Sequence[Zone]) -> list[ZoneRow]:
    return [
        ZoneRow(zone, character_name(zone.character), character_colour(zone.character), _change(before, zone))
        for before, zone in zip((None, *zones), zones, strict=False)
    ]


def _change(before: Zone | None, zone: Zone) -> str:
    if before is None:
        return ""
    gain_db, pitch = 20 * math.log10(zone.rms / before.rms), zone.median_hz / before.median_hz
    words = []
    if abs(gain_db) >= LOUDER_DB:
        words.append(f"{abs(gain_db):.0f} dB {'louder' if gain_db > 0 else 'quieter'}")
    if max(pitch, 1 / pitch) >= HIGHER:
        words.append("higher in pitch" if pitch > 1 else "lower in pitch")
    return ", ".join(words) or "another shape of spectrum"
