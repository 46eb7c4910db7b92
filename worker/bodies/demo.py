"""Fills the demo project with files from the simulators, uploaded as a user's would be."""

from django.contrib.auth.models import User

from ml.lithology.demo import LEAD_IN_S, DemoLog, demo_logs
from ml.welltest.demo import demo_records
from webapp.labels.models import Tie
from webapp.labels.services import Described, import_table
from webapp.uploads.models import Upload
from webapp.uploads.services import add_upload
from webapp.uploads.storage import keep_chunks
from worker.runner import Attempt


def fill_demo(attempt: Attempt) -> None:
    job = attempt.job
    attempt.progress(0.1, "Simulating well tests")
    files = [
        (r.well, r.file_name, keep_chunks([r.text.encode()]), r.inputs, r.description) for r in demo_records()
    ]
    attempt.progress(0.3, "Simulating drilling")
    logs = demo_logs()
    files += [
        (log.well, name, keep_chunks([content]), {}, note)
        for log in logs
        for name, content, note in (
            (log.drilling_name, log.drilling_csv().encode(), ""),
            (log.cuttings_name, log.cuttings_csv().encode(), ""),
            (log.file_name, log.content, log.description),
        )
    ]
    with attempt.finishing():
        uploads = {}
        for well_name, file_name, stored, inputs, note in files:
            well, _ = job.project.wells.get_or_create(name=well_name)
            uploads[file_name], _ = add_upload(job.created_by, well, file_name, stored, inputs, note)
        for log in logs:
            _tie_and_label(job.created_by, log, uploads)


def _tie_and_label(user: User, log: DemoLog, uploads: dict[str, Upload]) -> None:
    """From what the simulator knows, as the files are yet to be read."""
    drilling = uploads[log.drilling_name]
    Tie.objects.create(log=uploads[log.file_name], drilling=drilling, offset_s=LEAD_IN_S, tied_by=user)
    beds = log.beds()
    content = [Described(bed.wording.casefold(), [(bed.top, bed.base)]) for bed in beds]
    import_table(user, uploads[log.cuttings_name], content, {b.wording.casefold(): b.rock for b in beds})
