from playwright.sync_api import expect

from tests.samples import PICTURE, buildup, flat_gauge


def test_unusable_files_each_get_a_message_and_are_kept(page, new_well, send):
    send({"empty.csv": b"", "rig.png": PICTURE, "flat.csv": flat_gauge()})
    files = page.locator("#files a")
    expect(files.filter(has_text="Failed")).to_have_count(3)
    expect(files.filter(has_text="empty.csv")).to_contain_text("is empty")
    expect(files.filter(has_text="rig.png")).to_contain_text("picture")
    files.filter(has_text="flat.csv").click()
    expect(page.locator("#reading-plot .scatterlayer path").first).to_be_attached()
    with page.expect_navigation():
        page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()
    assert download.value.path().read_text() == flat_gauge()


def test_an_open_question_is_asked_beside_the_raw_lines_and_a_repeat_is_recognised(page, new_well, send):
    gauge = {"gauge.csv": buildup("Time (h),Pressure")}
    send(gauge)
    expect(page.locator("#questions select")).to_have_count(1)
    expect(page.locator(".raw-lines")).to_contain_text("Time (h),Pressure")
    page.locator("#questions select").select_option("psia")
    page.get_by_role("button", name="Answer and continue").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Buildup")
    page.goto(new_well)
    send(gauge)
    expect(page.get_by_text("This well already has this file.")).to_be_visible()
