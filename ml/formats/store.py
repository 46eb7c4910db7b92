"""A reading on disk: reading.json, a NumPy file for each column, and vibration as raw float32 frames."""

import json
from dataclasses import asdict, fields, is_dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from ml.errors import InputError
from ml.formats.reading import Drilling, Gauge, Intervals, Rates, Reading, Summary, Vibration
from ml.types import Floats, Progress, no_progress

VERSION = 1
PIECE = 1 << 20  # samples
_TYPES = {kind.__name__: kind for kind in (Gauge, Rates, Vibration, Drilling, Intervals)}


def save_reading(reading: Reading, folder: Path, progress: Progress = no_progress) -> None:
    """The index is written last, by a rename, so a folder that has one is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / "reading.json"
    index.unlink(missing_ok=True)
    if isinstance(reading.data, Vibration):
        _save_signal(reading.data, folder / "signal.f32", progress)
    content = {
        "version": VERSION,
        "summary": asdict(reading.summary),
        "data": _pack(reading.data, folder / "data"),
    }
    draft = index.with_suffix(".part")
    draft.write_text(json.dumps(content), "utf-8")
    draft.replace(index)


def load_reading(folder: Path) -> Reading:
    content = json.loads((folder / "reading.json").read_text("utf-8"))
    if content["version"] != VERSION:
        raise InputError("This reading was saved by another version of Wellread. Read the upload again.")
    return Reading(Summary.from_json(content["summary"]), _unpack(content["data"], folder.resolve()))


def read_frames(path: Path, axes: int, start: int, stop: int) -> Floats:
    """Samples [start, stop) of a file of float32 frames, as (axes, n)."""
    start = max(start, 0)
    stop = min(stop, path.stat().st_size // (4 * axes))
    if stop <= start:
        return np.empty((axes, 0), np.float32)
    frames = np.fromfile(path, "<f4", (stop - start) * axes, offset=start * axes * 4)
    return np.ascontiguousarray(frames.reshape(-1, axes).T)


def _save_signal(vibration: Vibration, path: Path, progress: Progress) -> None:
    draft = path.with_suffix(".part")  # the reading may be a view of `path` itself
    with draft.open("wb") as file:
        for start in range(0, vibration.samples, PIECE):
            progress(start / vibration.samples, "Saving the signal")
            piece = vibration.read(start, min(start + PIECE, vibration.samples))
            np.ascontiguousarray(piece.T, "<f4").tofile(file)
    draft.replace(path)


def _pack(value: Any, stem: Path) -> Any:
    if isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
        return {"type": "array", "value": f"{stem.name}.npy"}
    if isinstance(value, datetime):
        return {"type": "moment", "value": value.isoformat(), "zone": getattr(value.tzinfo, "key", None)}
    if is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if f.name != "read"}
        return {**_pack(parts, stem), "type": type(value).__name__}
    if isinstance(value, dict):
        return {"type": "dict", "value": {k: _pack(v, Path(f"{stem}.{k}")) for k, v in value.items()}}
    return value


def _unpack(packed: Any, folder: Path) -> Any:
    if not isinstance(packed, dict):
        return tuple(packed) if isinstance(packed, list) else packed
    kind, value = packed["type"], packed["value"]
    if kind == "array":
        return np.load(folder / value, allow_pickle=False)
    if kind == "moment":
        moment = datetime.fromisoformat(value)
        return moment.astimezone(ZoneInfo(packed["zone"])) if packed["zone"] else moment
    parts = {name: _unpack(part, folder) for name, part in value.items()}
    if kind == "Vibration":
        parts["read"] = partial(read_frames, folder / "signal.f32", len(parts["axes"]))
    return _TYPES.get(kind, dict)(**parts)
