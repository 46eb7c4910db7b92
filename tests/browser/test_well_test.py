from playwright.sync_api import expect
from pytest import approx

from ml.welltest.demo import demo_records


def decades_px(page):
    """The width and the height of a decade, between the grid lines as they are drawn."""
    return page.evaluate("""() => ["x", "y"].map((axis) => {
        const lines = [...document.querySelectorAll(`#loglog .gridlayer > .${axis} > path`)];
        const [first, second] = lines.map((line) => line.getBoundingClientRect()[axis]);
        return Math.abs(second - first);
    })""")


def drag(page, element, start, end):
    """From one point of an element to another, each given as fractions of its box."""
    element.hover()
    box = element.bounding_box()
    for (x, y), then in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        then()


def test_an_engineer_reads_a_buildup_and_moves_its_shut_in(page, new_well, send):
    record = next(record for record in demo_records() if not record.inputs)
    send({record.file_name: record.text})
    expect(page.get_by_role("heading", level=1)).to_have_text("Buildup from 39 h")
    expect(page.locator("#finding h2")).to_have_text("Dual porosity (pseudo-steady)")
    expect(page.locator("#finding")).to_contain_text("Class 3 of the paper")
    expect(page.locator("#residuals .scatterlayer .trace")).to_have_count(2)
    fill = page.locator("#loglog .scatterlayer .js-fill").first
    assert "url(" in fill.get_attribute("style")
    shades = page.locator("#loglog linearGradient stop").evaluate_all(
        "stops => stops.map((stop) => Number(stop.getAttribute('stop-opacity')))"
    )
    assert max(shades) > 0.4 > 0.2 > min(shades)

    wide, high = decades_px(page)
    assert wide > 50 and high == approx(wide, abs=0.5)
    with page.expect_event("console", lambda message: message.text == "redrawn"):
        page.evaluate("loglog.once('plotly_relayout', () => console.log('redrawn'))")
        page.set_viewport_size({"width": 420, "height": 900})
    narrow, high = decades_px(page)
    assert narrow < wide and high == approx(narrow, abs=0.5)
    with page.expect_event("console", lambda message: message.text == "zoomed"):
        page.evaluate("loglog.once('plotly_relayout', () => console.log('zoomed'))")
        drag(page, page.locator("#loglog .nsewdrag").first, (0.15, 0.1), (0.85, 0.9))
    zoomed, high = decades_px(page)
    assert zoomed > narrow and high == approx(zoomed, abs=0.5)
    page.set_viewport_size({"width": 1280, "height": 900})

    page.locator("#candidates button").nth(1).click()
    for plot in ("loglog", "semilog", "history", "residuals"):
        expect(page.locator(f"#{plot} .legendtext", has_text="Fit 2")).to_be_visible()

    with page.expect_response(lambda response: "/pressures/" in response.url):
        page.get_by_role("button", name="Zoom to the start").click()
    drag(page, page.get_by_role("slider", name="Shut-in handle"), (0.5, 0.5), (-1.5, 0.5))
    moved = float(page.get_by_label("Shut-in (h)").input_value())
    assert 38.8 < moved < 38.97
    page.get_by_role("button", name="Refit", exact=True).click()
    expect(page.locator("#revisions .list-group-item")).to_have_count(2)
    assert float(page.get_by_role("heading", level=1).inner_text().split()[2]) == approx(moved, abs=1e-3)
