"""Sample logs for the demo project, from simulated wells that no model was trained on."""

from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
import soundfile
from scipy.ndimage import distance_transform_edt, gaussian_filter1d

from ml.lithology.rig import draw_rig
from ml.lithology.rocks import ROCKS, Stretch
from ml.lithology.simulator import SAMPLE_RATE_HZ, SimulatedWell, simulate
from ml.types import Floats

GRAVEL, SANDSTONE, MUDSTONE = ROCKS
DEMO = 2  # the stream of wells after the shipped model's training and test wells

CONNECTION = (
    Stretch(MUDSTONE, 11),
    Stretch(SANDSTONE, 9),
    Stretch(None, 5),
    Stretch(SANDSTONE, 5),
    Stretch(GRAVEL, 10),
)
DROPOUT = (Stretch(SANDSTONE, 7), Stretch(GRAVEL, 12), Stretch(MUDSTONE, 11))
DROPOUT_S = (12, 15)
INTERBEDS = tuple(
    map(
        Stretch,
        (
            MUDSTONE,
            SANDSTONE,
            MUDSTONE,
            SANDSTONE,
            GRAVEL,
            None,
            GRAVEL,
            MUDSTONE,
            SANDSTONE,
            GRAVEL,
            MUDSTONE,
        ),
        (13, 11, 6, 15, 12, 10, 9, 12, 9, 14, 9),
    )
)

LEAD_IN_S = 15  # each drilling log starts this long before its vibration, while the bit is lowered
ROWS_A_SECOND = 2
LIFT = 1.5  # m
ROP_M_H = {MUDSTONE: 115, SANDSTONE: 90, GRAVEL: 55}  # of a PDC bit in soft top-hole
WORDINGS = {
    MUDSTONE: ("Mudstone, dark grey, soft", "Mudstone, grey-green, silty"),
    SANDSTONE: ("Fine sandstone, light grey, well sorted", "Fine sandstone, buff, friable"),
    GRAVEL: ("Fine gravel sandstone, poorly sorted", "Fine gravel sandstone, quartz pebbles"),
}


@dataclass(frozen=True)
class DemoBed:
    top: float
    base: float
    rock: str
    wording: str


@dataclass(frozen=True)
class DemoLog:
    """A vibration log, with the drilling log and the cuttings table that go with it."""

    number: int
    section: tuple[Stretch, ...]
    top: float
    description: str
    dropout_s: tuple[int, int] = (0, 0)

    @property
    def well(self) -> str:
        return f"Kestrel {self.number + 1}"

    @property
    def file_name(self) -> str:
        return f"kestrel-{self.number + 1}-vibration.wav"

    @property
    def drilling_name(self) -> str:
        return f"kestrel-{self.number + 1}-drilling.csv"

    @property
    def cuttings_name(self) -> str:
        return f"kestrel-{self.number + 1}-cuttings.csv"

    @cached_property
    def content(self) -> bytes:
        samples = demo_well(self.section, self.number).samples
        samples[:, self.dropout_s[0] * SAMPLE_RATE_HZ : self.dropout_s[1] * SAMPLE_RATE_HZ] = 0
        return wav(samples)

    def drilling_csv(self) -> str:
        rig, rng = draw_rig(_stream(self.number)), np.random.default_rng(self.number)
        rop, hole = self._progress()
        idle = rop == 0
        bit = hole - LIFT * np.clip((distance_transform_edt(idle) - 1) / (2 * ROWS_A_SECOND), 0, 1)
        rpm = rig.rpm * (1 + 0.04 * _wander(len(rop), rng)) * np.where(idle, 0.6, 1)
        weight = rig.weight_on_bit_kn * (1 + 0.08 * _wander(len(rop), rng)) * ~idle
        rows = zip(np.arange(len(rop)) / ROWS_A_SECOND, hole, bit, rop, rpm, weight, strict=True)
        return "Time (s),Hole depth (m),Bit depth (m),ROP (m/h),RPM (rpm),WOB (kN)\n" + "".join(
            "{:g},{:.3f},{:.3f},{:.1f},{:.1f},{:.1f}\n".format(*row) for row in rows
        )

    def beds(self) -> list[DemoBed]:
        ends_s = LEAD_IN_S + np.cumsum([stretch.seconds for stretch in self.section])
        bases = self._progress()[1][(ends_s * ROWS_A_SECOND).astype(int)].round(2).tolist()
        return [
            DemoBed(top, base, stretch.rock, WORDINGS[stretch.rock][index // 3 % 2])
            for index, (stretch, top, base) in enumerate(
                zip(self.section, [self.top, *bases], bases, strict=False)
            )
            if stretch.rock
        ]

    def cuttings_csv(self) -> str:
        rows = (f'{bed.top:.2f},{bed.base:.2f},"{bed.wording}"\n' for bed in self.beds())
        return "Top (m),Base (m),Lithology\n" + "".join(rows)

    def _progress(self) -> tuple[Floats, Floats]:
        """The rate of penetration up to each row of the drilling log, and the hole's depth there."""
        section = (Stretch(None, LEAD_IN_S + 1 / ROWS_A_SECOND), *self.section)
        rop = np.repeat(
            [ROP_M_H.get(stretch.rock or "", 0.0) for stretch in section],
            [round(stretch.seconds * ROWS_A_SECOND) for stretch in section],
        )
        rop = rop * (1 + 0.1 * _wander(len(rop), np.random.default_rng([DEMO, self.number])))
        return rop, self.top + np.cumsum(rop) / (3600 * ROWS_A_SECOND)


def demo_logs() -> tuple[DemoLog, ...]:
    return (
        DemoLog(
            0,
            CONNECTION,
            612.0,
            "Simulated: mudstone, fine sandstone and fine gravel sandstone, with five seconds off bottom.",
        ),
        DemoLog(
            1,
            DROPOUT,
            587.5,
            "Simulated: fine sandstone to 7 s, gravel to 19 s, then mudstone. The sensor drops out at 12 s.",
            DROPOUT_S,
        ),
        DemoLog(
            2, INTERBEDS, 640.0, "Simulated: two minutes of thin beds, best seen under Depth and labels."
        ),
    )


def demo_well(section: tuple[Stretch, ...], number: int) -> SimulatedWell:
    return simulate(section, _stream(number))


def _stream(number: int) -> np.random.Generator:
    return np.random.default_rng([0, DEMO, number])


def _wander(length: int, rng: np.random.Generator) -> Floats:
    """Noise of about unit size that changes over a few rows."""
    return 2.5 * gaussian_filter1d(rng.standard_normal(length), 2)


def wav(samples: Floats) -> bytes:
    """16 bits, as a logger would save it, with the largest sample just under full scale."""
    buffer = BytesIO()
    soundfile.write(buffer, 0.9 * samples.T / np.abs(samples).max(), SAMPLE_RATE_HZ, "PCM_16", format="WAV")
    return buffer.getvalue()
