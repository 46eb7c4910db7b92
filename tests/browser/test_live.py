import numpy as np
from playwright.sync_api import expect


def test_the_page_follows_a_feed_until_it_is_closed_as_a_log(page, new_well):
    page.goto("/account/")
    page.get_by_role("button", name="New token").click()
    headers = {"Authorization": f"Bearer {page.locator('#token').input_value()}"}
    shape = {"name": "Run 7", "sample_rate_hz": 500, "axes": 1}
    feed = page.request.post(
        f"/api/v1/wells/{new_well.split('/')[-2]}/feeds", data=shape, headers=headers
    ).json()
    page.goto(new_well)
    page.get_by_role("link", name="Run 7").click()
    expect(page.locator("#age")).to_have_text("No data yet")
    for second in range(2):
        chunk = np.random.default_rng(second).normal(size=(500, 1)).tolist()
        page.request.put(f"/api/v1/feeds/{feed['id']}/chunks/{500 * second}", data=chunk, headers=headers)
        expect(page.locator("#duration")).to_have_text(str(second + 1))
    expect(page.locator("#age")).to_contain_text("Newest data arrived")
    expect(page.locator("#waveform .scatterlayer path").first).to_be_attached()
    page.request.post(f"/api/v1/feeds/{feed['id']}/close", headers=headers)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Run 7.wav")
