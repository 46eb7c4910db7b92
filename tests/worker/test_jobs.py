"""The job design, through real workers and a real broker. test_servers.py reruns it on PostgreSQL."""

import os
import random
import signal
import subprocess
import sys
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection, transaction

from tests.processes import ROOT, eventually
from webapp.celery import app
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import cancel, retry, send, submit
from worker.dispatcher import dispatch

pytestmark = pytest.mark.django_db(transaction=True)

TRIAL = JobKind("trial", "Trial", Queue.ANALYSIS)


def empty_broker():
    with app.connection_for_write() as broker:
        broker.default_channel.queue_purge(Queue.ANALYSIS.value)


@pytest.fixture
def start_worker():
    name = connection.settings_dict["NAME"]
    server = os.environ["DATABASE_URL"].rpartition("/")[0]
    environment = {
        **os.environ,
        "DATABASE_URL": f"{server}/{name}" if server else f"sqlite:///{name}",
        "WELLREAD_JOB_LEASE_S": "1",
        "PYTHONPATH": str(ROOT),
    }
    workers = []

    def start():
        workers.append(
            subprocess.Popen([sys.executable, ROOT / "tests/worker/trial_worker.py"], env=environment)
        )
        return workers[-1]

    empty_broker()
    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


@pytest.fixture
def ask(project, owner):
    return lambda kind=TRIAL, **arguments: submit(kind, project, owner, **arguments)


def reaches(job, dispatching=False, **fields):
    def check():
        if dispatching:
            dispatch()
        return Job.objects.filter(pk=job.pk, **fields).first()

    return eventually(check, 60)


def results(project):
    return sorted(project.wells.values_list("name", flat=True))


def test_these_tests_use_the_database_and_broker_that_they_were_given():
    assert (connection.vendor == "postgresql") == bool(os.environ.get("TEST_DATABASE_URL"))
    with app.connection_for_write() as broker:
        assert broker.transport.driver_type == ("redis" if os.environ.get("TEST_REDIS_URL") else "filesystem")


def test_a_job_shows_progress_and_runs_once_however_often_it_is_sent(start_worker, ask, project, tmp_path):
    start_worker(), start_worker()
    job = ask(gate=str(tmp_path / "go"))
    assert all(send(job) for _ in range(3))
    reaches(job, state="running", fraction=0.5, step="Halfway")
    reaches(ask(seconds=1.5), dispatching=True, state="done")  # longer than a lease, which is renewed
    (tmp_path / "go").touch()
    reaches(job, state="done")
    assert results(project) == [f"job {job.pk} attempt 1", f"job {job.pk + 1} attempt 1"]


def test_a_cancelled_job_frees_its_worker_and_a_failed_one_can_be_retried(
    start_worker, ask, owner, project, tmp_path
):
    start_worker()
    endless = ask(gate=str(tmp_path / "never"))
    cancel(owner, reaches(endless, state="running"))
    refused = reaches(ask(refuse_once="The file is empty."), state="failed")
    assert (refused.error, results(project)) == ("The file is empty.", [])
    retry(owner, refused)
    assert reaches(refused, state="done").error == ""
    assert reaches(endless, state="cancelled").error == "Cancelled by olivia."

    broken = reaches(ask(bug=True), state="failed")
    assert "secret" not in broken.error and f"job {broken.pk}" in broken.error
    assert results(project) == [f"job {refused.pk} attempt 2"]


def test_a_job_whose_message_was_lost_is_sent_again(start_worker, ask):
    job = ask()
    empty_broker()
    start_worker()
    reaches(ask(), state="done")
    reaches(job, state="queued")
    reaches(job, dispatching=True, state="done")


def test_a_frozen_worker_that_wakes_late_writes_nothing(start_worker, ask, project, tmp_path):
    frozen = start_worker()
    job = ask(seconds=2)
    reaches(job, step="Halfway")
    with transaction.atomic():  # holding the row shows that the worker is not frozen in the middle of a write
        Job.objects.select_for_update().get(pk=job.pk)
        frozen.send_signal(signal.SIGSTOP)
    other = start_worker()
    reaches(job, dispatching=True, state="done")
    other.kill()
    other.wait()
    frozen.send_signal(signal.SIGCONT)
    after = ask()
    # It either moves on to the next job, or gives up on the body that it lost and exits.
    eventually(lambda: dispatch() or frozen.poll() or Job.objects.get(pk=after.pk).state == "done")
    assert [name for name in results(project) if name.startswith(f"job {job.pk} ")] == [
        f"job {job.pk} attempt 2"
    ]


def test_a_job_that_always_crashes_its_worker_fails_with_a_sentence(start_worker, ask):
    workers = [start_worker() for _ in range(3)]
    job = reaches(ask(crash=True), dispatching=True, state="failed")
    assert job.attempt == 3 and "stopped 3 times" in job.error
    assert [worker.wait(10) for worker in workers] == [-signal.SIGKILL] * 3


def test_a_job_that_never_ends_is_stopped_with_its_worker(start_worker, ask):
    worker = start_worker()
    job = ask(JobKind("trial", "Trial", Queue.ANALYSIS, timedelta(seconds=0.5)), seconds=600)
    assert "took too long" in reaches(job, dispatching=True, state="failed").error
    assert worker.wait(30) == 1


def test_every_job_finishes_exactly_once_while_workers_are_killed(start_worker, ask, project):
    chance = random.Random(1)
    workers = [start_worker(), start_worker()]
    jobs = [ask(seconds=0.15) for _ in range(30)]
    for done in (3, 10, 17):
        eventually(lambda done=done: dispatch() or Job.objects.filter(state="done").count() >= done)
        workers.pop(chance.randrange(2)).kill()
        workers.append(start_worker())
    finished = [reaches(job, dispatching=True, state="done") for job in jobs]
    assert results(project) == sorted(f"job {job.pk} attempt {job.attempt}" for job in finished)


def test_a_job_is_sent_only_if_its_transaction_commits(ask):
    def waiting():
        with app.connection_for_write() as broker:
            return broker.default_channel._size(Queue.ANALYSIS.value)

    empty_broker()
    with transaction.atomic():
        ask()
        transaction.set_rollback(True)
    assert waiting() == 0
    with transaction.atomic():
        ask()
        assert waiting() == 0
    assert waiting() == 1


@pytest.mark.skipif(bool(settings.REDIS_URL), reason="about the embedded broker")
def test_the_embedded_broker_shows_a_message_only_once_it_is_whole(ask, monkeypatch):
    folder = settings.DATA_DIR / "broker"
    seen = []
    monkeypatch.setattr(
        "webapp.broker.dumps", lambda message: seen.append(list(folder.glob("*.msg"))) or "{}"
    )
    empty_broker()
    ask()
    assert seen == [[]]
    assert [path.read_text() for path in folder.glob("*.analysis.msg")] == ["{}"]
    empty_broker()
