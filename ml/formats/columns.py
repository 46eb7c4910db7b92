"""A table's columns with what each holds, and their values as numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from ml.errors import InputError
from ml.formats import units
from ml.formats.cells import FLOAT, MOMENT, Cells, Mask, cast, filled, is_text, join, matches, texts
from ml.formats.dates import is_stamp
from ml.formats.findings import Findings, pick
from ml.formats.grid import BLANK, is_value
from ml.formats.headings import DIMENSIONS, Heading, heading
from ml.formats.inputs import Mark
from ml.formats.limits import MAX_ROWS
from ml.formats.numbers import shown_mark, to_numbers, unit_in_cells
from ml.formats.reading import Question
from ml.formats.table import Table
from ml.formats.units import Unit
from ml.types import Floats

Content = Literal["numbers", "stamps", "words", "nothing"]

_UNIT_WORD = "(?:units?|uom|einheit|unidad|unité)"
_HIGHEST_PRESSURE = 1e9  # Pa, far above any well's. So 206,843 bar has decimals.
NULLS = (-999.25, -999.0, -999.9, -999.99, -9999.0, -9999.25, -9999.9, -9999.99, -99999.0, -999999.0)
_NULLS_IF_ALONE = (
    999.25,
    9999.0,
    9999.9,
    9999.99,
    99999.0,
    99999.9,
    999999.0,
    65535.0,
    -32768.0,
    -99.0,
    -99.9,
    -99.99,
)


@dataclass(frozen=True)
class Field:
    """One column."""

    index: int
    heading: Heading
    content: Content
    sample: Cells
    unit_in_cells: str = ""

    @property
    def role(self) -> str:
        return self.heading.role

    @property
    def name(self) -> str:
        return self.heading.name


class Columns:
    def __init__(self, table: Table, findings: Findings) -> None:
        self.table, self.findings = table, findings
        self.fields = [
            _field(i, *pair) for i, pair in enumerate(zip(table.headings, table.sample, strict=True))
        ]
        shown = [shown_mark(field.sample) for field in self.fields if field.content == "numbers"]
        self.mark = max(filter(None, shown), key=shown.count, default=None)
        self._marks: dict[int, Mark] = {}

        numbers = [field for field in self.fields if field.content == "numbers"]
        for field in numbers:
            role = self._role_by_values(field, is_first=field is numbers[0] and len(numbers) > 1)
            self.fields[field.index] = replace(field, heading=replace(field.heading, role=role))

    def _role_by_values(self, field: Field, is_first: bool) -> str:
        """A count of the rows is no measurement. DE_time, and a sonic log's DT, are no times."""
        if field.role != "time" and not (is_first and field.role == "unknown"):
            return field.role
        values = self.first_numbers(field)
        steps = np.diff(values)
        if field.role == "unknown":
            return "index" if len(values) > 2 and values[0] in (0, 1) and np.all(steps == 1) else "unknown"
        if len(values) < 20 or min(np.mean(steps > 0), np.mean(steps < 0)) < 0.1:
            return "time"
        if self.table.of_arrays or 0.3 < np.mean(values < 0) < 0.7:
            return "unknown"
        repeats = len(np.unique(values)) < len(values) / 3  # times in no order at all are at least distinct
        return "other" if repeats or self.table.format == "LAS" else "time"

    def having(self, *roles: str) -> list[Field]:
        """The columns of numbers with the first of `roles` that any has."""
        for role in roles:
            if found := [f for f in self.fields if f.role == role and f.content == "numbers"]:
                return found
        return []

    def named(self, name: str) -> Field:
        return self.fields[pick(name, [field.name for field in self.fields], "column")]

    def choose(self, name: str, text: str, likely: list[Field], others: Sequence[Field] = ()) -> Field:
        """The column in the input `name`, or the first likely one, with a question if it has rivals."""
        given = getattr(self.findings.inputs, name)
        chosen = self.named(given) if given else likely[0]
        names = dict.fromkeys(field.name for field in (*likely, *others, chosen))
        if len(names) > 1:
            choices = tuple((choice, choice) for choice in names)
            self.findings.offer(Question(name, text, choices, chosen=(chosen.name,)), ask=len(likely) > 1)
        return chosen

    def use(self, field: Field, role: str, unit: Unit | None) -> None:
        self.findings.used[field.index] = role, unit.name if unit else None

    def stated_unit(self, field: Field, dimension: str) -> Unit | None:
        """From the heading, a column of units beside it, or a title such as "Pressure unit: psia"."""
        if field.heading.unit_text:
            return field.heading.unit(dimension)
        for beside in self.fields[field.index + 1 : field.index + 2]:
            if (
                beside.heading.says(rf"\b{_UNIT_WORD}$")
                and len(said := set(texts(beside.sample)) - {""}) == 1
            ):
                return units.find(said.pop(), dimension)
        for line in self.table.title:
            match = re.search(rf"(?i)(.*?)\b{_UNIT_WORD}\b(.*?)[\s:=,;]+(\S.*?)[\s,;]*$", line) or re.search(
                r"(?i)\b(pressure|time|rate|depth)s?( are| is)? in (\S+)", line
            )
            about = DIMENSIONS.get(heading(match[1] + (match[2] or "")).role, dimension) if match else None
            if match and about == dimension:
                for text in (match[3], *re.split(r"[\s:=,;]+", match[3])):
                    if unit := units.find(text, dimension):
                        return unit
        return None

    def load(self, fields: Sequence[Field]) -> dict[int, Cells]:
        """Whole columns, by position."""
        if self.mark != "comma" and (whole := self.table.at_once({f.index: _plain_type(f) for f in fields})):
            return whole
        indices = list(dict.fromkeys(field.index for field in fields))
        batches, rows = [], 0
        for batch in self.table.batches(indices):
            batches.append(batch)
            if (rows := rows + len(batch[0])) > MAX_ROWS:
                raise InputError(
                    f"The table is over the limit of {MAX_ROWS:,} rows. Split it into shorter records."
                )
        if not rows:
            raise InputError("The table has headings but no rows. Export it again.")
        return {index: join(pieces) for index, *pieces in zip(indices, *batches, strict=True)}

    def numbers(self, field: Field, cells: Cells) -> Floats:
        """NaN where a cell holds no number, or one that the file declares to be null."""
        if is_text(cells) and field.index not in self._marks:
            self._marks[field.index] = self._decimal_mark(field, cells)
        values = to_numbers(cells, self._marks.get(field.index, "point"), field.unit_in_cells)
        values[(values > 1e29) | (values < -1e29) | np.isin(values, self.table.nulls)] = np.nan
        return values

    def first_numbers(self, field: Field) -> Floats:
        """The numbers among a column's first rows, for judging what it holds."""
        values = to_numbers(
            field.sample, shown_mark(field.sample) or self.mark or "point", field.unit_in_cells
        )
        return values[np.isfinite(values) & ~np.isin(values, (*NULLS, *self.table.nulls))]

    def varying(self, fields: list[Field]) -> list[Field]:
        """Without those that hold one value throughout, such as a serial number, unless all do."""
        return [field for field in fields if len(np.unique(self.first_numbers(field))) > 1] or fields

    def measurements(self, field: Field, cells: Cells) -> Floats:
        """Numbers without the markers, such as -999, that instruments write for a missing value."""
        values = self.numbers(field, cells)
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        if not any(low <= marker <= high for marker in (*NULLS, *_NULLS_IF_ALONE)):
            return values
        values[np.isin(values, NULLS)] = np.nan
        suspect = np.isin(values, _NULLS_IF_ALONE)
        for marker in np.unique(values[suspect]):
            if field.role != "rate" and not np.any(np.abs(values[~suspect] / marker - 1) < 0.1):
                values[values == marker] = np.nan
        return values

    def _decimal_mark(self, field: Field, cells: Cells) -> Mark:
        """A column's own numbers decide first, then the rest of the file."""
        given = self.findings.inputs.decimal_mark
        if shown := shown_mark(cells[:500]) or shown_mark(cells):
            return shown
        unsure = np.flatnonzero(matches(cells, r"\d[.,]\d{3}"))
        if not len(unsure):
            return self.mark or "point"
        example = texts(cells[unsure[0] : unsure[0] + 1])[0]
        as_decimal: Mark = "comma" if "," in example else "point"
        unit = field.heading.unit("pressure")
        if unit and not given and float(re.sub(r"\D", "", example)[:20]) * unit.scale > _HIGHEST_PRESSURE:
            return as_decimal
        mark = given or self.mark or as_decimal
        text = f'In "{field.name}", {example} could hold decimals or thousands. Which is the decimal mark?'
        choices = (("point", "Point: 1,234.5"), ("comma", "Comma: 1.234,5"))
        if "," in example:
            is_open = not (self.mark or self.table.has_semicolons)
        else:  # in a sheet, only a number typed as text can leave this in doubt
            is_foreign = self.table.format == "Excel" or (self.table.has_semicolons and not self.mark)
            is_grouped = (
                self.mark == "comma" and matches(cells, r"^\s*[1-9]\d\d\s*$").any()
            )  # 900, then 1.200
            is_open = (self.mark == "comma" or is_foreign) and not is_grouped
        self.findings.offer(Question("decimal_mark", text, choices, chosen=(mark,)), is_open)
        return mark

    def count_rows(self, placed: Mask, valued: Mask, what: str, cells: Cells) -> None:
        """Count the data rows, and those of them that have no place in time or depth."""
        if placed.all():
            self.findings.rows += len(placed)
            return
        end = np.flatnonzero(placed).max(initial=-1) + 1
        # Last rows whose time is spoilt are data. Those that have a label, such as "Average", are a footer.
        spoilt = valued[end:] & (
            matches(cells[end:], rf"^\s*(?:{BLANK.pattern})\s*$") & filled(cells[end:])
            if is_text(cells)
            else True
        )
        lost = ~placed & valued & np.r_[np.ones(end, bool), np.logical_and.accumulate(spoilt)]
        self.findings.rows += int(placed.sum() + lost.sum())
        self.findings.left_out[f"No readable {what}"] += int(lost.sum())
        if len(other := np.flatnonzero(~placed & ~lost & (filled(cells) | valued))):
            example = texts(cells[other[0] : other[0] + 1])[0][:40]
            such = f', such as "{example}"' if example else ""
            self.findings.note(f"Lines that are not data were passed over: {len(other):,}{such}.")


def _field(index: int, column: Heading, sample: Cells) -> Field:
    if unit := unit_in_cells(sample):
        column = replace(heading(column.name if column.words else "", unit), name=column.name)
    content = _content(sample)
    if content == "nothing" and column.role in DIMENSIONS and column.role != "time":
        content = "numbers"  # its values may start further down
    return Field(index, column, content, sample, unit)


def _plain_type(field: Field) -> pa.DataType:
    kind = MOMENT if field.content == "stamps" else FLOAT
    return kind if is_text(field.sample) and cast(field.sample, kind) is not None else pa.string()


def _content(sample: Cells) -> Content:
    if not is_text(sample):
        return "stamps" if sample.dtype.kind == "M" else "numbers"
    cells = list(filter(None, sample.to_pylist()))
    cells = [text.strip() for text in cells[:: len(cells) // 40 + 1] if not BLANK.fullmatch(text.strip())]
    if not cells:
        return "nothing"
    if sum(map(is_stamp, cells)) > len(cells) / 2:
        return "stamps"
    return "numbers" if sum(map(is_value, cells)) >= len(cells) / 2 else "words"
