import re

import pytest

from tests import drilled


@pytest.fixture
def engineer(owner, browse):
    client = browse(owner)
    client.cookies["wellread_units"] = "metric"
    return client


@pytest.fixture
def log(upload):
    return upload("run.wav", drilled.vibration())


@pytest.fixture
def url(log):
    return f"/logs/{log.pk}/depth/"


@pytest.fixture
def tied(url, upload, engineer):
    drilling = upload("rig.csv", drilled.drilling_log())
    sent = {"action": "drilling", "tie-drilling": drilling.pk, "tie-offset_s": drilled.LEAD_IN_S}
    assert engineer.post(url, sent).status_code == 302


@pytest.fixture
def label(url, engineer):
    """`label(start, end, rock)` sends the label form."""

    def send(start, end, rock, unit="m", client=engineer, **more):
        fields = {"start": start, "end": end, "rock": rock, "unit": unit, **more}
        return client.post(url, {"action": "label", **{f"label-{k}": v for k, v in fields.items()}})

    return send


@pytest.fixture
def confirm(engineer):
    """`confirm(table, {suggested: chosen})` sends the import form as it is shown, but for those changes."""

    def send(table, changes=(), client=engineer):
        address = f"/uploads/{table.pk}/labels/"
        shown = re.findall(r'name="(w\w{12})"(?: value="([^"]*)")?', engineer.get(address).text)
        return client.post(address, {name: dict(changes).get(value, value) for name, value in shown})

    return send


@pytest.fixture
def table(upload):
    return upload("cuttings.csv", drilled.cuttings())
