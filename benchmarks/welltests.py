"""How well the interpretation does, from gauge record to verdict.

    python -m benchmarks.welltests [--published FOLDER] [--each 20] [--seed 1]

FOLDER holds published tests: NAME.csv, NAME.toml and expected.json. The simulated records are drawn in
physical units, apart from the network's training simulator, though from the same analytical models.
"""

import argparse
import json
import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from ml.errors import InputError
from ml.formats.inputs import Inputs, RateChange, inputs_beside
from ml.formats.read import open_reading
from ml.formats.reading import Gauge
from ml.formats.units import HOUR, MILLIDARCY, PSI
from ml.types import Floats
from ml.welltest.analysis import analyse
from ml.welltest.network import SHIPPED, Network, load_network
from ml.welltest.physical import pressure_drop
from ml.welltest.result import Candidate, Interpretation, Model
from ml.welltest.roughness import log_uniform
from ml.welltest.shape import MODELS
from ml.welltest.well_test import Properties, RateHistory

ONE_FEATURE = [model for model in MODELS if len(model.features) <= 1]
INITIAL_PRESSURE = 40e6


@dataclass(frozen=True)
class Case:
    model: Model
    values: dict[str, float]
    properties: Properties
    shut_in: float  # its length


def named(model: Model) -> str:
    return "+".join(model.features) or "homogeneous"


def permeability(candidate: Candidate) -> float:
    estimate = candidate.parameters.get("permeability_md")
    return estimate.value if estimate else math.nan


def published(folder: Path, network: Network) -> None:
    tally: Counter[str] = Counter()
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        inputs = inputs_beside(folder / f"{name}.csv")
        with open_reading(folder / f"{name}.csv", inputs) as reading:
            assert isinstance(reading.data, Gauge)
            result = analyse(reading.data, inputs, network)[-1].interpretation
        names = [named(candidate.model) for candidate in result.candidates]
        error = permeability(result.candidates[0]) / expected.get("permeability_md", math.nan) - 1
        tally.update(
            {
                "tests": 1,
                "published model first": names[0] == expected["model"],
                "acceptable model first": names[0]
                in (expected["model"], *expected["also_fits_model_labelled"]),
                "published model in the first three": expected["model"] in names[:3],
                "with a permeability": "permeability_md" in expected,
                "within 15%": abs(error) <= 0.15,
            }
        )
        print(f"{name:22} {expected['model']:18} {result.verdict:10} k {error:+5.0%}  {', '.join(names[:3])}")
    print(", ".join(f"{label}: {count:d}" for label, count in tally.items()))


