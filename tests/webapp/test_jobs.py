import pytest

from webapp.jobs.models import JobKind, Queue
from webapp.jobs.services import submit
from webapp.wells.models import Role


@pytest.mark.parametrize(
    ("queue", "role", "state"),
    [
        (Queue.ANALYSIS, Role.VIEWER, "queued"),
        (Queue.ANALYSIS, Role.FIELD, "cancelled"),
        (Queue.TRAINING, Role.FIELD, "queued"),
        (Queue.TRAINING, Role.ENGINEER, "cancelled"),
    ],
)
def test_cancelling_needs_the_role_that_could_start_the_job(
    owner, project, teammate, browse, queue, role, state
):
    job = submit(JobKind("trial", "Trial", queue), project, owner)
    teammate.memberships.update(role=role)
    browse(teammate).post(f"/jobs/{job.pk}/cancel/")
    job.refresh_from_db()
    assert job.state == state
