"""All that shapes a well's vibration apart from the rock.

It is drawn once per well, with no knowledge of the beds, or a network would learn the driller.
"""

from dataclasses import dataclass

import numpy as np

from ml.types import Floats

MODES = 6


@dataclass(frozen=True)
class Motion:
    hz: float
    strength: float


@dataclass(frozen=True)
class Rig:
    rpm: float
    weight_on_bit_kn: float
    blades: int
    stick_slip: Motion
    bit_bounce: Motion
    whirl: Motion
    chatter: Motion
    pump: Motion
    flow_noise: float
    sensor_noise: float
    gains: Floats  # by axis
    damping_hz: float  # the string passes less and less above this
    mode_hz: Floats  # resonances of the assembly and the sensor's mount, as (axes, MODES)
    mode_q: Floats
    mode_gain: Floats


def draw_rig(rng: np.random.Generator) -> Rig:
    def spread(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    return Rig(
        rpm=rng.uniform(60, 180),
        weight_on_bit_kn=rng.uniform(60, 200),
        blades=int(rng.integers(4, 9)),
        stick_slip=Motion(spread(0.1, 2), rng.uniform(0.05, 0.5)),
        bit_bounce=Motion(spread(1, 10), rng.uniform(0.1, 0.35)),
        whirl=Motion(spread(5, 100), spread(0.2, 1.5)),
        chatter=Motion(spread(50, 350), spread(0.1, 1)),
        pump=Motion(rng.uniform(3, 6), rng.uniform(0.01, 0.05)),
        flow_noise=spread(0.03, 0.1),
        sensor_noise=spread(0.004, 0.02),
        gains=spread(0.3, 3) * rng.lognormal(0, 0.1, 3),
        damping_hz=spread(3000, 9000),
        mode_hz=np.geomspace(500, 6500, MODES)
        * rng.lognormal(0, 0.2, MODES)
        * rng.lognormal(0, 0.04, (3, 1)),
        mode_q=rng.uniform(6, 25, (3, MODES)),
        mode_gain=rng.uniform(0.3, 4, (3, MODES)),
    )