def draw_case(model: Model, random: Generator) -> Case:
    """A well whose feature begins after storage has ended, and has shown by the end of the shut-in."""

    def draw(low: float, high: float) -> float:
        return log_uniform(low, high, random)

    while True:
        k, thickness, radius, porosity = draw(1, 300), draw(5, 60), draw(0.08, 0.15), draw(0.08, 0.28)
        viscosity, compressibility, shut_in = draw(4e-4, 4e-3), draw(8e-10, 3e-9), draw(24, 240) * HOUR
        diffusivity = k * MILLIDARCY / (porosity * viscosity * compressibility)
        values = {"permeability_md": k, "storage_m3_mpa": draw(0.003, 0.5), "skin": random.uniform(-3, 12)}
        onset = shut_in / draw(30, 500)  # when the feature starts to show
        reach = math.sqrt(diffusivity * onset)
        sandface = 6 + values["skin"]  # about pD as storage ends
        if model.well.startswith("fracture"):
            values |= {"fracture_half_length_m": 3 * reach, "skin": random.choice([0, draw(0.02, 0.5)])}
            values["fracture_conductivity"] = draw(1, 20)
            onset, sandface = onset / 10, values["skin"] + (0.4 if model.well == "fracture-finite" else 0.1)
        elif model.well != "vertical":
            values["vertical_permeability_md"] = k * (thickness / (2.5 * reach)) ** 2
            values |= {"open_fraction": draw(0.1, 0.4), "well_half_length_m": 2.5 * reach * draw(2, 8)}
            share = (
                1.25 * reach / values["well_half_length_m"]
                if model.well == "horizontal"
                else 1 / values["open_fraction"]
            )
            values["skin"] = random.uniform(0, 3) * share
            onset, sandface = onset / 4, values["skin"] + 5 * share
        if model.reservoir == "dual-porosity-pss":
            values |= {"omega": draw(0.01, 0.2), "lambda": (radius / reach) ** 2 / 10}
        elif model.reservoir == "dual-porosity-transient":
            values |= {"omega": draw(0.002, 0.05), "lambda": (radius / reach) ** 2 / 10}
            onset /= 5
        elif model.reservoir != "homogeneous":
            ratio = draw(3, 12) ** (1 if model.reservoir == "composite-decreasing" else -1)
            values |= {
                "composite_radius_m": 1.5 * reach,
                "mobility_ratio": ratio,
                "diffusivity_ratio": ratio * draw(0.5, 2),
            }
        values["distance_m"] = (
            math.sqrt(diffusivity * shut_in / draw(1, 8)) if model.boundary == "closed" else 1.7 * reach
        )
        storage_time = (
            values["storage_m3_mpa"] * 1e-6 * viscosity / (2 * math.pi * k * MILLIDARCY * thickness)
        )
        plausible = (
            values.get("fracture_half_length_m", 0) < 300
            and 0.003 < values.get("vertical_permeability_md", k) / k <= 1
            and reach > 100 * radius
        )
        if plausible and 30 * storage_time * sandface < onset:
            return Case(
                model,
                values,
                Properties(thickness, radius, porosity, viscosity, compressibility, 1.2),
                shut_in,
            )


def gauge_record(case: Case, starts: Floats, rates: Floats, random: Generator) -> tuple[Gauge, Inputs]:
    """With noise, rounding, spikes, and sometimes drift and tides. Rates are scaled to suit the well."""
    step = random.choice([1.0, 2.0, 5.0, 10.0])
    times = np.arange(0, starts[-1] + case.shut_in, step)
    drop = pressure_drop(case.model, case.values, case.properties, RateHistory(starts, rates, True), times)
    gain = log_uniform(1e6, 12e6, random) / drop.max()
    noise = log_uniform(0.005, 0.15, random) * PSI
    pressure = INITIAL_PRESSURE - gain * drop + random.normal(0, noise, len(times))
    pressure += (random.random() < 0.4) * random.normal(0, 0.02) * PSI * times / (24 * HOUR)
    pressure += (
        (random.random() < 0.4) * log_uniform(0.01, 0.1, random) * PSI * np.sin(times / (1.977 * HOUR))
    )
    pressure[random.integers(len(times), size=5)] += random.normal(0, 5 * PSI, 5)
    gauge = Gauge(times, np.round(pressure / PSI, 2) * PSI, "psi")
    return gauge, Inputs(
        tuple(map(RateChange, starts.tolist(), (gain * rates).tolist())), **vars(case.properties)
    )


def buildup_record(case: Case, random: Generator) -> tuple[Gauge, Inputs]:
    starts = HOUR + np.array([0, case.shut_in * log_uniform(1, 4, random)])
    return gauge_record(case, starts, np.array([1.0, 0.0]), random)


def last_buildup(gauge: Gauge, inputs: Inputs, network: Network) -> tuple[Interpretation, float]:
    """And the CPU seconds for each flow period in the record, its finding and its plots included."""
    began = time.process_time()
    analyses = analyse(gauge, inputs, network)
    return analyses[-1].interpretation, (time.process_time() - began) / len(analyses)


