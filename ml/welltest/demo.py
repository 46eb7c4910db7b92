"""Simulated gauge records, as field teams bring them, for the demo project."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from ml.formats import units
from ml.formats.inputs import parse_inputs
from ml.formats.reading import Gauge
from ml.formats.units import HOUR, PSI
from ml.types import Floats
from ml.welltest.fluid import fluid_of
from ml.welltest.gauge_run import GaugeRun
from ml.welltest.physical import pressure_drop
from ml.welltest.result import Model
from ml.welltest.well_test import RateHistory

TRIP_H = 1.5
STEP = 10.0  # s between readings, after each change of rate
SLOW = 12  # later the gauge stores one reading in this many


@dataclass(frozen=True)
class DemoRecord:
    well: str
    file_name: str
    text: str
    inputs: dict[str, Any]  # in their written form
    description: str


@dataclass(frozen=True)
class DemoTest:
    """The truth behind a record. The gauge leaves the surface at hour 0."""

    well: str
    started: datetime
    description: str
    model: Model
    values: Mapping[str, float]  # by the names of PARAMETERS
    pressure: str  # initial, and in the unit that the file is written in
    rates: tuple[tuple[float, str], ...]  # hour and rate
    hours: float  # until the gauge is pulled
    properties: Mapping[str, Any] = field(default_factory=dict)
    bare: bool = False  # it comes with no inputs


OIL = {
    "fluid": "oil",
    "thickness": "60 ft",
    "wellbore_radius": "0.35 ft",
    "porosity": 0.2,
    "viscosity": "1.2 cP",
    "compressibility": "1.2e-5 1/psi",
    "volume_factor": 1.25,
}
WATER = {
    "fluid": "water",
    "thickness": "25 m",
    "wellbore_radius": "0.108 m",
    "porosity": 0.22,
    "viscosity": "0.5 cP",
    "compressibility": "9e-5 1/bar",
    "volume_factor": 1.02,
}
GAS = {
    "fluid": "gas",
    "gas_gravity": 0.68,
    "temperature": "210 degF",
    "thickness": "45 ft",
    "wellbore_radius": "0.3 ft",
    "porosity": 0.11,
    "completion": "fractured",
}

DEMO_TESTS = (
    DemoTest(
        "Alder 1",
        datetime(2026, 2, 16, 7, 30),
        "A buildup in a homogeneous reservoir, soon after completion. The skin is slight.",
        Model(),
        {"permeability_md": 45, "skin": 1.5, "storage_m3_mpa": 0.25},
        "3850 psia",
        ((3, "400 stb/d"), (9, "750 stb/d"), (27, "0 stb/d")),
        63,
        OIL,
    ),
    DemoTest(
        "Alder 1",
        datetime(2026, 9, 21, 8, 15),
        "The same well seven months later. The permeability is unchanged, but the skin has risen: damage.",
        Model(),
        {"permeability_md": 45, "skin": 9.0, "storage_m3_mpa": 0.25},
        "3790 psia",
        ((3, "620 stb/d"), (27, "0 stb/d")),
        63,
        OIL,
    ),
    DemoTest(
        "Birch 4",
        datetime(2026, 3, 17, 6, 0),
        "A fissured reservoir, whose derivative dips as the matrix begins to feed. It needs no inputs.",
        Model(reservoir="dual-porosity-pss"),
        {"permeability_md": 80, "skin": 0.5, "storage_m3_mpa": 0.012, "omega": 0.08, "lambda": 1.5e-6},
        "4420 psia",
        ((3, "1400 stb/d"), (39, "0 stb/d")),
        111,
        OIL,
        bare=True,
    ),
    DemoTest(
        "Cedar 2",
        datetime(2026, 4, 14, 9, 0),
        "A well near a sealing fault, which doubles the late derivative.",
        Model(boundary="fault"),
        {"permeability_md": 120, "skin": 3.0, "storage_m3_mpa": 0.05, "distance_m": 50},
        "3120 psia",
        ((3, "1100 stb/d"), (51, "0 stb/d")),
        123,
        OIL,
    ),
    DemoTest(
        "Damson 7",
        datetime(2026, 5, 19, 10, 45),
        "A fractured gas well, read in pseudo-pressure with its properties from correlations.",
        Model(well="fracture-infinite"),
        {"permeability_md": 1.2, "skin": 0.02, "storage_m3_mpa": 0.6, "fracture_half_length_m": 25},
        "4100 psia",
        ((3, "9000 Mscf/d"), (51, "0 Mscf/d")),
        147,
        GAS,
    ),
    DemoTest(
        "Elm 3",
        datetime(2026, 6, 15, 13, 20),
        "A water injector's falloff, in metric units. Beyond the flooded zone the mobility is lower.",
        Model(reservoir="composite-decreasing"),
        {
            "permeability_md": 60,
            "skin": 1.0,
            "storage_m3_mpa": 0.04,
            "composite_radius_m": 55,
            "mobility_ratio": 3,
            "diffusivity_ratio": 3,
        },
        "245 bara",
        ((3, "-320 m3/d"), (51, "0 m3/d")),
        111,
        WATER,
    ),
    DemoTest(
        "Fir 9H",
        datetime(2026, 7, 20, 5, 40),
        "A horizontal well, with a long spell of linear flow toward the hole.",
        Model(well="horizontal"),
        {
            "permeability_md": 90,
            "vertical_permeability_md": 40,
            "skin": 0.1,
            "storage_m3_mpa": 0.05,
            "well_half_length_m": 150,
        },
        "3560 psia",
        ((3, "4500 stb/d"), (75, "0 stb/d")),
        171,
        OIL | {"completion": "horizontal"},
    ),
)


def demo_records() -> tuple[DemoRecord, ...]:
    return tuple(_record(test, np.random.default_rng(seed)) for seed, test in enumerate(DEMO_TESTS))


def _record(test: DemoTest, rng: np.random.Generator) -> DemoRecord:
    inputs = {"rates": [[f"{hour:g} h", rate] for hour, rate in test.rates], **test.properties}
    run = GaugeRun((test.hours + TRIP_H) * HOUR, STEP, TRIP_H * HOUR, noise=0.02 * PSI, spikes=3)
    time, pressure = run.record(lambda times: _well_pressure(test, inputs, times), rng)
    just_changed = np.any([abs(time / HOUR - hour - 0.2) < 0.3 for hour, _ in test.rates], axis=0)
    stored = just_changed | (np.arange(len(time)) % SLOW == 0)
    unit = units.unit(test.pressure.split()[1], "pressure")
    rows = [
        f"{test.started + timedelta(seconds=seconds)},{value:.3f}"
        for seconds, value in zip(time[stored].tolist(), unit.from_si(pressure[stored]), strict=True)
    ]
    name = f"{test.well.lower().replace(' ', '-')}_{test.started:%Y-%m-%d}.csv"
    text = "\n".join([f"Date and time,Pressure ({unit.name})", *rows, ""])
    return DemoRecord(test.well, name, text, {} if test.bare else inputs, test.description)


def _well_pressure(test: DemoTest, written: Mapping[str, Any], times: Floats) -> Floats:
    inputs = parse_inputs(written)
    initial = np.array([units.quantity(test.pressure, "pressure")])
    fluid = fluid_of(Gauge(np.zeros(1), initial, "psia"), inputs, initial, initial[0])
    starts = np.array([hour for hour, _ in test.rates]) * HOUR
    history = RateHistory(starts, np.array([change.rate for change in inputs.rates]), True)
    return fluid.real(initial - pressure_drop(test.model, test.values, fluid.properties, history, times))
