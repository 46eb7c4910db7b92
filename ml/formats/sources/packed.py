"""gzip, bzip2, xz and zip. What is inside is unpacked to disk and read as any other file."""

import bz2
import gzip
import lzma
import zipfile
from dataclasses import replace
from functools import partial
from typing import IO, Any

from ml.errors import InputError
from ml.formats.detect import open_sheets
from ml.formats.limits import MAX_PACKING, MAX_UNPACKED_BYTES, check_size
from ml.formats.table import Sheets, Source, Table

_OPENERS: dict[bytes, Any] = {b"\x1f": gzip.open, b"B": bz2.open, b"\xfd": lzma.open}
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def sheets(source: Source) -> Sheets:
    if source.archives > 1:
        raise InputError("The file is an archive within archives. Unpack it, and send the files inside.")
    with source.path.open("rb") as file:
        opener = _OPENERS.get(file.read(1))
        if opener:
            file.seek(0)
            return open_sheets(_unpacked(source, opener(file), file))[1]
    with zipfile.ZipFile(source.path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
    names, size = {member.filename for member in members}, sum(member.file_size for member in members)
    if names & _WORKBOOKS:
        from ml.formats.sources import excel

        return excel.zipped_sheets(source, size)
    if "[Content_Types].xml" in names:
        raise InputError("The file is a Word or PowerPoint document. Export the readings as CSV or Excel.")
    check_size(size, MAX_UNPACKED_BYTES, "Unpacked, the file")
    if any(member.flag_bits & 1 for member in members):
        raise InputError("The zip file has a password. Unpack it, and send the files inside.")
    if len(members) == 1:
        return _member_sheets(source, members[0])
    return {member.filename: partial(_member_table, source, member) for member in members}


def _member_sheets(source: Source, member: zipfile.ZipInfo) -> Sheets:
    with source.path.open("rb") as file, zipfile.ZipFile(file) as archive:
        return open_sheets(_unpacked(source, archive.open(member), file))[1]


def _member_table(source: Source, member: zipfile.ZipInfo) -> Table:
    inside = list(_member_sheets(source, member).values())
    if len(inside) != 1:
        raise InputError(f"Unpack the zip file, and send {member.filename} by itself.")
    return inside[0]()


def _unpacked(source: Source, stream: IO[bytes], packed: IO[bytes]) -> Source:
    path, size = source.new_path(), source.path.stat().st_size
    with stream, path.open("wb") as file:
        while block := stream.read(1 << 22):
            file.write(block)
            source.progress(packed.tell() / size, "Unpacking")
            # What would outgrow the limit at this rate is refused now, not when it has filled the disk.
            foreseen = file.tell() * size // packed.tell() if file.tell() > MAX_PACKING * packed.tell() else 0
            check_size(max(file.tell(), foreseen), MAX_UNPACKED_BYTES, "Unpacked, the file")
    return replace(source, path=path, archives=source.archives + 1)
