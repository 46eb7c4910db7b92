"""WITSML 1.4.1 and 1.3.1 logs. The XML is streamed, and each log's rows are written out as text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ml.errors import InputError
from ml.formats.grid import Layout
from ml.formats.headings import Heading, distinct, heading
from ml.formats.sources.delimited import Text, body_table, first_lines, spooled
from ml.formats.table import Sheets, Source, Table

Events = Iterator[tuple[str, Element]]


def sheets(source: Source) -> Sheets:
    logs: Sheets = {}
    size = source.path.stat().st_size
    with source.path.open("rb") as file:
        if re.search(rb"(?i)<(!doctype html|html|table)|office:spreadsheet", file.read(4096)):
            raise InputError("The file is a web page or an XML spreadsheet. Save its table as CSV or .xlsx.")
        file.seek(0)
        events = iterparse(file, ("start", "end"))
        try:
            for event, log in events:
                if event == "start" and _tag(log) == "log":
                    text = spooled(source, _rows(events, log), lambda: file.tell() / size)
                    name = log.findtext("{*}name") or "Log"
                    logs[f"{name} #{len(logs) + 1}" if name in logs else name] = partial(_table, log, text)
        except DefusedXmlException:
            raise InputError(
                "The XML file defines entities, which WITSML does not use. Export it again."
            ) from None
    if not logs:
        raise InputError(
            "The XML file holds no WITSML 1.4.1 log. Export a log object, or the readings as CSV."
        )
    return logs


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _rows(events: Events, log: Element) -> Iterator[str]:
    """Each row is taken out of the tree as it is read, which leaves the log with only its description."""
    parent = log
    for event, element in events:
        if element is log:
            return
        if event == "start" and _tag(element) == "logData":
            parent = element
        elif event == "end" and _tag(element) == "data" and parent is not log:
            yield " ".join((element.text or "").split())
            parent.remove(element)


def _table(log: Element, text: Text) -> Table:
    separator = (log.findtext("{*}dataDelimiter") or ",")[0]
    curves = sorted(
        log.findall("{*}logCurveInfo"), key=lambda curve: int(curve.findtext("{*}columnIndex") or 0)
    )
    described = {(curve.findtext("{*}mnemonic") or "").strip(): curve for curve in curves}
    lists = {element.text or "" for element in log.findall("{*}logData/{*}mnemonicList")}
    if len(lists) > 1:
        raise InputError("The WITSML log has blocks with different curves. Export it as one block.")
    names = (
        [name.strip() for name in re.split(f"[,{re.escape(separator)}]", lists.pop())]
        if lists
        else list(described)
    )
    stated = re.split(f"[,{re.escape(separator)}]", log.findtext("{*}logData/{*}unitList") or "") + [
        ""
    ] * len(names)
    lines = text.head()
    if not names or not lines[0]:
        raise InputError("The WITSML log has no rows. Export it with its data, and not the header alone.")
    headings = [_heading(name, stated[i], described.get(name, Element(""))) for i, name in enumerate(names)]
    layout = Layout(distinct(headings), 0, 0, len(names))
    nulls = {(element.text or "").strip() for element in log.findall(".//{*}nullValue")}
    return replace(
        body_table("WITSML", layout, partial(text.blocks, 0), separator),
        first_lines=first_lines([separator.join(names), *lines[:20]]),
        nulls=tuple(float(null) for null in nulls if re.fullmatch(r"-?\d+\.?\d*", null)),
    )


def _heading(name: str, unit: str, curve: Element) -> Heading:
    unit = unit.strip() or curve.findtext("{*}unit") or ""
    named, described = heading(name, unit), heading(curve.findtext("{*}curveDescription") or "", unit)
    return replace(described, name=name) if named.role == "unknown" else named
