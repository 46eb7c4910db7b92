from dataclasses import replace

import pytest

from ml.formats.inputs import parse_inputs
from ml.formats.read import open_reading


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes or a path, under a name that gives nothing away. A vibration comes back whole."""
    upload = tmp_path_factory.mktemp("formats") / "upload"

    def read(content, **answers):
        if isinstance(content, str | bytes):
            upload.write_bytes(content.encode() if isinstance(content, str) else content)
            content = upload
        with open_reading(content, parse_inputs(answers)) as reading:
            if reading.summary.kind != "vibration":
                return reading
            whole = reading.data.read(0, reading.data.samples)
            return replace(
                reading, data=replace(reading.data, read=lambda start=0, stop=None: whole[:, start:stop])
            )

    return read
