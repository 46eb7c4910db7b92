"""Workbooks: xlsx, xlsm, xlsb, xls and ods. A sheet is written out as text, and read as text is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from functools import partial
from itertools import chain, islice
from typing import IO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ml.errors import InputError
from ml.formats.limits import MAX_LOADED_BYTES, MAX_SHEET_CELLS, check_size
from ml.formats.sources.delimited import spooled, text_table
from ml.formats.table import Sheets, Source, Table

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_AS_CSV = "Save the sheet as CSV."


def zipped_sheets(source: Source, unpacked_size: int) -> Sheets:
    check_size(unpacked_size, MAX_LOADED_BYTES, "Unpacked, the workbook", _AS_CSV)
    with ZipFile(source.path) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    _check_extent(sheet)
    return sheets(source)


def _check_extent(sheet: IO[bytes]) -> None:
    """The library makes room for every cell up to the farthest, so one stray value can take gigabytes."""
    width, height = 0, 0
    while block := sheet.read(1 << 22):
        if not (cells := _FILLED_CELL.findall(block)):
            continue
        last = max({column for column, _ in cells}, key=lambda column: (len(column), column))
        width = max(width, sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1])))
        height = max(height, int(cells[-1][1]))
        if width * height > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet spans over {MAX_SHEET_CELLS:,} cells, which is the limit. "
                "Save it as CSV, or delete any stray cells far from its table."
            )


def sheets(source: Source) -> Sheets:
    check_size(source.path.stat().st_size, MAX_LOADED_BYTES, "The workbook", _AS_CSV)
    try:
        with source.path.open("rb") as file:  # by its path, the library would go by the name's ending
            workbook = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible] or worksheets
    return {sheet.name: partial(_table, source, workbook, sheet.name) for sheet in shown}


def _table(source: Source, workbook: CalamineWorkbook, name: str) -> Table:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if not sheet.height:
        raise InputError(f'The sheet "{name}" is empty. Save the workbook with its readings.')
    rows = _as_text(sheet.iter_rows())
    head = list(islice(rows, 200))
    # CSV that a spreadsheet opened with the wrong separator lies whole in one column.
    is_one_column = all(sum(map(bool, row)) <= 1 for row in head)
    text = spooled(source, ("".join(row) if is_one_column else _line(row) for row in chain(head, rows)))
    return text_table(text if is_one_column else replace(text, separator="\t"), "Excel")


def _line(row: list[str]) -> str:
    return "\t".join(row).replace('"', "”")


def _as_text(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    for row in rows:
        yield [_cell(value) for value in row]


def _cell(value: object) -> str:
    if isinstance(value, float):
        text = repr(value)
        return f"{text}0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for thousands
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return value.isoformat() if isinstance(value, date | time) else " ".join(str(value).split())
