"""Delimited text, read a block of lines at a time."""

import csv
import mmap
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TextIO

import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from ml.errors import InputError
from ml.formats.cells import Cells, from_texts, to_numpy
from ml.formats.grid import Layout, Row, find_layout, is_value, value_columns
from ml.formats.headings import heading
from ml.formats.limits import MAX_COLUMNS
from ml.formats.table import SAMPLE_ROWS, Sheets, Source, Table

BLOCK = 1 << 21  # characters
HEAD = 1 << 18
SPACES = " "  # as a separator, any run of blanks
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gb18030", "utf_16_le", "utf_16_be", "latin_1"]
_HALF_OF_DAY = re.compile(r"(?<=\d) (?=[AaPp][Mm]\b)")


@dataclass(frozen=True)
class Text:
    """A text file, and how its lines are cut into cells."""

    source: Source
    encoding: str
    separator: str = ""  # found from the lines, unless the format fixes it

    def open(self) -> TextIO:
        return self.source.path.open(encoding=self.encoding, errors="replace")

    def head(self) -> list[str]:
        with self.open() as file:
            lines = (file.read(HEAD) + file.readline(HEAD)).lstrip("\ufeff").rstrip("\0\x1a").split("\n")
        return lines[: SAMPLE_ROWS + 500]

    def blocks(self, skip: int) -> Iterator[str]:
        size = self.source.path.stat().st_size
        with self.open() as file:
            for _ in range(skip):
                file.readline()
            while block := file.read(BLOCK) + file.readline(BLOCK):
                self.source.progress(file.buffer.tell() / size, "Reading the file")
                yield block.lstrip("\ufeff").rstrip("\0\x1a")


