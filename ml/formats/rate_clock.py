"""Rates from a table of their own, put on a gauge's clock."""

from datetime import datetime, timedelta, timezone

import numpy as np

from ml.errors import InputError
from ml.formats.inputs import Inputs, RateChange, time_zone
from ml.formats.reading import Gauge, Rates


def rate_changes(rates: Rates, gauge: Gauge, inputs: Inputs) -> tuple[RateChange, ...]:
    """Each change in a rates file, in seconds from the gauge's first row."""
    if not rates.unit_known:
        raise InputError("The rates file does not state its unit. Choose the rate unit for it.")
    if rates.origin:
        shift = seconds_on_gauge(rates.origin, gauge, inputs)
    else:
        shift = rates.first_elapsed - gauge.first_elapsed
    known = np.isfinite(rates.rate)
    time, rate = rates.time[known], rates.rate[known]
    changes = np.diff(rate, prepend=np.nan) != 0
    time, rate = time[changes], rate[changes]
    if (
        rates.origin and rates.origin.tzinfo is None and inputs.rates_time_zone
    ):  # summer time may start among them
        starts = np.array([seconds_on_gauge(moment_after(rates.origin, t), gauge, inputs) for t in time])
    else:
        starts = time + shift
    if len(starts) and starts[0] > gauge.time[-1]:
        raise InputError(
            "The rates start after the gauge's record ends. Check their dates and the date order."
        )
    return tuple(RateChange(float(start), float(value)) for start, value in zip(starts, rate, strict=True))


def seconds_on_gauge(moment: datetime, gauge: Gauge, inputs: Inputs) -> float:
    """When a rate starts, from the gauge's first row. Two clocks that state no zone are taken to agree."""
    if gauge.origin is None:
        raise InputError(
            "The rates have dates, but the gauge file has only elapsed time. "
            "Give each rate's start as a duration from the gauge's first row."
        )
    origin = gauge.origin
    if origin.tzinfo is None and inputs.time_zone:
        origin = origin.replace(tzinfo=time_zone(inputs.time_zone))
    if moment.tzinfo is None and (zone := inputs.rates_time_zone or inputs.time_zone):
        moment = moment.replace(tzinfo=time_zone(zone))
    if origin.tzinfo is None and moment.tzinfo is None:
        return (moment - origin).total_seconds()
    if origin.tzinfo is None:
        raise InputError("The rates have a time zone, but the gauge file has none. Give its time_zone.")
    if moment.tzinfo is None:
        raise InputError(
            "The gauge file has a time zone, but the rates have none. Give their rates_time_zone."
        )
    return moment.timestamp() - origin.timestamp()


def moment_after(origin: datetime, seconds: float) -> datetime:
    if (offset := origin.utcoffset()) is not None:
        origin = origin.astimezone(timezone(offset))
    return origin + timedelta(seconds=float(seconds))
