import base64
import hashlib
from datetime import timedelta

import pytest
from django.utils import timezone

from ml.formats.limits import MAX_FILE_BYTES
from webapp.uploads.models import Transfer, Upload
from webapp.uploads.transfers import append, forget_abandoned

CONTENT = bytes(range(256)) * 40


@pytest.fixture
def sender(owner, browse):
    return browse(owner)


def begin(client, well, size=None, name="C:\\data\\gauge\n1.bin"):
    headers = {
        "Tus-Resumable": "1.0.0",
        "Upload-Length": str(len(CONTENT) if size is None else size),
        "Upload-Metadata": f"filename {base64.b64encode(name.encode()).decode()}",
    }
    return client.post(f"/wells/{well.pk}/transfers/", headers=headers)


def patch(client, url, offset, body):
    return client.patch(url, body, "application/offset+octet-stream", headers={"Upload-Offset": str(offset)})


def test_a_transfer_resumes_from_what_was_acknowledged(sender, well):
    url = begin(sender, well)["Location"]
    assert patch(sender, url, 0, CONTENT[:1000])["Upload-Offset"] == "1000"
    with Transfer.objects.get().path.open("ab") as file:
        file.write(b"left by a server that died before it acknowledged" * 500)
    assert sender.head(url)["Upload-Offset"] == "1000"
    assert patch(sender, url, 0, CONTENT[:1000]).status_code == 409
    assert patch(sender, url, 1000, CONTENT).status_code == 413
    last = patch(sender, url, 1000, CONTENT[1000:])
    upload = Upload.objects.get()
    assert last["Wellread-Upload"] == sender.head(url)["Wellread-Upload"] == upload.get_absolute_url()
    assert (upload.name, upload.sha256) == ("gauge1.bin", hashlib.sha256(CONTENT).hexdigest())
    assert patch(sender, url, len(CONTENT), b"").status_code in (400, 409)
    assert upload.path.read_bytes() == CONTENT


def test_a_transfer_that_was_cut_short_after_its_last_byte_is_finished_by_the_next_request(sender, well):
    url = begin(sender, well)["Location"]
    Transfer.objects.get().path.write_bytes(CONTENT)
    Transfer.objects.update(received=len(CONTENT))
    assert sender.head(url)["Wellread-Upload"] == Upload.objects.get().get_absolute_url()


def test_what_arrived_before_a_link_went_silent_is_kept(sender, well):
    url = begin(sender, well)["Location"]
    pieces = [CONTENT[:700]]

    def read(size):
        if not pieces:
            raise TimeoutError
        return pieces.pop()

    with pytest.raises(TimeoutError):
        append(Transfer.objects.get(), 0, read)
    assert sender.head(url)["Upload-Offset"] == "700"
    patch(sender, url, 700, CONTENT[700:])
    assert Upload.objects.get().path.read_bytes() == CONTENT


def test_the_same_bytes_are_recognised(sender, well):
    repeats = [
        patch(sender, begin(sender, well, name=n)["Location"], 0, CONTENT)["Wellread-Repeat"] for n in "ab"
    ]
    assert repeats == ["0", "1"] and Upload.objects.get().revisions.count() == 1


def test_a_file_past_the_limit_is_refused_before_it_is_sent(sender, well):
    refusal = begin(sender, well, MAX_FILE_BYTES + 1)
    assert refusal.status_code == 413 and "over the limit" in refusal.text
    assert begin(sender, well, -1).status_code == 400 and not Transfer.objects.exists()


def test_only_its_sender_can_touch_a_transfer(sender, well, teammate, browse, client):
    url = begin(sender, well)["Location"]
    assert begin(browse(teammate), well).status_code == 403
    assert patch(browse(teammate), url, 0, CONTENT).status_code == 404
    assert begin(client, well).status_code == 401


def test_abandoned_transfers_are_cleared_away(sender, well):
    begin(sender, well), begin(sender, well)
    old, recent = Transfer.objects.all()
    Transfer.objects.filter(pk=old.pk).update(touched=timezone.now() - timedelta(days=8))
    forget_abandoned()
    assert (Transfer.objects.get(), old.path.exists(), recent.path.exists()) == (recent, False, True)
