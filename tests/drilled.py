"""A small well of our own: a slow vibration log of two rocks, with its drilling log and cuttings table.

The bit makes a centimetre a second from 1000 m, but for a connection from 50 to 60 s of the vibration.
Sandstone and shale take turns in beds of 0.25 m, and the drilling log starts 5 s early.
"""

import io

import numpy as np
import soundfile
from scipy import signal

RATE_HZ, SECONDS, LEAD_IN_S = 1000, 160, 5
BEDS = [(1000 + n / 4, 1000.25 + n / 4, ("sandstone", "shale")[n % 2]) for n in range(6)]


def depth_at(time):
    return np.interp(time, [0, 50, 60, SECONDS], [1000, 1000.5, 1000.5, 1001.5])


def vibration(seed=0):
    """One axis. Sandstone rings at 300 Hz and shale at 120 Hz, and the connection sounds like sandstone."""
    time = np.arange(SECONDS * RATE_HZ) / RATE_HZ
    noise = np.random.default_rng(seed).normal(size=len(time))
    sand, shale = (signal.lfilter(*signal.iirpeak(hz, 4, RATE_HZ), noise) for hz in (300, 120))
    is_sand = np.floor((depth_at(time) - 1000) * 4) % 2 == 0
    samples = (np.where(is_sand, sand, shale) + 0.05 * noise) * (1 + 0.5 * np.sin(2 * np.pi * 3 * time))
    buffer = io.BytesIO()
    soundfile.write(buffer, samples / 5, RATE_HZ, "PCM_16", format="WAV")
    return buffer.getvalue()


def drilling_log(dated=False):
    rows = []
    for row, time in enumerate(range(-LEAD_IN_S, SECONDS + 1)):
        clock = f"2026-03-04 14:{row // 60:02}:{row % 60:02}" if dated else row
        lifted = 50 < time < 60
        rows.append(f"{clock},{depth_at(time) - lifted:.3f},120,{0 if lifted else 80}\n")
    return f"{'Time' if dated else 'Time (s)'},Bit depth (m),RPM (rpm),WOB (kN)\n" + "".join(rows)


def cuttings():
    wordings = {"sandstone": '"Sst, fine, grey"', "shale": '"Shale, dark grey"'}
    rows = [f"{top},{base},{wordings[rock]}\n" for top, base, rock in BEDS]
    return "Top (m),Base (m),Lithology\n" + "".join(rows) + "1001.5,1003,Sandstone and shale bands\n"
