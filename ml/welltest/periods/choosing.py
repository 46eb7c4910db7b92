"""The stage that an engineer means by a period."""

from ml.errors import InputError
from ml.formats.units import HOUR
from ml.welltest.periods.timeline import SHUT_INS, Period, Stage, Steps, Timeline, expected_direction

NO_HISTORY = "The flow before it is not known, so it is read without superposition. Give the rates."


def found_stage(timeline: Timeline, period: Period) -> Stage:
    stage = _most_like(timeline.stages, period)
    if stage is None:
        raise InputError(
            f"With these inputs the record has no flow period from {period.start / HOUR:.5g} h to "
            f"{period.end / HOUR:.5g} h. Check the times of the rates."
        )
    return stage


def marked_stage(timeline: Timeline, period: Period) -> Stage:
    """The period as given, with as much of a rate history as the timeline has for it."""
    record = timeline.record
    if len(record.time) < 3 or not record.time[0] <= period.start < record.time[-1]:
        raise InputError(f"A marked period must start within the record, by {record.time[-1] / HOUR:.5g} h.")
    steps = _history(timeline, period)
    notes = ["This period was marked by hand."]
    if not steps and period.kind in SHUT_INS:
        notes.append(NO_HISTORY)
    elif steps and not timeline.measured:
        notes.append("No rates were given, so the flow before it is taken from the record.")
    return Stage(period, record.pressure_arriving_at(period.start), True, steps, tuple(notes))


def _most_like(stages: tuple[Stage, ...], period: Period) -> Stage | None:
    def shared(stage: Stage) -> float:
        starts, ends = (stage.period.start, period.start), (stage.period.end, period.end)
        return (min(ends) - max(starts)) / (max(ends) - min(starts))

    return max((stage for stage in stages if shared(stage) > 0), key=shared, default=None)


def _history(timeline: Timeline, period: Period) -> Steps:
    known = max((stage.steps for stage in timeline.stages), key=len, default=())
    same = _most_like(tuple(stage for stage in timeline.stages if stage.period.kind == period.kind), period)
    if same and same.steps:
        earlier, rate = same.steps[:-1], same.steps[-1][1]
        return (*earlier, (period.start, rate)) if not earlier or earlier[-1][0] < period.start else ()
    if same or period.kind not in SHUT_INS:
        return ()
    # A shut-in that was taken for a change of rate ends the flow that went before that change.
    before = period.start - 0.02 * (period.end - period.start)
    earlier = tuple(step for step in known if step[0] < before)
    was_flowing = earlier and earlier[-1][1] * expected_direction(period.kind) > 0
    return (*earlier, (period.start, 0.0)) if was_flowing else ()
