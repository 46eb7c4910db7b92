"""Tell a file's format by its content, since a stored upload has no name and a name may lie."""

import errno
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module

from ml.errors import InputError
from ml.formats.cells import Cells
from ml.formats.sources.delimited import open_text
from ml.formats.table import Sheets, Source, Table

_DISK_ERRORS = (errno.EIO, errno.EACCES, errno.EMFILE, errno.ENOSPC, errno.EDQUOT)
_AS_TABLE = "Export the readings themselves as CSV, Excel, LAS or WAV."

# How a file starts, its module in ml.formats.sources, and what to call it. Each is imported when needed.
FORMATS = (
    (rb"(RIF[FX]|RF64|BW64)....WAVE|riff\x2e\x91|fLaC|FORM....AIF", "wav", "WAV"),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ", "packed", "compressed"),
    (rb"PK\x03\x04", "packed", "Excel or zip"),
    (rb"\xd0\xcf\x11\xe0", "excel", "Excel"),
    (rb"TDSm", "tdms", "TDMS"),
    (rb"MATLAB 7\.3|\x89HDF", "hdf5", "HDF5"),
    (rb"MATLAB \d", "matlab", "MATLAB"),
    (rb"[\0\1\n\x14\x1e(23]\0{3}.{8}[\0\1]\0{3}[\2-@]\0{3}[A-Za-z]\w*\0", "matlab", "MATLAB"),  # version 4
    (rb"PAR1", "parquet", "Parquet"),
)
# The same for text, which is matched once it is decoded.
TEXT_FORMATS = (
    (r"LabVIEW Measurement", "lvm", "LabVIEW"),
    (r"(?i)(\s*#.*\n)*\s*~[VW]", "las", "LAS"),
    (r"\s*<[?!\w]", "witsml", "XML"),
    (r"", "delimited", "text"),
)
REFUSED = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP", "a picture", _AS_TABLE),
    (rb"BM....\0\0\0\0|....ftyp(hei|avi)|<svg", "a picture", _AS_TABLE),
    (rb"%PDF", "a PDF", _AS_TABLE),
    (rb"ID3|\xff[\xfb\xf3\xf2]|OggS|....ftyp", "compressed sound or video", "Export the recording as WAV."),
    (rb"Rar!|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar", "an archive", "Unpack it, and send the files inside."),
    (rb"TDSh", "the index of a TDMS file", "Send the .tdms file that lies beside it."),
    (rb".{4}V1\.00RECORD", "a DLIS log", "Export it as LAS."),
    (rb"\x1a\x45\xdf\xa3", "an enDAQ recording or a video", "Export the acceleration as CSV or MATLAB."),
    (rb"SQLite format|.{4}Standard (Jet|ACE)", "a database", _AS_TABLE),
    (rb"\x93NUMPY|\x80[\x02-\x05]|ARROW1", "a saved Python object", "Export it as CSV, Parquet or HDF5."),
    (rb"\{\\rtf", "a text document", _AS_TABLE),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', "JSON", _AS_TABLE),
)  # fmt: skip


def open_sheets(source: Source) -> tuple[str, Sheets]:
    """What the format is called, and its tables. Damage becomes an InputError whenever it is met."""
    module, label = _format(source)
    reader = import_module(f"ml.formats.sources.{module}")
    interruptions: list[Exception] = []

    def progress(fraction: float, step: str) -> None:
        try:
            source.progress(min(fraction, 1.0), step)
        except Exception as error:
            interruptions.append(error)
            raise

    @contextmanager
    def explaining_damage() -> Iterator[None]:
        """A library meets a damaged file with any exception at all."""
        try:
            yield
        except Exception as error:
            is_disk = isinstance(error, OSError) and error.errno in _DISK_ERRORS
            if isinstance(error, InputError) or interruptions or is_disk:
                raise
            raise InputError(f"The {label} file is damaged or cut short. Copy or export it again.") from error

    def guarded(open_table: Callable[[], Table]) -> Table:
        with explaining_damage():
            table = open_table()

        def batches(columns: Sequence[int]) -> Iterator[list[Cells]]:
            with explaining_damage():
                yield from table.batches(columns)

        frames = table.frames and replace(table.frames, read=explaining_damage()(table.frames.read))
        return replace(table, batches=batches, frames=frames)

    with explaining_damage():
        sheets = reader.sheets(replace(source, progress=progress))
    return label, {name: partial(guarded, open_table) for name, open_table in sheets.items()}


def _format(source: Source) -> tuple[str, str]:
    with source.path.open("rb") as file:
        head = file.read(4096)
    if not head.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe") and source.path.stat().st_size <= len(head):
        raise InputError("The file is empty. Export it again, and check that it holds the readings.")
    for signature, module, label in FORMATS:
        if re.match(signature, head, re.DOTALL):
            return module, label
    for signature, what, advice in REFUSED:
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"The file is {what}, which Wellread cannot read. {advice}")
    with open_text(source).open() as text:
        start = text.read(1 << 14).lstrip("\ufeff").rstrip("\0")
    if len(re.findall(r"[\0-\x08\x0e-\x19\ufffd]", start)) > len(start) / 30 or not start:
        raise InputError(f"The file is in a binary format that Wellread does not know. {_AS_TABLE}")
    return next((module, label) for pattern, module, label in TEXT_FORMATS if re.match(pattern, start))
