"""A table of labelled recordings, as people save it."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from ml.errors import InputError
from ml.formats.inputs import inputs_beside
from ml.formats.limits import check_size
from ml.formats.read import open_reading
from ml.formats.reading import Reading, Vibration
from ml.lithology.examples import Example
from ml.lithology.sensor import sample_rate
from ml.types import Progress, no_progress

COLUMNS = ("file", "label", "group")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "gb18030"]
MOST_BYTES = 16 << 20


@dataclass(frozen=True)
class Recording:
    file: str  # as the table writes it
    path: Path
    label: str
    group: str


def read_labels(path: Path) -> list[Recording]:
    """With no group column, each recording is its own group. Case and spacing do not make a new name."""
    spellings: dict[tuple[str, str], str] = {}
    recordings: dict[Path, Recording] = {}
    for line, row in _rows(path):
        for column in COLUMNS:
            if row.get(column) == "":
                raise InputError(
                    f"Line {line} of {path.name} has no {column}. Fill it in, or delete the line."
                )
        label, group = (
            spellings.setdefault((column, name.casefold()), name)
            for column in COLUMNS[1:]
            for name in [" ".join(normalize("NFC", row.get(column, row["file"])).split())]
        )
        file = (path.parent / row["file"].replace("\\", "/")).resolve()
        first = recordings.setdefault(file, Recording(row["file"], file, label, group))
        if (first.label, first.group) != (label, group):
            raise InputError(
                f"{path.name} lists {first.file} again on line {line}, with another label or group. "
                "A label covers a whole recording, so keep one line."
            )
    if not recordings:
        raise InputError(f"{path.name} lists no recordings. Add a line for each, under the headings.")
    return list(recordings.values())


@contextmanager
def open_examples(recordings: list[Recording], progress: Progress = no_progress) -> Iterator[list[Example]]:
    """Each recording as one example, whose samples can be read until the block ends."""
    with ExitStack() as readings:
        examples = []
        for number, each in enumerate(recordings):
            progress(number / len(recordings), "Opening the recordings")
            try:
                reading = readings.enter_context(open_reading(each.path, inputs_beside(each.path)))
                log = vibration_of(reading)
                seconds = log.samples / sample_rate(log)
                for question in reading.summary.questions:  # a guess would be learned as fact
                    raise InputError(f"{question.text} Set {question.field} in {each.path.stem}.toml.")
            except OSError as error:
                raise InputError(
                    f"{each.file} cannot be opened: {error.strerror}. Paths start from the table's folder."
                ) from None
            except InputError as error:
                raise InputError(f"{each.file}: {error}") from None
            examples.append(Example(log, 0, seconds, each.label, each.group, each.file))
        yield examples


def vibration_of(reading: Reading) -> Vibration:
    if not isinstance(reading.data, Vibration):
        raise InputError(
            f"This file holds {reading.summary.kind} data, not vibration. Give a vibration log, "
            "or run inspect to see how the file is read."
        )
    return reading.data


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled line under the headings, with its number."""
    check_size(path.stat().st_size, MOST_BYTES, "The table of labels")
    readings = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=10)
    likeliest = min(readings, key=lambda m: min(map(ENCODINGS.index, m.could_be_from_charset)), default="")
    text = str(likeliest).replace("\0", "")
    for separator in ",;\t":
        lines = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(lines.line_num, [cell.strip() for cell in cells]) for cells in lines]
        except csv.Error:
            continue
        for index, (_, cells) in enumerate(rows):
            headings = [cell.casefold() for cell in cells]
            if "file" in headings and "label" in headings:
                at = {column: headings.index(column) for column in COLUMNS if column in headings}
                return (
                    (line, {column: "".join(cells[i : i + 1]) for column, i in at.items()})
                    for line, cells in rows[index + 1 :]
                    if any(cells)
                )
    raise InputError(f"{path.name} should be a CSV table with columns headed file, label and group.")
