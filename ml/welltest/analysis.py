"""From a gauge record to its interpreted tests."""

from dataclasses import replace

import numpy as np

from ml.errors import InputError
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import HOUR
from ml.types import Progress, no_progress
from ml.welltest.analysis_result import Adjustments, Analysis, RateStep, Trace
from ml.welltest.history import pressures
from ml.welltest.interpretation import interpret
from ml.welltest.network import Network
from ml.welltest.periods import Period, Stage, Timeline, find_timeline
from ml.welltest.periods.choosing import found_stage, marked_stage
from ml.welltest.preparation import prepare
from ml.welltest.real_pressure import in_real_pressure
from ml.welltest.regimes import find_regimes
from ml.welltest.result import Interpretation
from ml.welltest.semilog import semilog
from ml.welltest.traces import matched_trace, whole_trace


def analyse(
    gauge: Gauge, inputs: Inputs, network: Network, progress: Progress = no_progress
) -> tuple[Analysis, ...]:
    """Every test in the record, in time order."""
    progress(0.0, "Finding the flow periods")
    timeline = find_timeline(gauge, inputs)
    stages = [stage for stage in timeline.stages if stage.is_test]
    if not stages:
        raise InputError(_why_no_test(gauge, inputs, timeline))
    record = whole_trace(timeline.record)
    analyses = []
    for done, stage in enumerate(stages):
        period = stage.period
        progress(
            (done + 0.1) / len(stages), f"Interpreting the {period.kind} from {period.start / HOUR:.5g} h"
        )
        analyses.append(_analysis(gauge, inputs, network, timeline, stage, record, Adjustments()))
    return tuple(analyses)


def reanalyse(
    gauge: Gauge, inputs: Inputs, network: Network, period: Period, adjustments: Adjustments
) -> Analysis:
    """One period again. It may be any that was found, one that new inputs moved, or a marked one."""
    timeline = find_timeline(gauge, inputs)
    stage = marked_stage(timeline, period) if adjustments.marked else found_stage(timeline, period)
    return _analysis(gauge, inputs, network, timeline, stage, whole_trace(timeline.record), adjustments)


def _analysis(
    gauge: Gauge,
    inputs: Inputs,
    network: Network,
    timeline: Timeline,
    stage: Stage,
    record: Trace,
    adjustments: Adjustments,
) -> Analysis:
    prepared = prepare(gauge, inputs, timeline, stage, adjustments)
    stage, test, fluid = prepared.stage, prepared.test, prepared.fluid
    interpretation = interpret(test, network, adjustments.choice)
    if stage.leaks and adjustments.end is None:
        interpretation = _in_doubt_of_a_leak(interpretation, stage.period)
    regimes = find_regimes(interpretation, test)
    measured = matched_trace(timeline.record, stage)
    elapsed = np.array(measured.time) - test.start
    candidates = interpretation.candidates
    history = zip((test.history.starts + test.start).tolist(), test.history.rates.tolist(), strict=True)
    return Analysis(
        period=stage.period,
        interpretation=replace(
            interpretation, candidates=tuple(in_real_pressure(c, test, fluid) for c in candidates)
        ),
        regimes=regimes,
        semilog=semilog(test, fluid, interpretation, regimes),
        record=record,
        measured=measured,
        fitted=tuple(tuple(fluid.real(pressures(c, test, elapsed)).tolist()) for c in candidates),
        start_pressure=stage.start_pressure,
        rates=tuple(RateStep(*step) for step in history) if stage.steps else (),
        rates_measured=test.history.measured,
        pressure_in_pa=test.pressure_in_pa,
        pressure_is_absolute=test.pressure_is_absolute,
        pseudo_pressure=fluid.pseudo is not None,
        assumptions=test.assumptions,
        adjustments=adjustments,
    )


def _in_doubt_of_a_leak(interpretation: Interpretation, period: Period) -> Interpretation:
    """The readings before a leak shows are still worth fitting, but it may have begun among them."""
    warning = (
        f"After {period.end / HOUR:.5g} h the pressure {'falls' if period.kind == 'buildup' else 'rises'} "
        "as it does in a leak, and only the readings before that are fitted. If the well was sound until "
        "then, give the rate that followed, or set an earlier end."
    )
    return replace(
        interpretation,
        verdict="ambiguous" if interpretation.verdict == "matched" else interpretation.verdict,
        explanation=(warning, *interpretation.explanation),
    )


def _why_no_test(gauge: Gauge, inputs: Inputs, timeline: Timeline) -> str:
    if len(gauge.time) < 5:
        return (
            f"There is no test in this file: it has only {len(gauge.time)} readings. Send the whole record."
        )
    if inputs.rates:
        return (
            "No change of rate is followed by enough readings to interpret. Check the times of the rates: "
            f"they count from the file's first row, and the record is {gauge.time[-1] / HOUR:.4g} h long."
        )
    if timeline.stages:
        return (
            "There is no test in this file: the well flows, but no shut-in or steady flow from rest is seen. "
            "If there is one, give the rates and their times."
        )
    return (
        "There is no test in this file: the pressure shows no buildup, drawdown, falloff or injection. "
        "Check that it is the right gauge and run, or give the rates and their times."
    )
