"""What a user waits for, measured in a real browser against `wellread up`.

Run from a checkout, on a quiet machine with Linux and Chromium: python -m benchmarks.end_to_end [--big]
`--big` also sends a 1 GB vibration log, kills Wellread halfway, and watches every process's memory.
"""

import hashlib
import io
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Page, expect, sync_playwright

from ml.lithology.demo import demo_logs
from tests.processes import Site, eventually, is_listening

PASSWORD = "rotary-table-7"


def main() -> None:
    expect.set_options(timeout=900_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(base_url=site.url).new_page()
        page.set_default_timeout(900_000)
        with site.up():
            create_admin(page, site)
        began = time.perf_counter()
        with site.up():
            page.goto("/")
            print(f"A second `up` to a served page: {time.perf_counter() - began:.1f} s")
            page.get_by_role("button", name="Load the demo project").click()
            expect(page.locator("#samples")).to_be_visible()
            demo = page.url
            eventually(lambda: "Waiting for a worker" not in page.request.get("/jobs/").text(), 300)
            time.sleep(5)
            time_gauges(page, add_well(page, demo, "Gauges"))
            time_live_chunks(page, add_well(page, demo, "Live"))
            well = add_well(page, demo, "Big")
        if "--big" in sys.argv:
            send_big_log(page, site, well)


def create_admin(page: Page, site: Site) -> None:
    page.goto(site.setup_link)
    page.get_by_label("Username").fill("ada")
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()


def add_well(page: Page, project: str, name: str) -> str:
    page.goto(project)
    page.get_by_label("Well name").fill(name)
    page.get_by_role("button", name="Add well").click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    return page.url


def time_gauges(page: Page, well: str) -> None:
    for rows in (1_000, 100_000, 1_000_000):
        waits = []
        for seed in range(3):
            hours = np.linspace(0, 72, rows)
            drop = np.log1p(hours / 0.002) - np.log1p(np.maximum(hours - 24, 0) / 0.002)
            pressure = 4000 - 40 * drop + np.random.default_rng(seed).normal(0, 0.02, rows)
            text = io.BytesIO()
            np.savetxt(
                text, np.c_[hours, pressure], "%.6f,%.3f", header="Time (h),Pressure (psia)", comments=""
            )
            page.goto(well)
            with page.expect_response(lambda response: "wellread-upload" in response.headers):
                file = {"name": "gauge.csv", "mimeType": "text/csv", "buffer": text.getvalue()}
                page.locator("input[type=file]").set_input_files(file)
            began = time.perf_counter()
            page.wait_for_url(re.compile("/tests/"))
            page.wait_for_selector(".scatterlayer path", state="attached")
            waits.append(time.perf_counter() - began)
        print(f"The end of an upload of {rows:,} gauge rows to its plot: {spread(waits)}")


def time_live_chunks(page: Page, well: str) -> None:
    page.goto("/account/")
    page.get_by_role("button", name="New token").click()
    token = {"Authorization": f"Bearer {page.locator('#token').input_value()}"}
    frames, rate = soundfile.read(io.BytesIO(demo_logs()[0].content), dtype="float32")
    shape = {"name": "Run 1", "sample_rate_hz": rate, "axes": 3}
    feed = page.request.post(f"/api/v1/wells/{well.split('/')[-2]}/feeds", data=shape, headers=token).json()[
        "id"
    ]
    page.goto(f"/feeds/{feed}/")
    waits = []
    for second in range(30):
        time.sleep(second % 5 / 10)  # out of step with the page's polling
        began = time.perf_counter()
        page.request.put(
            f"/api/v1/feeds/{feed}/chunks/{second * rate}",
            data=frames[second * rate : (second + 1) * rate].tobytes(),
            headers={**token, "Content-Type": "application/octet-stream"},
        )
        page.locator("#newest").get_by_text(f"(to {second + 1} s)").wait_for()
        waits.append(time.perf_counter() - began)
    print(f"A live second of three-axis 20 kHz vibration to its rock name on the page: {spread(waits)}")


def send_big_log(page: Page, site: Site, well: str) -> None:
    path = site.folder / "big.wav"
    frames, rate = soundfile.read(io.BytesIO(demo_logs()[0].content), dtype="int16")
    with soundfile.SoundFile(path, "w", rate, 3, "PCM_16") as wav:
        while wav.frames * 6 < 1e9:
            wav.write(frames)
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    incoming = site.folder / "data" / "incoming"

    def received() -> int:
        page.wait_for_timeout(50)
        return sum(part.stat().st_size for part in incoming.glob("*.part"))

    with site.up():
        page.goto(well)
        page.locator("input[type=file]").set_input_files(path)
        eventually(lambda: received() > 4e8, 600)
        site.process.kill()
    eventually(lambda: not is_listening(site.port))
    print(f"Killed with {received() / 1e6:.0f} MB of {path.stat().st_size / 1e6:.0f} MB received")
    offsets = []
    page.context.set_offline(True)  # until the workers have started, so that their growth can be told apart
    with site.up():
        time.sleep(20)
        before = memory_mb(site.process.pid, "VmRSS")
        page.on("request", lambda r: r.method == "PATCH" and offsets.append(int(r.headers["upload-offset"])))
        page.context.set_offline(False)
        began = time.perf_counter()
        expect(page.locator("#spectrogram .heatmaplayer image")).to_have_count(3)
        print(
            f"Resumed at {min(offsets) / 1e6:.0f} MB, and plotted {time.perf_counter() - began:.0f} s later"
        )
        with (site.folder / "data" / "uploads" / sha256).open("rb") as stored:
            print("The same SHA-256:", hashlib.file_digest(stored, "sha256").hexdigest() == sha256)
        for process, peak in memory_mb(site.process.pid, "VmHWM").items():
            print(f"  {process[1]}: {before[process]:.0f} MB idle, grew by {peak - before[process]:.0f} MB")


def memory_mb(pid: int, measure: str) -> dict[tuple[int, str], float]:
    """Of a process and all its descendants."""
    proc = Path("/proc", str(pid))
    name = (proc / "cmdline").read_text().partition("worker\0")[2].replace("\0", " ").split(" --")[0].strip()
    status = dict(line.split(":", 1) for line in (proc / "status").read_text().splitlines())
    found = {(pid, name): int(status[measure].split()[0]) / 1000}
    for child in (proc / "task" / str(pid) / "children").read_text().split():
        found |= memory_mb(int(child), measure)
    return found


def spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s of {len(seconds)}"


if __name__ == "__main__":
    main()
