"""How well and how fast flow periods are found, on simulated records. Run: python -m benchmarks.periods"""

import argparse
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ml.formats.inputs import Inputs, RateChange
from ml.formats.reading import Gauge
from ml.formats.units import DAY, HOUR
from ml.types import Floats
from ml.welltest.gauge_run import GaugeRun
from ml.welltest.periods import Period, find_periods
from ml.welltest.periods.timeline import SHUT_INS, period_kind
from ml.welltest.physical import pressure_drop
from ml.welltest.result import Model
from ml.welltest.well_test import Properties, RateHistory

PROPERTIES = Properties(20.0, 0.1, 0.2, 1e-3, 1.5e-9, 1.2)
MODELS: tuple[tuple[Model, dict[str, float]], ...] = (
    (Model(), {}),
    (Model(well="fracture-infinite"), {"fracture_half_length_m": 40.0}),
    (Model(reservoir="dual-porosity-pss"), {"omega": 0.05, "lambda": 1e-6}),
    (Model(boundary="fault"), {"distance_m": 60.0}),
    (Model(boundary="constant-pressure"), {"distance_m": 120.0}),
    (Model(boundary="closed"), {"distance_m": 400.0}),
)
NO_TEST = ("noise", "drift", "tides", "random walk", "trips")
SCHEDULES = ((1, 0), (0.5, 1, 0), (1, 0.6, 0), (1, 0, 0.7, 0), (0.4, 0, 0.7, 0, 1, 0), (0.3, 0.6, 1, 0.7, 0))


@dataclass(frozen=True)
class Case:
    gauge: Gauge
    history: RateHistory  # on the gauge's clock
    shut_ins: tuple[Period, ...]


def simulated_case(seed: int, rows: int | None = None) -> Case:
    """A producer, or one time in four an injector, with a random well, schedule and gauge."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    model, values = MODELS[rng.integers(len(MODELS))]
    values = values | {"permeability_md": between(2, 500), "storage_m3_mpa": between(0.01, 1)}
    values["skin"] = rng.uniform(0, 15) if model.well == "vertical" else 0.1
    sign = -1 if rng.random() < 0.25 else 1
    rates = sign * np.array(SCHEDULES[rng.integers(len(SCHEDULES))]) * 100 / DAY
    trip = between(1, 4) * HOUR * (rng.random() < 0.6)
    edges = trip + np.cumsum([between(0.5, 4), *(between(6, 48) for _ in rates)]) * HOUR
    history = RateHistory(edges[:-1], rates, True)
    true_history = _unsteady(history, edges[-1], rng) if rng.random() < 0.4 else history
    drop = between(2e5, 1e7)

    def well(times: Floats) -> Floats:
        change = pressure_drop(model, values, PROPERTIES, true_history, times)
        return 3e7 - drop * change / np.abs(change).max()

    duration = edges[-1] + trip
    step = duration / rows if rows else float(rng.choice([5, 10, 30, 60]))
    run = GaugeRun(
        duration, step, trip, drop * between(1e-5, 3e-3), drop * between(1e-5, 2e-3), int(rng.integers(10))
    )
    times, pressure = run.record(well, rng)
    if rng.random() < 0.3:
        pressure = np.round(pressure / (0.002 * drop)) * 0.002 * drop
    if rng.random() < 0.3:  # the gauge stores nothing for a while, in the middle of some period
        period = rng.integers(len(rates))
        part = (times - edges[period]) / (edges[period + 1] - edges[period])
        times, pressure = (column[(part < 0.4) | (part > 0.6)] for column in (times, pressure))
    kind = period_kind(shut_in=True, injector=sign < 0)
    shut_ins = tuple(Period(kind, edges[i], edges[i + 1]) for i in np.flatnonzero(rates == 0))
    return Case(Gauge(times, pressure, "Pa"), history, shut_ins)


def _unsteady(history: RateHistory, end: float, rng: np.random.Generator) -> RateHistory:
    """The rate strays by about 2% at 30 random moments."""
    starts = np.sort(np.r_[history.starts, rng.uniform(history.starts[0], end, 30)])
    rates = history.rates[np.searchsorted(history.starts, starts, "right") - 1]
    return RateHistory(starts, rates * rng.normal(1, 0.02, len(rates)), True)


def start_errors(case: Case, inputs: Inputs) -> list[float] | None:
    """In samples. None unless exactly the true shut-ins are found, each end within 3% of its length."""
    found = [period for period in find_periods(case.gauge, inputs) if period.kind in SHUT_INS]
    if [period.kind for period in found] != [period.kind for period in case.shut_ins]:
        return None
    pairs = list(zip(found, case.shut_ins, strict=True))
    if any(max(abs(a.start - b.start), abs(a.end - b.end)) > 0.03 * (b.end - b.start) for a, b in pairs):
        return None
    return [abs(a.start - b.start) / case.gauge.time[1] for a, b in pairs]


def late_rates(case: Case) -> Inputs:
    """The rates as a logbook has them: to the nearest quarter of an hour."""
    starts = np.round(case.history.starts / 900) * 900
    return Inputs(rates=tuple(map(RateChange, starts.tolist(), case.history.rates.tolist())))


def record_without_a_test(seed: int) -> Gauge:
    """Noise, with each of NO_TEST in turn."""
    rng = np.random.default_rng(seed)
    extras = (
        lambda t: 0 * t,
        lambda t: t / t[-1] * rng.normal(0, 1e5),
        lambda t: 2e4 * np.sin(t / 7000 + rng.uniform(0, 7)),
        lambda t: np.cumsum(rng.normal(0, 300, len(t))),
        lambda t: 0 * t,
    )
    run = GaugeRun(rng.uniform(10, 100) * HOUR, 30, 2 * HOUR * (seed % 5 == 4), 10 ** rng.uniform(1, 4))
    return Gauge(*run.record(lambda t: 3e7 + extras[seed % 5](t), rng), "Pa")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=300)
    parser.add_argument("--seed", type=int, default=10_000)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.records)
    cases = [simulated_case(seed) for seed in seeds]
    for title, inputs in (
        ("Pressure alone", lambda case: Inputs()),
        ("Rates to the quarter hour", late_rates),
    ):
        results = [start_errors(case, inputs(case)) for case in cases]
        errors = np.concatenate([result for result in results if result])
        print(
            f"{title}: every shut-in right in {sum(map(bool, results))} of {len(cases)} records; start "
            f"within one sample in {np.mean(errors <= 1):.1%}, median error {np.median(errors):.2f} samples"
        )
    false = Counter(
        NO_TEST[seed % 5] for seed in seeds if find_periods(record_without_a_test(seed), Inputs())
    )
    print(f"No test in the record: periods found in {false.total()} of {len(seeds)}", dict(false))

    seconds = []
    for seed in seeds[:10]:
        gauge = simulated_case(seed, 1_000_000).gauge
        started = time.process_time()
        find_periods(gauge, Inputs())
        seconds.append(time.process_time() - started)
    print(f"A million rows: median {np.median(seconds):.3f} s of CPU, slowest of 10 {max(seconds):.3f} s")


if __name__ == "__main__":
    main()