def open_text(source: Source) -> Text:
    with source.path.open("rb") as file:
        head = file.read(1 << 14)
    whole_lines = head if b"\0" in head else head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or head
    readings = from_bytes(whole_lines, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    best = max(readings, key=lambda match: _familiarity(str(match), match.could_be_from_charset))
    return Text(source, min(best.could_be_from_charset, key=ENCODINGS.index))


def _familiarity(text: str, encodings: list[str]) -> tuple[bool, bool, int, int]:
    """A table has too few letters to tell its encoding by, but its headings are words that we know."""
    cells = [heading(cell) for cell in set(re.split(r"[\t\r\n;,]", text)) if not cell.isascii()][:200]
    known = sum((cell.role != "unknown") + ("°" in cell.name or "³" in cell.name) for cell in cells)
    legible = text.count("\0") < len(text) / 8 and re.search("[0-9]", text) is not None
    return legible, "utf_8" in encodings, known, -min(map(ENCODINGS.index, encodings))


def sheets(source: Source) -> Sheets:
    return {"": lambda: text_table(open_text(source), "Delimited text")}


def text_table(text: Text, format: str) -> Table:
    lines = text.head()
    text = replace(text, separator=text.separator or _separator(lines))
    rows = [split(line, text.separator) for line in lines]
    if max(map(len, rows)) > MAX_COLUMNS:
        raise InputError(
            f"The table has over {MAX_COLUMNS:,} columns. Export it with one row for each reading."
        )
    layout = find_layout(rows, spaced=text.separator == SPACES)
    if text.separator == ",":
        _refuse_split_numbers(layout, rows)
    shown = [line for line in lines[: layout.first_row + 40] if line.strip()]
    table = body_table(format, layout, partial(text.blocks, layout.first_row), text.separator)
    title, at_once = tuple(lines[: layout.header_row]), partial(_at_once, text, layout)
    return replace(table, first_lines=first_lines(shown), title=title, at_once=at_once)


def body_table(format: str, layout: Layout, blocks: Callable[[], Iterator[str]], separator: str) -> Table:
    """The table whose data rows are in `blocks`."""

    notes: list[str] = []

    def batches(columns: Sequence[int]) -> Iterator[list[Cells]]:
        for block in blocks():
            if _ends_in_mid_line(block, separator):
                notes.append("The file is cut short in its last line. Check that all of it was copied.")
                block += "…"  # so that 3012.45 cut to 30 is left out, and not read
            yield _columns(block, separator, layout, columns)

    head = "\n".join(next(blocks(), "")[:HEAD].split("\n")[:SAMPLE_ROWS])
    sample = _columns(head, separator, layout, range(len(layout.headings)))
    return Table(
        format, layout.headings, tuple(sample), batches, has_semicolons=separator == ";", notes=notes
    )


def spooled(source: Source, lines: Iterable[str], done: Callable[[], float] = lambda: 0.0) -> Text:
    """Rows from a format that is not text, written out so that they are read as text is."""
    path = source.new_path()
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for number, line in enumerate(lines):
            file.write(f"{line}\n")
            if number % 20_000 == 0:
                source.progress(done(), "Unpacking")
    return Text(replace(source, path=path), "utf-8")


def first_lines(lines: Sequence[str]) -> tuple[str, ...]:
    """The top of a file. Of a long title block, its start and its end."""
    lines = [*lines[:10], "…", *lines[-49:]] if len(lines) > 60 else lines
    return tuple(line[:300].replace("\0", "") for line in lines)


def split(line: str, separator: str) -> Row:
    if separator == SPACES:
        line = _HALF_OF_DAY.sub("", line)
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)] if '"' in line else line.split()
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _separator(lines: list[str]) -> str:
    """The one that makes values of the most text. Commas come last, since they may be decimal marks."""
    filled = [line for line in lines if re.search(r"\d", line)]
    sample = filled[:: len(filled) // 60 + 1]

    if _is_one_column_with_commas(lines):
        return "\t"

    def merit(separator: str) -> float:
        rows = [split(line, separator) for line in sample]
        counts = Counter((len(row), len(value_columns(row))) for row in rows)
        alike = sum(count for (width, values), count in counts.items() if width > 1 and values)
        covered = sum(len(re.findall(r"\d", cell)) for row in rows for cell in row if is_value(cell))
        return covered * (alike > len(rows) / 3)

    merits = {separator: merit(separator) for separator in ("\t", ";", "|", SPACES, ",")}
    best = max(merits.values())
    if not best:
        return next((separator for separator in "\t;|," if separator in "".join(sample)), "\t")
    if any(line.rstrip().endswith(",") or ", " in line for line in sample[len(sample) // 2 :][:1]):
        merits[SPACES] *= merits[","] < 0.6 * best
    if merits[","] and not any(
        re.fullmatch(r"[-+\d\s,.:/eE]*\d \s*[-+]?\d+,\d+\s*", line) for line in sample
    ):
        merits[SPACES] *= merits[SPACES] > merits[","]
    return next(separator for separator, value in merits.items() if value >= 0.9 * max(merits.values()))


def _is_one_column_with_commas(lines: list[str]) -> bool:
    """-0,25 and 3,05 are not two whole numbers, and one heading does not stand over two columns."""
    pairs = [i for i, line in enumerate(lines) if re.fullmatch(r"\s*-?\d+,\d+([eE][-+]?\d+)?\s*", line)]
    if len(pairs) <= len(lines) / 2:
        return False
    above = lines[pairs[0] - 1] if pairs[0] else ","
    has_one_heading = "," not in above and heading(above).role != "unknown"
    return has_one_heading or any(re.search(r"-0,|,0\d", lines[i]) for i in pairs)


def _refuse_split_numbers(layout: Layout, rows: list[Row]) -> None:
    """Commas that part both cells and decimals leave more numbers in a row than there are headings."""
    if layout.header_row == layout.first_row:
        return
    named = max(len(row) for row in rows[layout.header_row : layout.first_row])
    body = [row for row in rows[layout.first_row :] if value_columns(row)]
    longer = [row for row in body if len(row) > named and re.fullmatch(r"\d+(\.\d+)?", row[named].strip())]
    if len(longer) > len(body) / 10:
        raise InputError(
            f'The row "{",".join(longer[0])[:80]}" has more values than there are headings, so its numbers '
            "may hold commas. Export the file with semicolons or tabs between the columns."
        )


def _ends_in_mid_line(block: str, separator: str) -> bool:
    """Whether a last line with no line end has fewer cells, or fewer decimals, than all those before it."""
    if block.endswith("\n"):
        return False
    *before, last = [split(line, separator) or [""] for line in block[-20_000:].split("\n")[-9:]]
    if len(before) < 8 or len({len(row) for row in before}) > 1 or not re.match(r'[-\s"]*\d', "".join(last)):
        return False
    *decimals, last_decimals = (len(re.sub(r"^[^.,]*", "", row[-1].strip())) for row in (*before, last))
    is_shorter = len(last[-1].strip()) < min(len(row[-1].strip()) for row in before) - 1
    lacks_digits = last_decimals < min(decimals) and (
        len(set(decimals)) == 1 or (is_shorter and not last_decimals)
    )
    return len(last) < len(before[0]) or (len(last) == len(before[0]) and lacks_digits)


def _columns(block: str, separator: str, layout: Layout, columns: Sequence[int]) -> list[Cells]:
    if separator == SPACES:
        rows = [split(line, SPACES) for line in block.split("\n")]
        # With a cell missing there is no telling which, so only the first is kept.
        block = "\n".join("\t".join(row if len(row) >= layout.width else row[:1]) for row in rows)
        separator = "\t"
    if '"' not in block or (block.count('"') % 2 == 0 and f'{separator} "' not in block):
        types = dict.fromkeys(columns, pa.string())
        if cells := _arrow_columns(pa.BufferReader(block.encode()), separator, layout.width, types):
            found = [cells[i] for i in columns]
            if '"' not in block or not _swallows_rows(block, separator, len(found[0])):
                return found
    rows = [split(line, separator) for line in block.split("\n") if line]
    return [from_texts([row[i] if i < len(row) else "" for row in rows]) for i in columns]


def _swallows_rows(block: str, separator: str, rows: int) -> bool:
    """A quoted cell may run over several lines, but a stray quote in a comment takes data rows with it."""
    return rows < block.count("\n") and rows < len(re.findall(rf'(?m)^"?\d.*?[{separator}]', block))


def _at_once(text: Text, layout: Layout, types: Mapping[int, pa.DataType]) -> dict[int, Cells] | None:
    """A long file whose rows are all plain goes to Arrow as it lies, without passing through Python."""
    path = text.source.path
    if text.separator == SPACES or text.encoding != "utf_8" or not BLOCK < path.stat().st_size < 100 * BLOCK:
        return None
    with path.open("rb") as raw, mmap.mmap(raw.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = sum(map(len, content[: 4 * HEAD].splitlines(keepends=True)[: layout.first_row]))
        if content[-1:] != b"\n" or content.find(b'"', start) >= 0:  # a stray quote would swallow rows
            return None
    with pa.memory_map(str(path)) as file:
        file.seek(start)
        return _arrow_columns(file, text.separator, layout.width, types)


def _arrow_columns(
    file: pa.NativeFile, separator: str, width: int, types: Mapping[int, pa.DataType]
) -> dict[int, Cells] | None:
    """None if a row is of another length, as a footer is, or a cell is not of its type."""
    named = {str(i): kind for i, kind in types.items()}
    try:
        table = pyarrow.csv.read_csv(
            file,
            pyarrow.csv.ReadOptions(column_names=[str(i) for i in range(width)], use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(column_types=named, include_columns=list(named), null_values=[]),
        )
    except (pa.ArrowInvalid, KeyError):
        return None
    if not table.num_rows:
        return None
    arrays = zip(types, (column.combine_chunks() for column in table.columns), strict=True)
    return {i: array if array.type == pa.string() else to_numpy(array) for i, array in arrays}