def simulated(each: int, seed: int, network: Network) -> None:
    random, rows = np.random.default_rng(seed), []
    for model in ONE_FEATURE:
        wrong = Counter[str]()
        for _ in range(each):
            case = draw_case(model, random)
            result, seconds = last_buildup(*buildup_record(case, random), network)
            first, true = result.candidates[0], case.values["permeability_md"]
            k = first.parameters.get("permeability_md")
            right, matched = first.model == model, result.verdict == "matched"
            held, width = (k.low <= true <= k.high, k.high / k.low) if k else (False, math.inf)
            rows.append(
                (
                    right,
                    abs(permeability(first) / true - 1) <= 0.05,
                    matched,
                    matched and not right,
                    held,
                    width,
                    seconds,
                )
            )
            wrong.update([] if right else [named(first.model)])
        print(f"{named(model):24} right in {each - wrong.total()} of {each}  {dict(wrong) or ''}", flush=True)
    *shares, widths, times = np.array(rows).T
    labels = ("right model first", "k within 5%", "matched", "matched but wrong", "interval holds k")
    print(", ".join(f"{label}: {share.mean():.1%}" for label, share in zip(labels, shares, strict=True)))
    print(f"median high/low: {np.median(widths):.3f}")
    print(f"CPU seconds a flow period: median {np.median(times):.2f}, most {times.max():.2f}")


def three_buildups(count: int, seed: int, network: Network) -> None:
    random, errors = np.random.default_rng(seed), []
    for _ in range(count):
        case = draw_case(Model(), random)
        starts = HOUR + case.shut_in * np.array([0, 1, 2, 2.5, 3.5, 5])
        analyses = analyse(*gauge_record(case, starts, np.array([1.0, 0, 2.0, 0, 0.6, 0]), random), network)
        found = [permeability(a.interpretation.candidates[0]) for a in analyses if a.period.kind == "buildup"]
        assert len(found) == 3
        errors += [abs(k / case.values["permeability_md"] - 1) for k in found]
    print(f"three buildups in each of {count} records: k is off by {np.max(errors):.2%} at most")


def spoiled_records(random: Generator) -> Iterator[tuple[str, Gauge, Inputs]]:
    gauge, inputs = buildup_record(draw_case(Model(), random), random)
    shut_in = inputs.rates[-1].start
    assert isinstance(shut_in, float)
    after = np.maximum(gauge.time - shut_in, 0) / (gauge.time[-1] - shut_in)
    flowing, rise = gauge.pressure[after == 0][-1], np.ptp(gauge.pressure)
    noise = random.normal(0, log_uniform(0.01, 1, random) * PSI, len(after))
    leak = np.maximum(after - random.uniform(0, 0.5), 0) * rise * log_uniform(0.1, 1, random)
    for kind, pressure in {
        "pure storage": np.where(after > 0, flowing + rise * after + noise, gauge.pressure),
        "pure noise": flowing + noise,
        "random walk": flowing + noise.cumsum() / 30,
        "leak": gauge.pressure - leak,
    }.items():
        yield kind, Gauge(gauge.time, pressure, "psi"), inputs


def never_matched(count: int, seed: int, network: Network) -> None:
    random, verdicts = np.random.default_rng(seed), dict[str, Counter[str]]()
    for _ in range(count):
        for kind, gauge, inputs in spoiled_records(random):
            try:
                verdict: str = last_buildup(gauge, inputs, network)[0].verdict
            except InputError:
                verdict = "refused"
            verdicts.setdefault(kind, Counter())[verdict] += 1
    for kind, counts in verdicts.items():
        print(f"{kind}: {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--published", type=Path, metavar="FOLDER")
    parser.add_argument("--each", type=int, default=20, help="simulated records of each kind")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    network = load_network(SHIPPED)
    if arguments.published:
        published(arguments.published, network)
    if arguments.each:
        simulated(arguments.each, arguments.seed, network)
        three_buildups(math.ceil(arguments.each / 4), arguments.seed, network)
        never_matched(math.ceil(arguments.each / 2), arguments.seed, network)


if __name__ == "__main__":
    main()
