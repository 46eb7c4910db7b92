import io
import random

import numpy as np
import pytest
import soundfile
from django.core.management import call_command
from django.test import Client

from ml.formats.store import load_reading
from ml.lithology.demo import demo_logs
from webapp.accounts.services import create_token
from webapp.jobs.models import Job
from webapp.live import signal
from webapp.live.models import Feed
from webapp.predictions.models import history

JSON = "application/json"


class Rig:
    def __init__(self, user, well, rate=100.5, axes=2):
        self.client = Client(headers={"Authorization": f"Bearer {create_token(user)}"})
        shape = {"name": "Run 1", "sample_rate_hz": rate, "axes": axes}
        self.opened = self.client.post(f"/api/v1/wells/{well.pk}/feeds", shape, JSON)
        self.url = f"/api/v1/feeds/{self.opened.json().get('id')}"

    def put(self, start, frames):
        return self.client.put(f"{self.url}/chunks/{start}", frames.astype("<f4").tobytes())


@pytest.mark.parametrize("seed", range(3))
def test_chunks_in_any_order_with_repeats_and_overlaps_give_the_log_that_was_sent(
    owner, well, run_jobs, seed
):
    chance, rig = random.Random(seed), Rig(owner, well)
    frames = np.random.default_rng(seed).normal(size=(1000, 2)).astype(np.float32)
    cuts = [0, *sorted(chance.sample(range(1, 1000), 9)), 1000]
    chunks = [(cuts[n], cuts[n + 1] + chance.choice([0, 0, 7])) for n in range(10)] * 2
    for start, stop in chance.sample(chunks, len(chunks)):
        assert rig.put(start, frames[start:stop]).status_code == 200
    assert rig.client.post(f"{rig.url}/close").json()["missing"] == []
    run_jobs()
    log = load_reading(Feed.objects.get().upload.latest.reading_folder).data
    assert log.sample_rate_hz == 100.5 and np.array_equal(log.read(0, log.samples).T, frames)
    assert rig.put(chunks[0][0], frames[slice(*chunks[0])]).status_code == 200  # a late resend
    assert rig.put(1000, frames).status_code == 409


def test_a_gap_is_reported_and_kept_as_one_and_stored_values_never_change(owner, well, run_jobs):
    rig = Rig(owner, well)
    frames = np.random.default_rng(0).normal(size=(300, 2)).astype(np.float32)
    rig.put(200, frames[200:])
    rig.client.put(f"{rig.url}/chunks/0", frames[:100].tolist(), JSON)
    assert rig.put(250, frames[:100]).status_code == 409
    status = Rig(owner, well).opened.json()
    assert (status["samples"], status["missing"]) == (300, [[100, 200]])
    frames[100:200] = np.nan
    assert np.array_equal(signal.read(Feed.objects.get(), 0, 300).T, frames, equal_nan=True)
    rig.client.post(f"{rig.url}/close")
    run_jobs()
    log = load_reading(Feed.objects.get().upload.latest.reading_folder).data
    assert np.array_equal(log.read(0, log.samples).T, frames, equal_nan=True)


def test_a_bad_chunk_gets_a_sentence_and_stores_nothing(owner, well):
    rig = Rig(owner, well)
    replies = [
        rig.put(0, np.ones(3)),
        rig.put(0, np.ones(0)),
        rig.put(0, np.full((4, 2), np.inf)),
        rig.put(0, np.ones((400_000, 2))),
        rig.put(10**12, np.ones((4, 2))),
        *(
            rig.client.put(f"{rig.url}/chunks/0", body, JSON)
            for body in ("[[1, 2], [3]]", "{}", "[[1, 1e99]]", "[[1]]")
        ),
        rig.client.put(f"{rig.url}/chunks/0", "12345678", "text/csv"),
        rig.client.post(f"{rig.url}/close"),
        Rig(owner, well, axes=4).opened,
    ]
    assert [reply.status_code for reply in replies] == [422] * len(replies)
    assert Rig(owner, well, rate=200).opened.status_code == 409 and Feed.objects.get().samples == 0


def test_only_field_staff_of_the_project_feed_it(owner, teammate, outsider, well):
    url = Rig(owner, well).url
    for user, status in ((teammate, 403), (outsider, 404)):
        rig = Rig(user, well)
        rig.url = url
        replies = (rig.opened, rig.put(0, np.ones((4, 2))), rig.client.post(f"{url}/close"))
        assert [reply.status_code for reply in replies] == [status] * 3


def test_live_names_fill_in_a_late_chunk_and_agree_with_the_closed_log(owner, well, run_jobs, browse):
    well.project.is_demo = True
    well.project.save()
    frames, rate = soundfile.read(io.BytesIO(demo_logs()[0].content), dtype="float32")
    rig = Rig(owner, well, rate, 3)
    for second in [*range(8), *range(9, 20)]:
        rig.put(second * rate, frames[second * rate : (second + 1) * rate])
        run_jobs()
    feed = Feed.objects.get()
    assert feed.windows.get(number=8).reason == "missing data"
    rig.put(8 * rate, frames[8 * rate : 9 * rate])
    run_jobs()
    live = list(feed.windows.order_by("number").values_list("label", flat=True))
    page = browse(owner).get(f"/feeds/{feed.pk}/latest/").json()
    assert page["age_s"] < 60 and page["newest"].endswith("(to 20 s)") and Job.objects.count() == 1
    assert "waveform" not in browse(owner).get(f"/feeds/{feed.pk}/latest/?seen={page['changes']}").json()

    rig.client.post(f"{rig.url}/close")
    run_jobs()
    closed = [window["label"] for window in history(well).get().result["windows"]]
    assert len(set(closed)) > 1 and sum(a == b for a, b in zip(live, closed, strict=True)) >= 19


def test_replay_feeds_a_file_and_closes_it(well, tmp_path, run_jobs):
    frames = np.random.default_rng(0).uniform(-1, 1, (450, 3)).astype(np.float32)
    soundfile.write(tmp_path / "bit.wav", frames, 200, "FLOAT")
    call_command("replay", tmp_path / "bit.wav", well=well.pk, speed=1000, stdout=io.StringIO())
    run_jobs()
    feed = Feed.objects.get()
    assert feed.chunks.count() == 5 and np.array_equal(
        soundfile.read(feed.upload.path, dtype="float32")[0], frames
    )
