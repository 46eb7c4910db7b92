"""What an interpretation says, and what an engineer may ask of one.

Every number is finite and every sequence a tuple, so a result goes to JSON and back unchanged.
"""

from dataclasses import dataclass, field
from typing import Literal, get_args

Well = Literal["vertical", "fracture-infinite", "fracture-finite", "partial-penetration", "horizontal"]
Reservoir = Literal[
    "homogeneous",
    "dual-porosity-pss",
    "dual-porosity-transient",
    "composite-decreasing",
    "composite-increasing",
]
Boundary = Literal["infinite", "fault", "constant-pressure", "channel", "closed"]
Verdict = Literal["matched", "ambiguous", "too-short", "no-match"]

WELLS: tuple[Well, ...] = get_args(Well)
RESERVOIRS: tuple[Reservoir, ...] = get_args(Reservoir)
BOUNDARIES: tuple[Boundary, ...] = get_args(Boundary)
AXES: dict[str, tuple[str, ...]] = {"well": WELLS, "reservoir": RESERVOIRS, "boundary": BOUNDARIES}

TITLES = {
    "vertical": "vertical well",
    "fracture-infinite": "infinite-conductivity fracture",
    "fracture-finite": "finite-conductivity fracture",
    "partial-penetration": "partially penetrating well",
    "horizontal": "horizontal well",
    "homogeneous": "homogeneous reservoir",
    "dual-porosity-pss": "dual porosity (pseudo-steady)",
    "dual-porosity-transient": "dual porosity (transient)",
    "composite-decreasing": "composite with lower outer mobility",
    "composite-increasing": "composite with higher outer mobility",
    "infinite": "no boundary",
    "fault": "sealing fault",
    "constant-pressure": "constant-pressure boundary",
    "channel": "channel",
    "closed": "closed boundary",
}


@dataclass(frozen=True)
class Model:
    """One part on each axis. The defaults are the plainest model."""

    well: Well = "vertical"
    reservoir: Reservoir = "homogeneous"
    boundary: Boundary = "infinite"

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.well, self.reservoir, self.boundary

    @property
    def features(self) -> tuple[str, ...]:
        """The parts in which it differs from the plainest model."""
        return tuple(part for part, plain in zip(self.parts, Model().parts, strict=True) if part != plain)

    @property
    def title(self) -> str:
        return ", ".join(TITLES[part] for part in self.parts).capitalize()


@dataclass(frozen=True)
class FitChoice:
    """What the engineer has decided."""

    smoothing: float | None = None  # the derivative's window each way, in ln(time); None suits the noise
    model: Model | None = None  # always fitted and put first
    fixed: dict[str, float] = field(default_factory=dict)  # by the names and in the units of PARAMETERS


@dataclass(frozen=True)
class Estimate:
    """A value with its 90% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Curve:
    """The log-log plot. Pressures are in the test's own scale, and positive in the expected direction."""

    elapsed: tuple[float, ...]  # s
    change: tuple[float, ...]
    derivative: tuple[float, ...]  # signed, on superposition time
    smoothing: float


@dataclass(frozen=True)
class Candidate:
    well: Well
    reservoir: Reservoir
    boundary: Boundary
    title: str
    probability: float
    parameters: dict[str, Estimate]  # by the names of PARAMETERS
    unresolved: tuple[str, ...]  # the model has these, but the data do not fix them
    misfit: float  # the typical relative error of the fitted derivative
    change: tuple[float, ...]  # fitted, at the curve's times
    derivative: tuple[float, ...]
    shape: dict[str, float]  # the fit in the test's own scales, from which `history.pressures` redraws it

    @property
    def model(self) -> Model:
        return Model(self.well, self.reservoir, self.boundary)


@dataclass(frozen=True)
class Unlock:
    """Numbers that are missing only for want of these inputs."""

    inputs: tuple[str, ...]  # fields of `Inputs`
    parameters: tuple[str, ...]  # names in PARAMETERS
    sentence: str


@dataclass(frozen=True)
class Interpretation:
    verdict: Verdict
    explanation: tuple[str, ...]  # sentences
    paper_class: int | None
    candidates: tuple[Candidate, ...]  # best first: at least three from 10 points up, and none below
    curve: Curve
    network: dict[str, dict[str, float]]  # the network's own probabilities, by axis and then by part
    attention: tuple[float, ...]  # Grad-CAM for the first candidate, 0 to 1, at the curve's times
    unlocks: tuple[Unlock, ...]
