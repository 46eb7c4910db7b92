"""Fills the demo project with files from the simulators, uploaded as a user's would be."""

from ml.lithology.demo import demo_logs
from ml.welltest.demo import demo_records
from webapp.uploads.services import add_upload
from webapp.uploads.storage import keep_chunks
from worker.runner import Attempt


def fill_demo(attempt: Attempt) -> None:
    job = attempt.job
    attempt.progress(0.1, "Simulating well tests")
    files = [
        (r.well, r.file_name, keep_chunks([r.text.encode()]), r.inputs, r.description) for r in demo_records()
    ]
    attempt.progress(0.5, "Simulating drilling")
    files += [
        (log.well, log.file_name, keep_chunks([log.content]), {}, log.description) for log in demo_logs()
    ]
    with attempt.finishing():
        for well_name, file_name, stored, inputs, note in files:
            well, _ = job.project.wells.get_or_create(name=well_name)
            add_upload(job.created_by, well, file_name, stored, inputs, note)
