"""Three-axis vibration of a drill string: X and Y lateral, Z along the hole.

The bit is a source whose loudness, spectrum and impacts follow the rock. The string's slow motions
modulate it, its resonances colour it, and mud flow and the sensor add noise. The frequency ranges are
the drilling literature's and the contrasts follow the paper's section 2.2, but nothing here is
calibrated against a real well.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft, signal

from ml.formats.reading import Vibration
from ml.lithology.rig import Motion, Rig, draw_rig
from ml.lithology.rocks import Rock, Stretch, draw_bed
from ml.types import Floats

SAMPLE_RATE_HZ = 20_000
AXES = ("X", "Y", "Z")
CHIPS_PER_BLADE_TURN = 12


@dataclass(frozen=True)
class SimulatedWell:
    samples: Floats  # (axes, n), on the sensor's own scale
    section: tuple[Stretch, ...]

    @property
    def log(self) -> Vibration:
        samples = self.samples
        return Vibration(SAMPLE_RATE_HZ, AXES, samples.shape[1], lambda start, stop: samples[:, start:stop])

    def stretches(self, window_s: float) -> list[Stretch | None]:
        """The stretch that each window lies in, or None where it crosses from one to the next."""
        length = round(window_s * SAMPLE_RATE_HZ)
        ends = np.cumsum([_length(stretch) for stretch in self.section])
        starts = np.arange(0, ends[-1] - length + 1, length)
        return [
            self.section[index] if start + length <= ends[index] else None
            for start, index in zip(starts, np.searchsorted(ends, starts, side="right"), strict=True)
        ]


def simulate(section: Sequence[Stretch], rng: np.random.Generator) -> SimulatedWell:
    """Drill through a section with a rig drawn at random."""
    rig = draw_rig(rng)
    source = np.hstack([_bit(stretch, rig, rng) for stretch in section])
    time = np.arange(source.shape[1]) / SAMPLE_RATE_HZ
    speed = 1 + _swing(rig.stick_slip, time, rng)
    turns = np.cumsum(speed, dtype=float) * rig.rpm / 60 / SAMPLE_RATE_HZ
    source *= speed * _load(rig, time, turns, rng)
    samples = _through_string(source + _mud_flow(rig, time, rng), rig) + _rotation(rig, time, turns, rng)
    samples += rig.sensor_noise * _noise(len(time), rng)
    return SimulatedWell((samples * rig.gains[:, None]).astype(np.float32), tuple(section))


def _bit(stretch: Stretch, rig: Rig, rng: np.random.Generator) -> Floats:
    length = _length(stretch)
    if stretch.rock is None:
        return np.zeros((len(AXES), length), np.float32)
    rock = draw_bed(stretch.rock, rng)
    loudness = (rock.strength_mpa / 80) ** 0.8 * (rig.weight_on_bit_kn / 120 * rig.rpm / 120) ** 0.5
    chatter = _swing(rig.chatter, np.arange(length) / SAMPLE_RATE_HZ, rng) * [[0.5], [0.5], [0.2]]
    return loudness * (_cutting(rock, rig, length, rng) + _pebbles(rock, rig, length, rng) + chatter)


def _cutting(rock: Rock, rig: Rig, length: int, rng: np.random.Generator) -> Floats:
    """Steady shearing, and the crackle of chips. Cutters cross small grains faster, at a higher pitch."""
    chips_hz = CHIPS_PER_BLADE_TURN * rig.blades * rig.rpm / 60
    chips = _bursts(chips_hz, 0.0008, length, rng)
    chips *= rock.brittleness / np.sqrt(np.mean(chips**2) + 1e-12)
    corner_hz = 1100 * (rock.grain_mm / 0.18) ** -0.3 * (rig.rpm / 120) ** 0.3
    force = _low_pass(_noise(length, rng) * np.sqrt((1 + chips**2) / (1 + rock.brittleness**2)), corner_hz)
    return force * np.array([[rock.x_over_y**0.5], [rock.x_over_y**-0.5], [1.3]])


def _pebbles(rock: Rock, rig: Rig, length: int, rng: np.random.Generator) -> Floats:
    """Blows that throw the bit sideways more than they lift it."""
    blows = _bursts(rock.pebbles_per_turn * rig.rpm / 60, 0.005, length, rng)
    return _low_pass(_noise(length, rng) * blows, 1500) * np.array([[7.0], [6.0], [3.0]])


def _bursts(rate_hz: float, decay_s: float, length: int, rng: np.random.Generator) -> Floats:
    """The envelope of events that come at random, in many sizes, and die away."""
    count = rng.poisson(rate_hz * length / SAMPLE_RATE_HZ)
    events = np.bincount(rng.integers(length, size=count), rng.lognormal(0, 0.5, count), length)
    return signal.lfilter([1.0], [1, -np.exp(-1 / (decay_s * SAMPLE_RATE_HZ))], events)


def _load(rig: Rig, time: Floats, turns: Floats, rng: np.random.Generator) -> Floats:
    """The weight on the cutters, which rises and falls with bounce, each turn, and each blade."""
    return np.exp(_swing(rig.bit_bounce, time, rng) + 0.15 * _sine(turns) + 0.1 * _sine(rig.blades * turns))


def _mud_flow(rig: Rig, time: Floats, rng: np.random.Generator) -> Floats:
    return rig.flow_noise * _low_pass(_noise(len(time), rng), 700) * (1 + _swing(rig.pump, time, rng))


def _through_string(force: Floats, rig: Rig) -> Floats:
    """Damped resonances on a path that loses the highest frequencies."""
    size = fft.next_fast_len(force.shape[1], real=True)
    knots_hz = np.linspace(1, SAMPLE_RATE_HZ / 2, 2000)
    ratio = knots_hz / rig.mode_hz[..., None]
    modes = rig.mode_gain[..., None] / (1 + 1j * rig.mode_q[..., None] * (ratio - 1 / ratio))
    response = (1 + modes.sum(axis=1)) / (1 + 1j * knots_hz / rig.damping_hz)
    spectrum = fft.rfft(force.astype(np.float32), size)
    spectrum *= [np.interp(fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ), knots_hz, axis) for axis in response]
    return fft.irfft(spectrum, size)[:, : force.shape[1]]


def _rotation(rig: Rig, time: Floats, turns: Floats, rng: np.random.Generator) -> Floats:
    """Imbalance, its harmonics and whirl. They go on off bottom, and the high-pass filter removes them."""
    x, y = (
        sum(_sine(order * turns + quarter) / order for order in (1, 2, 3))
        + rig.whirl.strength * _sine(rig.whirl.hz * time - quarter)
        for quarter in (0, 0.25)
    )
    return 0.3 * np.stack([x, y, 0.5 * _sine(rig.blades * turns) + _swing(rig.pump, time, rng)])


def _swing(motion: Motion, time: Floats, rng: np.random.Generator) -> Floats:
    """An oscillation whose phase wanders, as nothing downhole keeps perfect time."""
    knots = np.arange(0, time[-1] + 1, 0.5)
    cycles = rng.random() + np.cumsum(rng.normal(0.5, 0.03, len(knots))) * motion.hz
    return motion.strength * _sine(np.interp(time, knots, cycles))


def _sine(cycles: Floats) -> Floats:
    return np.sin((2 * np.pi * (cycles - np.floor(cycles))).astype(np.float32))


def _low_pass(samples: Floats, corner_hz: float) -> Floats:
    return signal.sosfilt(signal.butter(1, corner_hz, fs=SAMPLE_RATE_HZ, output="sos"), samples)


def _noise(length: int, rng: np.random.Generator) -> Floats:
    return rng.standard_normal((len(AXES), length), np.float32)


def _length(stretch: Stretch) -> int:
    return round(stretch.seconds * SAMPLE_RATE_HZ)
