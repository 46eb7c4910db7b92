"""Gauge records from the textbook radial-flow equation, which owes nothing to the code under test."""

import numpy as np
from scipy.special import exp1

from ml.formats.inputs import Inputs, RateChange
from ml.formats.reading import Gauge
from ml.formats.units import DAY, HOUR, MILLIDARCY

ROCK = {
    "thickness": 20.0,
    "wellbore_radius": 0.1,
    "porosity": 0.2,
    "viscosity": 1e-3,
    "compressibility": 1.5e-9,
    "volume_factor": 1.2,
}
INITIAL = 3e7
FLOW_THEN_SHUT_IN = ((2, 100), (26, 0))


def line_source(time, rates, permeability_md=50.0, skin=3.0, lag=60.0, rock=ROCK):
    """`rates` are (hour, m3/d). Each step comes on over `lag` seconds, much as storage brings it on."""
    permeability = permeability_md * MILLIDARCY
    diffusivity = permeability / (rock["porosity"] * rock["viscosity"] * rock["compressibility"])
    per_rate = rock["volume_factor"] * rock["viscosity"] / (4 * np.pi * permeability * rock["thickness"])
    pressure, before = np.full(len(time), INITIAL), 0.0
    for hour, rate in rates:
        later = time > hour * HOUR
        elapsed = time[later] - hour * HOUR
        unit = exp1(rock["wellbore_radius"] ** 2 / (4 * diffusivity * elapsed)) + 2 * skin
        pressure[later] -= (rate - before) / DAY * per_rate * unit * -np.expm1(-elapsed / lag)
        before = rate
    return pressure


def record(rates=FLOW_THEN_SHUT_IN, hours=60, step=20.0, noise=100.0, **well):
    time = np.arange(0, hours * HOUR, step)
    scatter = np.random.default_rng(0).normal(0, noise, len(time))
    return Gauge(time, line_source(time, rates, **well) + scatter, "Pa")


def given(rates=FLOW_THEN_SHUT_IN, **inputs):
    return Inputs(rates=tuple(RateChange(hour * HOUR, rate / DAY) for hour, rate in rates), **inputs)


def in_hours(periods):
    return [(period.kind, round(period.start / HOUR, 2)) for period in periods]
