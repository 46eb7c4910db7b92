"""How fast files are read, and in how much memory.

    python benchmarks/reading.py             a million gauge rows, beside pandas told the format
    python benchmarks/reading.py --memory 1  a vibration log of 1 GB in each streamed format

Times are CPU seconds on one thread, the least of three runs.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from ml.formats.read import open_reading
from ml.formats.reading import Gauge
from ml.formats.store import save_reading
from ml.formats.units import PSI
from ml.types import Floats

DATE_FORMATS = ("%Y-%m-%d %H:%M:%S", "%m/%d/%Y %H:%M:%S", "%d-%b-%y %I:%M:%S %p")
PIECE = np.random.default_rng(0).normal(0, 1, (100_000, 3)).astype(np.float32)
RATE_HZ = 20_000

Record = tuple[Floats, Floats]


def write_gauge(path: Path, rows: int, date_format: str) -> None:
    import pandas as pd

    pressure = 3000 + 80 * np.log1p(np.arange(rows)) + np.random.default_rng(0).normal(0, 0.05, rows)
    stamps = pd.date_range("2026-03-10", periods=rows, freq="s").strftime(date_format)
    columns = {
        "Time": stamps,
        "Pressure (psia)": pressure.round(3),
        "Temperature (degF)": (pressure / 20).round(2),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def ours(path: Path) -> Record:
    with open_reading(path) as reading:
        assert isinstance(reading.data, Gauge)
        return reading.data.time, reading.data.pressure / PSI


def with_pandas(path: Path, date_format: str) -> Record:
    import pandas as pd

    table = pd.read_csv(path)
    stamps = pd.to_datetime(table["Time"], format=date_format)
    return (stamps - stamps[0]).dt.total_seconds().to_numpy(), table["Pressure (psia)"].to_numpy()


def timed(work: Callable[[], Record]) -> tuple[float, Record]:
    runs = []
    for _ in range(3):
        start = time.process_time()
        record = work()
        runs.append(time.process_time() - start)
    return min(runs), record


def compare(folder: Path, rows: int) -> None:
    path = folder / "gauge.csv"
    for date_format in DATE_FORMATS:
        write_gauge(path, rows, date_format)
        (our_time, our_record), (their_time, their_record) = map(
            timed, (partial(ours, path), partial(with_pandas, path, date_format))
        )
        np.testing.assert_allclose(our_record, their_record)
        print(
            f"{date_format:22} ours {our_time:.3f} s, pandas {their_time:.3f} s: {their_time / our_time:.1f}x"
        )


def write_csv(path: Path, size: float) -> None:
    """With a time column and a pause, so that the log is resampled too."""
    second = "".join(f"@.{i * 5:05},{x:.4f},{y:.4f},{z:.4f}\n" for i, (x, y, z) in enumerate(PIECE[:RATE_HZ]))
    with path.open("w") as file:
        file.write("time_s,x,y,z\n")
        for number in range(int(size / len(second))):
            file.write(second.replace("@", str(number + (number > 5))))


def write_wav(path: Path, size: float) -> None:
    import soundfile

    with soundfile.SoundFile(path, "w", RATE_HZ, 3, "FLOAT", format="WAV") as file:
        for _ in range(int(size / PIECE.nbytes)):
            file.write(PIECE)


def write_tdms(path: Path, size: float) -> None:
    from nptdms import ChannelObject, TdmsWriter

    step = {"wf_increment": 1 / RATE_HZ}
    with TdmsWriter(path) as file:
        for _ in range(int(size / PIECE.nbytes)):
            file.write_segment(
                [ChannelObject("Run", name, PIECE[:, i].copy(), step) for i, name in enumerate("xyz")]
            )


def write_hdf5(path: Path, size: float) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        data = file.create_dataset("acc", (int(size / PIECE.nbytes) * len(PIECE), 3), np.float32)
        data.attrs["fs"] = RATE_HZ
        for start in range(0, len(data), len(PIECE)):
            data[start : start + len(PIECE)] = PIECE


def write_parquet(path: Path, size: float) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.table(dict(zip("xyz", np.tile(PIECE.T, 10), strict=True)), metadata={"fs": str(RATE_HZ)})
    with pq.ParquetWriter(path, table.schema, compression="none", use_dictionary=False) as file:
        for _ in range(int(size / table.nbytes)):
            file.write_table(table)


def measure_memory(folder: Path, size: float) -> None:
    for write in (write_csv, write_wav, write_tdms, write_hdf5, write_parquet):
        write(folder / "log", size)
        print(f"{write.__name__.removeprefix('write_'):8}", end="", flush=True)
        subprocess.run([sys.executable, __file__, "--store", folder / "log"], check=True)


def store(path: Path) -> None:
    with open_reading(path) as reading, TemporaryDirectory() as folder:
        save_reading(reading, Path(folder))
    peak_kb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    size = path.stat().st_size
    print(f"{size / 1e9:.2f} GB read and stored in {time.process_time():.1f} s; peak {peak_kb / 1000:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--memory", type=float, metavar="GB")
    parser.add_argument("--store", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.store:
            store(arguments.store)
        elif arguments.memory:
            measure_memory(Path(folder), arguments.memory * 1e9)
        else:
            compare(Path(folder), arguments.rows)


if __name__ == "__main__":
    main()
