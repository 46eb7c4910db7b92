import re

import numpy as np
from playwright.sync_api import expect

from ml.lithology.demo import wav


def test_a_log_zooms_to_its_samples_and_a_zone_opens_labelling(page, new_well, send):
    send(
        {"run.wav": wav(np.random.default_rng(0).standard_normal((1, 400_000)) * np.repeat([1, 5], 200_000))}
    )
    page.get_by_role("link", name="Signal", exact=True).click()
    extent, plot = page.locator("#extent"), page.locator("#waveform .nsewdrag")
    expect(page.locator("#scalogram .heatmaplayer image")).to_be_attached()
    expect(extent).to_have_text("400,000 samples")

    plot.drag_to(plot, source_position={"x": 200, "y": 50}, target_position={"x": 300, "y": 50}, force=True)
    expect(extent).to_have_text(re.compile(r"^\d\d,\d{3} samples"))
    for _ in range(8):
        page.locator("#waveform").press("+")
    expect(page.locator("#waveform .scatterlayer .point")).to_have_count(17)
    expect(page.locator("#indicators")).to_contain_text("In view")
    expect(page.locator("#resolution")).to_have_text("1,250 Hz bins")
    expect(page.locator("#spectrum .xtick").first).to_have_text("0")

    page.locator("#spectrum").press("+")
    expect(page.locator("#spectrum .xtick").first).not_to_have_text("0")

    page.get_by_role("button", name="Whole log").click()
    page.locator("#waveform").scroll_into_view_if_needed()  # plots far off screen wait until they are near
    expect(page.locator("#waveform .scatterlayer .point")).to_have_count(0)
    page.get_by_role("link", name="Label the zone from").last.click()
    expect(page).to_have_url(re.compile(r"/depth/\?start_s=(9\.\d+|10\.?\d*)&end_s=20$"))
