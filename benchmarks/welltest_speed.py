"""CPU time of the well-test kernels, on one core: python -m benchmarks.welltest_speed"""

import time
import timeit
from collections.abc import Callable

import numpy as np
import torch

from ml.welltest.curve import Points
from ml.welltest.derivative import bourdet_derivative
from ml.welltest.fit import fit
from ml.welltest.interpretation import interpret
from ml.welltest.models.groups import Groups
from ml.welltest.models.response import response
from ml.welltest.network import SHIPPED, load_network
from ml.welltest.physical import pressure_drop
from ml.welltest.problem import Problem
from ml.welltest.result import Model
from ml.welltest.well_test import Properties, RateHistory, WellTest

BATCH = 500


def report(job: str, run: Callable[[], object], each: int = 1) -> None:
    seconds = min(timeit.repeat(run, timer=time.process_time, number=1, repeat=4)) / each
    print(f"{job:52} {1e3 * seconds:8.3f} ms")


def buildup(points: int) -> WellTest:
    times = np.linspace(0, 2e5, points + 1)
    history = RateHistory(np.array([-5e5, 0.0]), np.array([2e-3, 0.0]), True)
    rock = Properties(20.0, 0.1, 0.2, 1e-3, 1e-9, 1.2)
    drop = pressure_drop(
        Model(), {"permeability_md": 40, "skin": 3, "storage_m3_mpa": 0.2}, rock, history, times
    )
    pressure = 3e7 - drop + np.random.default_rng(0).normal(0, 200, len(times))
    return WellTest("buildup", 0.0, times[1:], pressure[1:], pressure[0], history, rock)


def main() -> None:
    torch.set_num_threads(1)
    times, spread = np.geomspace(1, 1e10, 244), np.linspace(1, 5, BATCH)[:, None]
    groups = Groups(
        storage=100 * spread, skin=spread, radius=300 * spread, mobility_ratio=4, diffusivity_ratio=3
    )
    composite = Model(reservoir="composite-decreasing")
    report(
        "A 244-point curve with storage and skin, in a batch", lambda: response(Model(), groups, times), BATCH
    )
    report("A radial composite curve, in a batch", lambda: response(composite, groups, times), BATCH)
    small, usual, large, network = buildup(2000), buildup(100_000), buildup(1_000_000), load_network(SHIPPED)
    report(
        "Bourdet derivative of 100,000 points",
        lambda: bourdet_derivative(usual.elapsed, usual.pressure, usual.history, 0.2),
    )
    report(
        "One fit of k, skin and storage, from no guess",
        lambda: fit(Problem.of(Points.of(small), small, None), Model(), [{}], {}),
    )
    report("A flow period of 100,000 points, interpreted", lambda: interpret(usual, network))
    report("A flow period of a million points, interpreted", lambda: interpret(large, network))


if __name__ == "__main__":
    main()
