"""Taking a file in, and running it again with other inputs. Pages and the API both come here."""

import json
import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from ml.errors import InputError
from ml.formats.inputs import READING_FIELDS, parse_inputs
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import submit
from webapp.uploads.models import Revision, Upload, with_revisions
from webapp.uploads.storage import StoredFile
from webapp.wells.models import Role, Well

ANALYSE = JobKind("analyse-upload", "Reading", Queue.ANALYSIS, timedelta(hours=2))

# These describe the well and not one file, so the well remembers them.
WELL_FIELDS = frozenset(
    {
        "thickness",
        "wellbore_radius",
        "porosity",
        "viscosity",
        "compressibility",
        "volume_factor",
        "completion",
        "fluid",
        "gas_gravity",
        "temperature",
    }
)
_RATE_SOURCES = frozenset({"rates", "rates_file"})

Written = Mapping[str, Any]  # inputs as a user writes them; in a change, None removes one


@transaction.atomic
def add_upload(
    user: User, well: Well, name: str, file: StoredFile, inputs: Written, note: str = ""
) -> tuple[Upload, bool]:
    """The well's upload of these bytes, and whether it is new. Other inputs give it a new revision."""
    well.project.require(user, Role.FIELD)
    well.project.lock()
    well.refresh_from_db()
    upload, is_new = well.uploads.get_or_create(
        sha256=file.sha256,
        defaults={"name": file_name(name), "size": file.size, "uploaded_by": user, "note": note},
    )
    if is_new:
        checked = _checked(well, {**well.properties, **inputs})
        _remember_properties(well, _changed(well.properties, checked))
        _start(user, upload, checked)
    elif inputs:
        before = upload.latest.inputs
        dropped = dict.fromkeys(before.keys() - READING_FIELDS - WELL_FIELDS)
        if _changed(before, after := _checked(well, {**before, **dropped, **inputs})):
            revise(user, upload, _changed(before, after))
    return upload, is_new


@transaction.atomic
def revise(user: User, upload: Upload, changes: Written) -> Revision:
    """Run an upload again with some inputs changed, or with none. Earlier results stay as they are."""
    upload.well.project.require(user, Role.FIELD)
    upload.well.project.lock()
    upload = Upload.objects.get(pk=upload.pk)
    well = upload.well
    before = upload.latest.inputs
    if any(changes.get(source) for source in _RATE_SOURCES):
        changes = {**dict.fromkeys(_RATE_SOURCES), **changes}
    after = _checked(well, {**before, **changes})
    _remember_properties(well, _changed(before, after))
    revision = _start(user, upload, after)
    _remember_answers(user, upload, _changed(before, after))
    return revision


def rates_upload(well: Well, reference: str) -> Upload:
    """The upload that `rates_file` names, by its id or its file name. Only the same well's will do."""
    by_id = (
        well.uploads.filter(pk=reference).first() if reference.isdecimal() and len(reference) < 18 else None
    )
    upload = by_id or well.uploads.filter(name=file_name(reference)).order_by("-pk").first()
    if upload is None:
        raise InputError(f'This well has no upload "{reference}" to take rates from. Upload that file first.')
    return upload


def rerun_users_of(rates: Revision) -> None:
    """Bring the tests that take their rates from an upload up to date. The project must be locked."""
    reference = str(rates.upload_id)
    for upload in rates.upload.well.uploads.exclude(pk=reference).prefetch_related(with_revisions()):
        latest = upload.latest
        if latest.inputs.get("rates_file") == reference and latest.job.state != Job.State.QUEUED:
            _start(rates.job.created_by, upload, latest.inputs)


def file_name(name: str) -> str:
    """The last part of a path from any system, in printable characters."""
    last = name.replace("\\", "/").rpartition("/")[2]
    return "".join(character for character in last if character.isprintable()).strip()[-255:] or "unnamed"


def _start(user: User, upload: Upload, inputs: Written) -> Revision:
    earlier = Job.objects.filter(pk__in=upload.revisions.values("job"))
    earlier.exclude(state=Job.State.DONE).update(state=Job.State.REPLACED)
    job = submit(ANALYSE, upload.well.project, user, upload.name)
    return upload.revisions.create(number=upload.revisions.count() + 1, inputs=inputs, job=job)


def _checked(well: Well, inputs: Written) -> dict[str, Any]:
    written = {name: value for name, value in inputs.items() if not _is_blank(value)}
    if isinstance(written.get("rates_file"), int | str):
        written["rates_file"] = str(rates_upload(well, str(written["rates_file"])).pk)
    parse_inputs(written)
    try:
        json.dumps(written, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise InputError(
            "The inputs hold a number that is not finite, or text that is not Unicode."
        ) from None
    return written


def _is_blank(value: Any) -> bool:
    """NaN is how a script passes on an empty spreadsheet cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return not value.strip() if isinstance(value, str) else value in (None, [])


def _changed(before: Written, after: Written) -> dict[str, Any]:
    return {name: after.get(name) for name in {*before, *after} if before.get(name) != after.get(name)}


def _remember_properties(well: Well, changes: Written) -> None:
    merged = {**well.properties, **changes}
    well.properties = {name: merged[name] for name in merged.keys() & WELL_FIELDS if merged[name] is not None}
    well.save(update_fields=["properties"])


def _remember_answers(user: User, upload: Upload, changes: Written) -> None:
    """Keep the answers for later files of the same layout, and release those that wait for them now."""
    project = upload.well.project
    answered = {(field, layout) for field, layout in upload.asked.items() if field in changes}
    for field, layout in answered:
        if changes[field] is None:
            project.answers.filter(layout=layout, field=field).delete()
        else:
            project.answers.update_or_create(layout=layout, field=field, defaults={"value": changes[field]})
    if answered:
        once_waiting = Upload.objects.filter(well__project=project, revisions__needs_input=True).distinct()
        for other in once_waiting.exclude(pk=upload.pk):
            if other.latest.state == "needs-input" and answered & other.asked.items():
                _start(user, other, other.latest.inputs)
