"""From a WAV file to labels, beside SciPy a window at a time: `python -m benchmarks.lithology_speed`."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
import torch
from scipy import signal

from ml.formats.inputs import Inputs
from ml.formats.read import open_reading
from ml.formats.reading import Vibration
from ml.learning.card import shipped_path
from ml.lithology.classification import classify
from ml.lithology.demo import CONNECTION, demo_well, wav
from ml.lithology.explanation import explain
from ml.lithology.model import Model, load
from ml.lithology.network import PaperCNN
from ml.lithology.windows import read_windows

RATE = 20_000


def ours(path: Path, model: Model) -> list[int]:
    with open_reading(path, Inputs()) as reading:
        assert isinstance(reading.data, Vibration)
        return [int(np.argmax(window.probabilities)) for window in classify(reading.data, model).windows]


def peer(path: Path, network: PaperCNN) -> list[int]:
    """The paper's pipeline. Its network takes as long with any weights, so these are not trained."""
    sections = signal.butter(2, 200, "highpass", fs=RATE, output="sos")  # fourth order, there and back
    labels = []
    for block in soundfile.blocks(path, RATE):
        filtered = signal.sosfiltfilt(sections, block.T)
        spectra = signal.stft(filtered, RATE, ("gaussian", 320 / 6), 320, 320 - 126, boundary=None)[2]
        amplitude = np.abs(spectra[:, 1:157, :156])
        image = np.log(amplitude + 1e-3 * amplitude.mean(axis=(1, 2), keepdims=True))
        with torch.inference_mode():
            labels.append(int(network(torch.from_numpy(image - image.mean()).float()[None]).argmax()))
    return labels


def report(title: str, work: Callable[[], object], windows: int = 1) -> float:
    """The best of nine runs, in milliseconds a window."""
    runs = []
    for _ in range(9):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall_ms, cpu_ms = np.min(runs, axis=0) * 1000 / windows
    print(f"{title:<36}{wall_ms:7.2f} ms wall{cpu_ms:7.2f} ms CPU")
    return float(cpu_ms)


def main() -> None:
    torch.set_num_threads(1)
    model, well = load(shipped_path("lithology")), demo_well(CONNECTION, 0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.wav")
        path.write_bytes(wav(well.samples))
        count, network = len(ours(path, model)), PaperCNN(3).eval()
        ours_ms = report("Wellread, file to label, a window", lambda: ours(path, model), count)
        peer_ms = report("SciPy, file to label, a window", lambda: peer(path, network), count)
    print(f"Wellread is {peer_ms / ours_ms:.1f} times as fast")
    report(
        "One window alone, with its transform",
        lambda: model.probabilities(read_windows(well.log, model.preprocessing, 0, 1).images, None),
    )
    report("Grad-CAM of a window, every class", lambda: explain(well.log, model, 0))


if __name__ == "__main__":
    main()
