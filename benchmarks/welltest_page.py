"""How long the server takes over the page of each demo flow period.

Run from a checkout: python -m benchmarks.welltest_page
"""

import os
import statistics
import tempfile
import time

from django.core.management import call_command
from django.test import Client

from ml.welltest.demo import demo_records
from worker.startup import start_django


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(WELLREAD_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        start_django()
        call_command("migrate", verbosity=0)
        call_command("collectstatic", verbosity=0, interactive=False)
        client = Client(SERVER_NAME="localhost")
        urls = interpret_demo(client)
        client.get(urls[0])
        cpu_ms = []
        for url in urls * 3:
            began = time.process_time()
            assert client.get(url).status_code == 200
            cpu_ms.append(1000 * (time.process_time() - began))
    print(
        f"{len(cpu_ms)} pages: median {statistics.median(cpu_ms):.0f} ms of CPU, worst {max(cpu_ms):.0f} ms"
    )


def interpret_demo(client: Client) -> list[str]:
    """Sign the client in to a project of the demo records, and give the address of each period."""
    from django.contrib.auth.models import User

    from webapp.predictions.models import Prediction
    from webapp.uploads.services import add_upload
    from webapp.uploads.storage import keep_chunks
    from webapp.wells.services import create_project, create_well
    from worker.bodies import BODIES
    from worker.runner import run_job

    user = User.objects.create_user("ada")
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    project = create_project(user, "Demo")
    for record in demo_records():
        well = create_well(user, project, record.file_name)
        upload, _ = add_upload(
            user, well, record.file_name, keep_chunks([record.text.encode()]), record.inputs
        )
        run_job(upload.latest.job_id, BODIES)
    return [prediction.get_absolute_url() for prediction in Prediction.objects.all()]


if __name__ == "__main__":
    main()
