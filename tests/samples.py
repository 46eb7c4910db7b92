"""Small files of our own, with answers that can be worked out by hand."""

import base64

import numpy as np

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def buildup(header="Time (h),Pressure (psia)", level=3000):
    """A line-source well that flows for 24 h and is shut in for 24 h, at 50 psi a log cycle."""
    steps = np.geomspace(1e-3, 24, 60)
    drop = 50 * (np.log10(steps) + 6)
    rise = 50 * np.log10((24 + steps) / steps)
    rows = zip([0, *steps, *(24 + steps)], [level, *(level - drop), *(level - rise)], strict=True)
    return header + "\n" + "".join(f"{time:.6f},{pressure:.3f}\n" for time, pressure in rows)


def flat_gauge():
    return "Time (h),Pressure (psia)\n" + "".join(f"{n / 60:.4f},{2000 + n % 3 / 100}\n" for n in range(600))


def unclocked_vibration(seed=0):
    """Three axes and no time column, so its sample rate is an open question."""
    samples = np.random.default_rng(seed).normal(size=(300, 3))
    return "acc_x[g],acc_y[g],acc_z[g]\n" + "".join(f"{x:.3f},{y:.3f},{z:.3f}\n" for x, y, z in samples)
