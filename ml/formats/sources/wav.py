"""WAV, and the other lossless sound formats that libsndfile reads."""

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile

from ml.errors import InputError
from ml.formats.cells import Cells
from ml.formats.headings import heading
from ml.formats.limits import MAX_UNPACKED_BYTES, check_size
from ml.formats.table import BATCH_ROWS, SAMPLE_ROWS, Frames, Sheets, Source, Table
from ml.types import Floats


def sheets(source: Source) -> Sheets:
    return {"": lambda: _table(source)}


def _table(source: Source) -> Table:
    try:
        info = soundfile.info(source.path)
    except soundfile.LibsndfileError as error:
        if "unimplemented" not in error.error_string:
            raise
        raise InputError("The WAV file has a rare encoding. Export it as 16, 24 or 32-bit PCM.") from None
    _refuse_if_cut(source.path)
    path = _seekable(source)

    def read(start: int, stop: int) -> Floats:
        return soundfile.read(path, start=start, stop=stop, dtype="float32", always_2d=True)[0].T

    def batches(columns: Sequence[int]) -> Iterator[list[Cells]]:
        for start in range(0, info.frames, BATCH_ROWS):
            yield list(read(start, start + BATCH_ROWS)[np.array(columns)])

    read(max(info.frames - 1, 0), info.frames)  # fails now, and not in mid-analysis, if the end is damaged
    return Table(
        re.sub("WAVEX|RF64|W64", "WAV", info.format),
        tuple(heading(f"Channel {number + 1}") for number in range(info.channels)),
        tuple(read(0, SAMPLE_ROWS)),
        batches,
        first_lines=(
            f"{info.channels} x {info.frames:,} samples at {info.samplerate:,} Hz, {info.subtype_info}",
        ),
        sample_rate_hz=float(info.samplerate),
        frames=Frames(info.frames, read),
    )


def _seekable(source: Source) -> Path:
    """Some encodings, such as GSM, can be decoded only from the start."""
    with soundfile.SoundFile(source.path) as file:
        if file.seekable():
            return source.path
        check_size(2 * file.frames * file.channels, MAX_UNPACKED_BYTES, "Unpacked, the file")
        path = source.new_path()
        with soundfile.SoundFile(path, "w", file.samplerate, file.channels, "PCM_16", format="W64") as copy:
            while len(block := file.read(BATCH_ROWS, "int16")):
                copy.write(block)
        return path


def _refuse_if_cut(path: Path) -> None:
    """libsndfile reads a WAV that was cut short without a word."""
    size, long_length = path.stat().st_size, 0
    with path.open("rb") as file:
        if file.read(12)[:4] not in (b"RIFF", b"RF64", b"BW64"):
            return
        while len(chunk := file.read(8)) == 8:
            name, length = struct.unpack("<4sI", chunk)
            if name == b"ds64":  # where a file over 4 GB keeps the length of its data
                long_length = struct.unpack("<8xQ", file.read(16))[0]
                length -= 16
            if name == b"data":
                is_unclosed = length == 0 and size > file.tell() + 1000
                # A recorder that streams cannot know the length, and writes the largest.
                length = long_length or (length if length < 0x7FFF0000 else 0)
                if is_unclosed:
                    raise InputError(
                        "The recorder did not close this WAV file, so its length is not stated. "
                        "Open it in a sound editor, and export it as WAV again."
                    )
                if file.tell() + length > size + 1:
                    raise InputError(
                        f"The WAV file is cut short: it holds {(size - file.tell()) / length:.0%} of its "
                        "samples. Copy it from the recorder again."
                    )
                return
            file.seek(length + length % 2, 1)
