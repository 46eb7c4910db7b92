"""Find the table among the first rows of a text file or a sheet: where its data start, and its headings."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from ml.errors import InputError
from ml.formats import units
from ml.formats.dates import is_stamp
from ml.formats.headings import DIMENSIONS, Heading, distinct, heading, is_unit
from ml.formats.numbers import NUMBER, unit_after_number

Row = list[str]

BLANK = re.compile(
    r"(?i)|[-–—*?.=_#]+|[-+]?(nan|inf)|n/?a|n\.a\.|nat|null|none|nil|err(or)?|missing|#.+[!?aA]"
)
RANGE = re.compile(r"\s*(\d+(?:[.,]\d+)*) ?(?:[-–—]|to) ?(\d+(?:[.,]\d+)*)\s*")  # depths, as in 10-20
_DIGITS = bytes.maketrans(b"23456789", b"11111111")


@dataclass(frozen=True)
class Layout:
    headings: tuple[Heading, ...]
    header_row: int  # the rows above it are the title
    first_row: int
    width: int  # of most data rows


def is_value(cell: str) -> bool:
    return _is_value(cell.encode().translate(_DIGITS).decode())


@lru_cache(maxsize=8192)
def _is_value(shape: str) -> bool:
    """Cells that differ only in their digits are judged once."""
    shape = shape.strip().strip("();'").removesuffix("-")[:60]
    return bool(
        NUMBER.fullmatch(shape) or is_stamp(shape) or unit_after_number(shape) or RANGE.fullmatch(shape)
    )


def value_columns(row: Row) -> frozenset[int]:
    return _value_columns("\n".join(row).encode().translate(_DIGITS))


@lru_cache(maxsize=1024)
def _value_columns(shape: bytes) -> frozenset[int]:
    return frozenset(i for i, cell in enumerate(shape.decode().split("\n")) if _is_value(cell))


def find_layout(rows: list[Row], spaced: bool = False) -> Layout:
    """`spaced` says that blanks part the cells, so that a heading of two words has become two cells."""
    shapes = [value_columns(row) for row in rows]
    common = Counter(shape for shape in shapes if shape)
    if not common:
        raise InputError(
            "The file holds no table of numbers. Export the readings as CSV, with a column for each quantity."
        )
    columns = max(common, key=lambda shape: common[shape] * len(shape))
    data = [i for i, row in enumerate(rows) if _is_data(row, shapes[i], columns)]
    first = _first_row(rows, shapes, data, columns)
    body = [rows[i] for i in data if i >= first]
    width = Counter(map(len, body)).most_common(1)[0][0]
    above = [i for i in range(first) if not all(BLANK.fullmatch(cell.strip()) for cell in rows[i])][-4:]
    model = next(row for row in body if len(row) == width)
    header = {i: _aligned(rows[i], model, spaced) for i in above}
    header = {i: cells for i, cells in header.items() if _could_head(cells, columns, max(map(len, body)))}
    top, headings = _headings(header) if header else (first, [])
    headings += [heading("")] * (max(map(len, body)) - len(headings))
    for i in above:
        cells = [cell.strip() for cell in rows[i] if cell.strip()]
        if (len(cells) > 1 or i > top) and all(map(is_unit, cells)):
            headings = _with_loose_units(headings, cells)
    return Layout(distinct(headings), top, first, width)


def _with_loose_units(headings: list[Heading], cells: Row) -> list[Heading]:
    """A row of units above the names, or one that blanks have shifted, is matched by what each measures."""
    headings = list(headings)
    for dimension in ("time", "pressure", "rate"):
        stated = [cell for cell in cells if units.find(cell, dimension)]
        columns = [i for i, column in enumerate(headings) if DIMENSIONS.get(column.role) == dimension]
        if len(stated) == len(columns) and not any(headings[i].unit_text for i in columns):
            for i, unit in zip(columns, stated, strict=True):
                headings[i] = heading(headings[i].name, unit)
    return headings


def _is_data(row: Row, shape: frozenset[int], columns: frozenset[int]) -> bool:
    if shape >= columns:
        return True
    words = sum(not BLANK.fullmatch(row[i].strip()) for i in columns - shape if i < len(row))
    if min(columns) in shape and is_stamp(row[min(columns)].strip()) and len(row) > max(columns):
        return True
    return len(shape & columns) > 2 * words and (len(row) > max(columns) or len(shape & columns) > 1)


def _known(row: Row) -> int:
    return sum(heading(cell).role != "unknown" for cell in row if cell.strip())


def _first_row(
    rows: list[Row], shapes: list[frozenset[int]], data: list[int], columns: frozenset[int]
) -> int:
    """Numbers in a title block can look like data. The table starts under its headings."""
    first = data[0]
    for i in range(first + 1, data[len(data) // 2] + 1):
        heads = not shapes[i] and _could_head(rows[i], columns, len(rows[i])) and rows[i] not in rows[:first]
        if heads and _known(rows[i]) > max(map(_known, rows[:first][-3:]), default=0):
            first = next(j for j in data if j > i)
    top = first  # first rows with a spoilt cell are data all the same
    for i in range(first - 1, 0, -1):
        if not (shapes[i] and shapes[i] <= columns) or len(rows[i]) != len(rows[first]) or _known(rows[i]):
            break
        top = i
    if any(map(_known, rows[max(top - 6, 0) : top])):
        first, data = top, sorted([*range(top, first), *data])
    counting = [cell.strip() for cell in rows[first] if cell.strip()]
    if len(data) > 2 and len(counting) > 1 and counting == [str(n) for n in range(len(counting))]:
        following = rows[data[data.index(first) + 1]]
        if not all(cell.strip().isdigit() for cell in following):  # pandas heads unnamed columns 0, 1, 2
            return data[data.index(first) + 1]
    return first


def _could_head(cells: Row, columns: frozenset[int], width: int) -> bool:
    words = [i for i, cell in enumerate(cells) if cell.strip() and not is_value(cell)]
    if not words or any(cell.rstrip().endswith((":", "=")) and not _known([cell]) for cell in cells):
        return False
    if all(is_unit(cells[i].strip()) for i in words):
        return len(words) > len(value_columns(cells))
    return len(columns.intersection(words)) > len(columns) / 2 or (len(words) > 1 and _known(cells) > 1)


def _aligned(row: Row, model: Row, spaced: bool) -> Row:
    """A header's cells, one for each cell of a data row."""
    cells = [cell.strip() for cell in row]
    if cells and cells[0] != "#":
        cells[0] = cells[0].lstrip("#;%!/ ")
    if len(cells) > len(model) and re.fullmatch(r"(?i)#?|(headers?|columns?|fields?|units?):?", cells[0]):
        cells = cells[1:] if spaced or cells[0] else cells
    if not spaced:
        return cells
    cells = re.sub(r"(?i)(\bdeg\.?|°)\t", r"\1 ", "\t".join(cells)).split("\t")
    stamp_cells = [i for i in range(1, len(model)) if is_stamp(model[i - 1]) and is_stamp(model[i])]
    bracketed = _joined(cells, r"[(\[].*|[^(\[]*[)\]]")
    with_units = _joined(bracketed, "unit")
    phrases = _joined(with_units, r"[a-z].*")
    for names in (
        cells,
        bracketed,
        with_units,
        phrases,
        _joined(phrases, "word"),
        _joined(with_units, "word"),
    ):
        if stamp_cells and len(names) == len(model) - 1:  # one heading over a date and its clock
            names = [*names[: stamp_cells[0]], names[stamp_cells[0] - 1], *names[stamp_cells[0] :]]
        if len(names) == len(model) and all(
            DIMENSIONS.get(heading(name).role, "time") == "time"
            for name, cell in zip(names, model, strict=True)
            if is_stamp(cell)
        ):
            return names
    return []


