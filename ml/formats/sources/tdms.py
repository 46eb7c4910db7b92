"""LabVIEW TDMS, read a piece at a time."""

import logging
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np
from nptdms import TdmsFile
from nptdms.log import log_manager

from ml.errors import InputError
from ml.formats import units
from ml.formats.sources.arrays import Channel, array_sheets, stated_rate
from ml.formats.table import Sheets, Source

log_manager.set_level(logging.ERROR)  # what it warns of is checked below


def sheets(source: Source) -> Sheets:
    file = source.resources.enter_context(
        TdmsFile.open(source.resources.enter_context(source.path.open("rb")))
    )
    if file.file_status.incomplete_final_segment and any(
        status.read_length < status.expected_length
        for status in (file.file_status.channel_statuses or {}).values()
    ):
        raise InputError("The TDMS file is cut short. Copy it again, once the recording has stopped.")
    channels = [
        Channel(
            group.name,
            channel.name,
            len(channel),
            partial(_read, channel),
            str(channel.properties.get("unit_string", "")),
            _rate(channel.properties) or stated_rate(group.properties) or stated_rate(file.properties),
            _origin(channel.properties.get("wf_start_time")),
        )
        for group in file.groups()
        for channel in group.channels()
        if len(channel)
        and channel.dtype.kind in "fiuMO"
        and channel.properties.get("wf_xunit_string") != "Hz"
    ]
    return array_sheets(source, "LabVIEW TDMS", channels)


def _rate(properties: dict[str, Any]) -> float | None:
    rate, unit = stated_rate(properties), units.find(str(properties.get("wf_xunit_string", "")), "time")
    return rate / unit.scale if rate and unit and "wf_increment" in properties else rate


def _read(channel: Any, start: int, stop: int) -> np.ndarray:
    return np.asarray(channel.read_data(start, stop - start))


def _origin(start: Any) -> datetime | None:
    """A relative time is stored as a moment in 1904."""
    moment = start.astype("M8[us]").item() if isinstance(start, np.datetime64) else None
    return moment.replace(tzinfo=UTC) if isinstance(moment, datetime) and moment.year > 1970 else None
