from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import settings

from webapp.jobs.models import Job
from webapp.uploads.models import Upload
from webapp.uploads.services import add_upload
from webapp.uploads.storage import keep_chunks
from webapp.wells.models import Role
from webapp.wells.services import create_project, create_well
from worker.runner import run_job

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, read where it lies."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def owner(db):
    """The project's admin."""
    return User.objects.create_user("olivia", password="rotary-table-7")


@pytest.fixture
def project(owner):
    return create_project(owner, "Ordos")


@pytest.fixture
def teammate(project):
    """A member who may only read."""
    user = User.objects.create_user("tariq")
    project.memberships.create(user=user, role=Role.VIEWER)
    return user


@pytest.fixture
def outsider(db):
    """An admin of the site and of another project."""
    user = User.objects.create_superuser("oscar")
    create_project(user, "Elsewhere")
    return user


@pytest.fixture
def well(owner, project):
    return create_well(owner, project, "A-1")


@pytest.fixture
def browse():
    """`browse(user)` is a signed-in client."""

    def signed_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def run_jobs(db):
    """`run_jobs()` runs the waiting jobs, and any that they create, in this process."""
    from worker.bodies import BODIES

    def run():
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            run_job(job.pk, BODIES)

    return run


@pytest.fixture
def upload(owner, well, run_jobs):
    """`upload(name, content, **inputs)` sends a file to the well, runs its job, and gives the Upload."""

    def send(name, content, to=well, **inputs):
        content = content.encode() if isinstance(content, str) else content
        sent, _ = add_upload(owner, to, name, keep_chunks([content]), inputs)
        run_jobs()
        return Upload.objects.get(pk=sent.pk)

    return send
