"""Workbooks: xlsx, xlsm, xlsb, xls and ods. A sheet is written out as text, and read as text is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from functools import partial
from itertools import chain, islice

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ml.errors import InputError
from ml.formats.limits import MAX_LOADED_BYTES, check_size
from ml.formats.sources.delimited import spooled, text_table
from ml.formats.table import Sheets, Source, Table


def sheets(source: Source, unpacked_size: int = 0) -> Sheets:
    size = unpacked_size or source.path.stat().st_size
    check_size(size, MAX_LOADED_BYTES, "Unpacked, the workbook", "Save the sheet as CSV.")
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
