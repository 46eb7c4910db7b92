# ruff: noqa: E501 (lines of sample files are kept whole)
from dataclasses import asdict

import numpy as np
import pytest

from ml.errors import InputError
from ml.formats import store
from ml.formats.inputs import Inputs
from ml.formats.read import open_reading

FILES = {
    "gauge": "Time,Pressure,Rate (stb/d)\n2026-03-17 10:00,3000.5,100\n2026-03-17 10:01,,0\n2026-03-17 10:02,3002,0\n",
    "rates": "Time (h),Rate (stb/d)\n-5,100\n0,0\n",
    "drilling": "Depth (m),ROP,Lithology\n100,20,marl\n101,21,chalk\n",
    "intervals": "Top (m),Base (m),Rock\n0,10,marl\n10,12,chalk\n",
}


def saved(tmp_path, text):
    (tmp_path / "upload").write_text(text)
    with open_reading(tmp_path / "upload", Inputs(time_zone="Europe/Oslo")) as reading:
        store.save_reading(reading, tmp_path / "reading")
    return reading, store.load_reading(tmp_path / "reading")


@pytest.mark.parametrize("kind", FILES)
def test_a_reading_comes_back_as_it_was_saved(tmp_path, kind):
    reading, loaded = saved(tmp_path, FILES[kind])
    assert (loaded.summary.kind, loaded.summary, type(loaded.data)) == (
        kind,
        reading.summary,
        type(reading.data),
    )
    np.testing.assert_equal(asdict(loaded.data), asdict(reading.data))


def test_a_vibration_is_read_by_slices_after_its_file_is_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "PIECE", 7)
    _, loaded = saved(tmp_path, "time_ms,x,y\n" + "".join(f"{i},{i},{-i}\n" for i in range(50)))
    assert loaded.data.read(12, 15).tolist() == [[12, 13, 14], [-12, -13, -14]]
    assert loaded.data.read(48, 99).shape == (2, 2)


def test_a_reading_from_another_version_is_refused(tmp_path, monkeypatch):
    saved(tmp_path, FILES["rates"])
    monkeypatch.setattr(store, "VERSION", 2)
    with pytest.raises(InputError, match="another version"):
        store.load_reading(tmp_path / "reading")
