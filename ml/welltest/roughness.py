"""How a real test departs from its model: in sampling, in the gauge, and in what the analyst is told."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ml.types import Floats
from ml.welltest.superposition import Steps
from ml.welltest.well_test import RateHistory, WellTest


def log_uniform(low: float, high: float, random: Generator) -> float:
    return low * (high / low) ** random.random()


def rate_history(random: Generator) -> RateHistory:
    """A drawdown, a buildup after a short or a long flow, or either after several rates."""
    kind = random.random()
    if kind < 0.35:
        return RateHistory(np.zeros(1), np.ones(1), True)
    flows = 1 if kind < 0.85 else int(random.integers(2, 5))
    lengths = log_uniform(0.12, 5 if random.random() < 0.5 else 300, random) * random.uniform(0.3, 1, flows)
    rates = np.append(
        random.uniform(0.3, 2, flows - 1), [1.0, random.choice([0.4, 1.6, 2.0]) if kind > 0.965 else 0.0]
    )
    return RateHistory(np.append(-np.cumsum(lengths)[::-1], 0.0), rates, True)


def record(
    response: Callable[[Floats], Floats], first: float, history: RateHistory, random: Generator
) -> WellTest:
    """The test as it reaches us, from time `first` to 1. `response` is pD against ln(time)."""
    elapsed, readings = _sampling(first, random)
    late = first * random.uniform(-0.9, 2) if random.random() < 0.3 else 0.0  # a wrong shut-in time
    times = np.append(late, _distorted(elapsed, random) + late)
    times[np.abs(times) < 1e-8] = 0.0
    pressure = -Steps.of(history).superpose(response, times)
    signal = min(0.5, float(np.ptp(pressure)) / 5)  # the derivative's usual level
    pressure += signal * _wander(times, random)
    pressure = _gauged(pressure, np.append(1.0, readings), signal, random)
    if random.random() < 0.15:  # flow was unsteady at the last moment
        pressure[0] += random.normal() * min(0.5 * abs(pressure[1] - pressure[0]), 0.02 * np.ptp(pressure))
    start_known = random.random() > 0.05
    return WellTest(
        "buildup" if history.rates[-1] == 0 else "drawdown",
        0.0,
        elapsed,
        pressure[1:],
        pressure[0 if start_known else 1],
        _as_reported(history, random),
        start_pressure_known=start_known,
    )


def _sampling(first: float, random: Generator) -> tuple[Floats, Floats]:
    """Times, and the readings that each stands for: a million steady readings are drawn already averaged."""
    kind = random.random()
    if kind < 0.35:
        counts = np.unique(np.rint(np.geomspace(1, 1 / first, 240)))
        return counts / counts[-1], np.gradient(counts)
    count = int(log_uniform(12, 300, random))
    evenness = log_uniform(first, min(300 * first, 0.2), random) if kind < 0.65 else 0.0
    places = np.arange(count) + np.pad(random.uniform(-0.4, 0.4, count - 2), 1)
    elapsed = (first + evenness) * ((1 + evenness) / (first + evenness)) ** (places / (count - 1)) - evenness
    return elapsed, np.ones(count)


def _distorted(elapsed: Floats, random: Generator) -> Floats:
    """No rock is quite uniform and no rate quite steady: features come a little early or late."""
    if random.random() < 0.45:
        return elapsed
    waves = np.exp(random.uniform(-0.7, 1.6, 5))
    shift = np.sin(np.log(elapsed)[:, None] * waves + random.uniform(0, 2 * math.pi, 5)) @ (0.63 / waves)
    if random.random() < 0.4:  # the wellbore is less orderly than the rock
        shift *= 1 + 3 / (1 + (elapsed / elapsed[0] ** random.uniform(0.5, 1)) ** 2)
    if random.random() < 0.3:  # times read from a clock or a chart
        shift += random.normal(0, 0.15, len(elapsed))
    return np.maximum(elapsed * np.exp(np.tanh(log_uniform(0.015, 0.25, random) * shift)), elapsed[0] * 0.95)


def _wander(times: Floats, random: Generator) -> Floats:
    """Drift, tides, and the jump when a gauge is moved or the rate is nudged."""
    wander = np.zeros(len(times))
    if random.random() < 0.3:
        wander += random.choice([-1, 1]) * log_uniform(0.005, 0.2, random) * times
    if random.random() < 0.25:
        phase = 2 * math.pi * (log_uniform(0.5, 20, random) * times + random.random())
        wander += log_uniform(0.002, 0.05, random) * np.sin(phase)
    if random.random() < 0.1:
        jump = random.choice([-1, 1]) * log_uniform(0.03, 0.5, random)
        wander += jump * (times > log_uniform(0.01, 0.9, random))
    return wander


def _gauged(pressure: Floats, readings: Floats, signal: float, random: Generator) -> Floats:
    """Noise, spikes and rounding."""
    steady = readings[-1] > 1
    noise = signal * log_uniform(3e-4, 0.25 if steady else 0.08, random)
    pressure = pressure + random.normal(0, noise / np.sqrt(readings))
    if random.random() < 0.2:
        hit = random.integers(1, len(pressure), random.integers(1, 4))
        pressure[hit] += random.normal(0, 15 * noise, len(hit))
    if not steady and random.random() < 0.3:
        resolution = noise * random.uniform(1, 4)
        pressure = np.rint(pressure / resolution) * resolution
    return pressure


def _as_reported(history: RateHistory, random: Generator) -> RateHistory:
    """The producing time may be misremembered, or lost."""
    fate = random.random()
    if fate < 0.07 and history.rates[-1] == 0:
        return RateHistory(np.zeros(1), -np.ones(1), False)
    if fate > 0.75:
        return RateHistory(history.starts * math.exp(random.normal(0, 0.2)), history.rates, True)
    return history
