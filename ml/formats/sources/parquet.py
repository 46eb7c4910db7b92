"""Parquet, read a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from ml.errors import InputError
from ml.formats.cells import Cells, texts
from ml.formats.headings import Heading, distinct, heading
from ml.formats.limits import MAX_UNPACKED_BYTES, check_size
from ml.formats.sources.arrays import as_text, stated_rate
from ml.formats.table import BATCH_ROWS, SAMPLE_ROWS, Sheets, Source, Table


def sheets(source: Source) -> Sheets:
    return {"": partial(_table, source)}


def _table(source: Source) -> Table:
    file = source.resources.enter_context(pq.ParquetFile(source.path, buffer_size=1 << 20, pre_buffer=False))
    fields = [field for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    rows = file.metadata.num_rows
    if not rows or not fields:
        raise InputError(
            "The Parquet file has no rows of plain values. Export it with one row for each reading."
        )
    check_size(4 * rows, MAX_UNPACKED_BYTES, "Unpacked, the file")

    def batches(columns: Sequence[int], size: int = BATCH_ROWS) -> Iterator[list[Cells]]:
        names = [fields[i].name for i in columns]
        for number, batch in enumerate(file.iter_batches(size, columns=names, use_threads=False)):
            source.progress(number * size / rows, "Reading the file")
            yield [_cells(batch.column(name)) for name in names]

    sample = next(batches(range(len(fields)), SAMPLE_ROWS))
    lines = [[field.name for field in fields], *zip(*(texts(cells[:20]) for cells in sample), strict=True)]
    return Table(
        "Parquet",
        distinct([_heading(field) for field in fields]),
        tuple(sample),
        batches,
        first_lines=tuple("\t".join(line)[:300] for line in lines),
        sample_rate_hz=stated_rate({as_text(k): v for k, v in (file.schema_arrow.metadata or {}).items()}),
    )


def _heading(field: pa.Field) -> Heading:
    """Arrow keeps a moment that has a zone in UTC."""
    if pa.types.is_timestamp(field.type) or pa.types.is_duration(field.type):
        unit = field.type.unit if pa.types.is_duration(field.type) else "UTC" if field.type.tz else ""
        return replace(heading("time", unit), name=field.name)
    said = field.metadata or {}
    name = "index" if field.name.startswith("__index") else field.name
    return heading(name, as_text(said.get(b"unit", said.get(b"units", ""))))


def _cells(array: pa.Array) -> Cells:
    kind = array.type
    if pa.types.is_timestamp(kind) or pa.types.is_floating(kind) or pa.types.is_integer(kind):
        return array.to_numpy(zero_copy_only=False)
    if pa.types.is_duration(kind):
        return array.cast(pa.int64()).to_numpy(zero_copy_only=False)
    return array.cast(pa.string()).fill_null("")
