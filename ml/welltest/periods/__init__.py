"""The flow periods of a gauge record. Every threshold is a ratio, so the unit of pressure never matters."""

from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.welltest.periods.from_pressure import timeline_from_pressure
from ml.welltest.periods.from_rates import timeline_from_rates
from ml.welltest.periods.rate_steps import given_rates
from ml.welltest.periods.record import clean_record
from ml.welltest.periods.timeline import Period, Stage, Timeline

__all__ = ["Period", "Stage", "Timeline", "find_periods", "find_timeline"]


def find_timeline(gauge: Gauge, inputs: Inputs) -> Timeline:
    """Given rates define the periods. Without them, the pressures do."""
    record = clean_record(gauge)
    rates = given_rates(gauge, inputs)
    if len(record.time) < 3:
        return Timeline(record)
    return timeline_from_rates(record, rates, inputs) if rates else timeline_from_pressure(record, inputs)


def find_periods(gauge: Gauge, inputs: Inputs) -> tuple[Period, ...]:
    """Every flow period that the record shows, in time order."""
    return tuple(stage.period for stage in find_timeline(gauge, inputs).stages)
