"""The one pass over a log, made once, after which no view has to read more than a bounded part of it."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from ml.formats.reading import Vibration
from ml.lithology.sensor import sample_rate
from ml.types import Progress, no_progress
from ml.vibration.blocks import measure
from ml.vibration.faults import Fault, FaultFinder
from ml.vibration.pyramid import Pyramid
from ml.vibration.zones import Zone, suggest_zones

VERSION = 1  # of the files, and of the rules behind what they hold
SLICE_SAMPLES = 1 << 17  # small enough for a slice's frames to stay in the processor's cache
_FINDINGS = TypeAdapter(tuple[tuple[Fault, ...], tuple[Zone, ...]])


@dataclass(frozen=True)
class Survey:
    log: Vibration
    pyramid: Pyramid
    faults: tuple[Fault, ...]
    zones: tuple[Zone, ...]

    @property
    def rate(self) -> float:
        return sample_rate(self.log)

    @property
    def duration_s(self) -> float:
        return self.log.samples / self.rate


def save_survey(
    log: Vibration, folder: Path, progress: Progress = no_progress, slice_samples: int = SLICE_SAMPLES
) -> None:
    """Into an empty folder."""
    pyramid = Pyramid.at(folder / "blocks", log)
    block = pyramid.layout.block
    finder, step = FaultFinder(log, block), max(1, slice_samples // block)
    for first in range(0, pyramid.blocks, step):
        progress(0.95 * first / pyramid.blocks, "Surveying the signal")
        rows, piece = measure(log, pyramid.layout, first * block, min(step, pyramid.blocks - first))
        pyramid.append(rows)
        finder.add(first * block, piece, rows["tally"])
    pyramid.raise_levels()
    (folder / "findings.json").write_bytes(
        _FINDINGS.dump_json((finder.faults(), suggest_zones(log, pyramid)))
    )


def load_survey(log: Vibration, folder: Path) -> Survey:
    findings = _FINDINGS.validate_json((folder / "findings.json").read_bytes())
    return Survey(log, Pyramid.at(folder / "blocks", log), *findings)
