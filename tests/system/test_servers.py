"""The same code on PostgreSQL and Redis."""

import os
import re
import subprocess
import sys

from tests.processes import ROOT, postgres_server, redis_server


def test_the_job_and_upload_tests_pass_on_postgresql_and_redis():
    tests = ["tests/worker/test_jobs.py", "tests/webapp/test_uploads.py", "tests/webapp/test_live.py"]
    with postgres_server() as database, redis_server() as broker:
        run = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
            env={**os.environ, "TEST_DATABASE_URL": database, "TEST_REDIS_URL": broker},
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout[-6000:]
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) >= 20
