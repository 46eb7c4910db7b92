import pytest

from tests.samples import buildup
from webapp.predictions.models import history
from webapp.wells.models import Role


@pytest.fixture
def standing(well):
    """`standing()` is the well's current buildup."""
    return lambda: history(well).get(subject__startswith="Buildup")


@pytest.fixture
def tested(upload, standing):
    """A buildup alone, after 24 h at 500 stb/d. Its 50 psi a cycle make kh 162.6 * 500 / 50 = 1,626 mD.ft."""
    header, *rows = buildup().splitlines()
    shut_in = [(float(time) - 24, pressure) for time, pressure in (row.split(",") for row in rows[60:])]
    text = "\n".join([header, *(f"{time:.6f},{pressure}" for time, pressure in shut_in)])
    rock = {"thickness": "30 ft", "viscosity": "1 cP", "volume_factor": 1.0}
    upload("gauge.csv", text, rates=[["-24 h", "500 stb/d"], ["0 h", "0 stb/d"]], **rock)
    return standing()


@pytest.fixture
def engineer(project, django_user_model):
    user = django_user_model.objects.create_user("elif")
    project.memberships.create(user=user, role=Role.ENGINEER)
    return user


@pytest.fixture
def post():
    """`post(client, prediction, name, **edits)` sends a form of its page, with the other fields as shown."""

    def send(client, prediction, name="adjust", **edits):
        url, shown = prediction.get_absolute_url(), {}
        for field in client.get(url).context["properties" if name == "properties" else "adjust"]:
            if hasattr(field.field.widget, "decompress"):
                number, unit = field.field.widget.decompress(field.initial)
                shown |= {field.name: number or "", f"{field.name}_unit": unit}
            elif field.initial is not None:
                shown[field.name] = field.initial
        return client.post(url, {**shown, **edits, "form": name}, follow=True)

    return send
