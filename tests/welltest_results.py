"""A result written by hand, in round field numbers, for the tests of what pages make of one."""

from dataclasses import replace

from ml.welltest.analysis_result import Adjustments, RateStep, Regime, Semilog, StraightLine, Trace
from ml.welltest.periods import Period
from ml.welltest.result import AXES, Candidate, Curve, Estimate, Interpretation
from webapp.welltests.records import Result

PSI, H = 6894.757, 3600.0


def psi(*values):
    return tuple(value * PSI for value in values)


def candidate(boundary="infinite", probability=0.9, unresolved=(), **parameters):
    return Candidate(
        *("vertical", "homogeneous", boundary, boundary, probability),
        parameters={name: Estimate(*numbers) for name, numbers in parameters.items()},
        unresolved=unresolved,
        misfit=0.02,
        change=psi(10, 99, 152, 200),
        derivative=psi(10, 21, 20, 20),
        shape={},
    )


def result(derivative=(10, 20, 20, 20), verdict="matched", candidates=None, **changes):
    """A buildup from 10 h to 20 h."""
    if candidates is None:
        candidates = (
            candidate(permeability_md=(50, 45, 55), kh_md_m=(304.8, 274.32, 335.28)),
            candidate("fault", 0.1, ("distance_m",), permeability_md=(100, 80, 125)),
        )
    curve = Curve((0.01 * H, 0.1 * H, H, 10 * H), psi(10, 100, 150, 200), psi(*derivative), 0.2)
    network = {axis: dict.fromkeys(parts, 0.2) for axis, parts in AXES.items()} if candidates else {}
    attention = (0, 0.5, 1, 0) if candidates else (0, 0, 0, 0)
    period, measured = (
        Period("buildup", 10 * H, 20 * H),
        Trace((10 * H, 11 * H, 20 * H), psi(2800, 2950, 3000)),
    )
    line = StraightLine(H, 10 * H, 46 * PSI, (100, 1), psi(2920, 3012), {"permeability_md": 48}, "It agrees.")
    usual = Result(
        period=period,
        found=period,
        interpretation=Interpretation(
            verdict, ("Because.",), None, candidates, curve, network, attention, ()
        ),
        regimes=(Regime("radial", "Radial flow", 0.1 * H, 10 * H, 0, 20 * PSI),),
        semilog=Semilog(
            *("Horner time ratio", True, (1001, 101, 11, 2), psi(2810, 2900, 2950, 3000)),
            fitted=tuple(psi(2810, 2899, 2952, 3000) for _ in candidates),
            line=line if candidates else None,
        ),
        record=Trace((0, 5 * H, 10 * H, 20 * H, 21 * H), psi(3020, 2810, 2800, 3000, 15)),
        measured=measured,
        fitted=tuple(psi(2800, 2952, 3000) for _ in candidates),
        start_pressure=2800 * PSI,
        rates=(RateStep(0, 1000 * 0.158987295 / 86400), RateStep(10 * H, 0)),
        rates_measured=True,
        pressure_in_pa=True,
        pressure_is_absolute=True,
        pseudo_pressure=False,
        assumptions=(),
        adjustments=Adjustments(),
    )
    return replace(usual, **changes)