def _joined(cells: Row, joins: str) -> Row:
    joined: Row = []
    for cell in cells:
        if joins == "unit":
            follows = is_unit(cell)
        elif joins == "word":
            follows = bool(joined) and heading(joined[-1]).role in ("unknown", heading(cell).role)
        else:
            follows = re.fullmatch(joins, cell) is not None
        if joined and follows:
            joined[-1] += f" {cell}"
        else:
            joined.append(cell)
    return joined


def _is_unit_row(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return 2 * sum(map(is_unit, cells)) >= len(cells) or sum(map(is_unit, cells)) > _names(row)


def _names(row: Row) -> int:
    return _known([cell for cell in row if not is_unit(cell)])


def _headings(header: dict[int, Row]) -> tuple[int, list[Heading]]:
    """One row names the columns. The rows under it hold units, or the rest of the names."""
    top = max(header, key=lambda i: (_names(header[i]), not _is_unit_row(header[i]), i))
    names = [header[top]]
    unit_row: Row = []
    for row in (row for i, row in header.items() if i > top):
        if _is_unit_row(row):
            unit_row = unit_row or row
        elif not unit_row:
            names.append(row)
    above, named = header.get(top - 1, []), [cell for cell in header[top] if cell]
    fills_in = _known([upper for upper, lower in zip(above, header[top], strict=False) if not lower])
    # "Tubing" and "Casing" stand over "Pressure", or "Date" over nothing.
    if (fills_in or len(set(named)) < len(named)) and not value_columns(above):
        names.insert(0, above)
    columns = zip_longest(unit_row, *names, fillvalue="")
    return top, [heading(" ".join(parts), unit) for unit, *parts in columns]
