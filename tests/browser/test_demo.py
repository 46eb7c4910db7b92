"""A new user's first minutes, on the demo project and its sample files."""

from playwright.sync_api import expect


def test_from_the_demo_to_a_buildup_and_a_log_of_ones_own(page, new_well, send):
    page.goto("/")
    page.get_by_role("button", name="Load the demo project").click()
    samples = page.locator("#samples .list-group-item")
    gauge, log = samples.filter(has_text="birch").first, samples.filter(has_text=".wav").first
    files = []
    for sample in (gauge, log):
        with page.expect_download() as download:
            sample.get_by_role("link", name="Download").click()
        files.append({download.value.suggested_filename: download.value.path().read_bytes()})

    log.get_by_role("link").first.click()
    expect(page.locator("#track .barlayer path").first).to_be_attached()
    expect(page.locator("#gradcam .heatmaplayer image")).to_have_count(2)
    shown = page.locator("#window").inner_text()
    page.locator("#track").click(position={"x": 900, "y": 60})
    expect(page.locator("#window")).not_to_have_text(shown, use_inner_text=True)
    expect(page.locator("#gradcam .heatmaplayer image")).to_have_count(2)

    page.goto(new_well)
    send(files[0])
    expect(page.get_by_role("heading", level=1)).to_contain_text("Buildup")
    expect(page.locator("main")).to_contain_text("ual porosity")

    page.goto(new_well)
    send(files[1])
    expect(page.locator("#spectrogram .heatmaplayer image")).to_have_count(3)
    expect(page.locator("#track")).to_have_count(0)
    page.get_by_role("button", name="Preview rock names").click()
    expect(page.get_by_text("A preview, not evidence.")).to_be_visible()
    page.goto(new_well)
    expect(page.locator("#predictions")).to_contain_text("Buildup")
    expect(page.locator("#predictions")).not_to_contain_text("Lithology")

    page.get_by_role("link", name="Models").click()
    page.locator("main a").first.click()
    expect(page.locator("#confusion-0 .heatmaplayer image")).to_be_attached()
