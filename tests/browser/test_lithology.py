import lasio
import numpy as np
import pytest
from playwright.sync_api import expect

from ml.lithology.demo import wav
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import simulate
from tests import drilled


def test_from_a_log_and_a_cuttings_table_to_a_model_a_depth_track_and_a_las_file(page, new_well, send):
    page.get_by_role("button", name="Metric").click()
    send(
        {
            "run.wav": drilled.vibration(),
            "rig.csv": drilled.drilling_log(),
            "cuttings.csv": drilled.cuttings(),
        }
    )
    expect(page.locator("#files a").filter(has_text="Done")).to_have_count(3)
    page.locator("#files a").filter(has_text="cuttings.csv").click()
    page.get_by_role("link", name="Use as labels").click()
    expect(page.get_by_label("Sst, fine, grey")).to_have_value("sandstone")
    expect(page.get_by_label("Sandstone and shale bands")).to_have_value("")
    page.get_by_role("button", name="Import as labels").click()

    page.get_by_label("Clock offset").fill(str(drilled.LEAD_IN_S))
    page.get_by_role("button", name="Tie to the drilling log").click()
    expect(page.locator("#tie")).to_contain_text("1,000.00 to 1,001.50 m")
    depth_page = page.url
    page.get_by_role("link", name="Training").click()
    page.get_by_role("button", name="Train a model").click()
    expect(page.locator("#versions")).to_contain_text("baseline")

    page.goto(depth_page)
    expect(page.locator("#tops tbody tr")).to_have_count(len(drilled.BEDS))
    expect(page.locator("#gradcam image").first).to_be_attached()
    rock = page.locator('#depth-track .nsewdrag[data-subplot="x2y"]')
    height = rock.bounding_box()["height"]
    rock.click(position={"x": 10, "y": height * 0.92}, force=True)
    expect(page.locator("#window h3")).to_have_text("Shale")

    page.get_by_role("button", name="Drag to label").click()
    rock.hover(position={"x": 10, "y": height * 0.2}, force=True)
    box = rock.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 10, box["y"] + height * 0.3, steps=3)
    page.mouse.up()
    expect(page.get_by_label("Base (m)")).to_have_value("1000.45")
    page.get_by_label("Rock", exact=True).fill("coal")
    page.get_by_role("button", name="Add label").click()
    expect(page.locator("#labels tbody tr").first).to_contain_text("Coal")

    with page.expect_download() as download:
        page.get_by_role("link", name="Export LAS").click()
    las = lasio.read(download.value.path())

    def named(curve, depth):
        return las.params[f"LITH{las[curve][abs(las.index - depth).argmin()]:.0f}"].value

    assert las.index[[0, -1]] == pytest.approx([1000, 1001.5])
    assert [named("LITH", (top + base) / 2) for top, base, _ in drilled.BEDS] == [b[2] for b in drilled.BEDS]
    assert named("LABEL", 1000.4) == "coal"


def test_the_chosen_window_is_marked_beside_a_fault(page, new_well, send):
    samples = simulate([Stretch("fine gravel sandstone", 6)], np.random.default_rng(1)).samples
    samples[:, -20_000:] = 0
    send({"dead-end.wav": wav(samples)})
    page.get_by_role("button", name="Preview rock names").click()
    expect(page.locator("#gradcam image").first).to_be_attached()
    page.get_by_role("button", name="Next window").click()
    expect(page.locator("#window")).to_contain_text("1 to 2 s")
    expect(page.locator("#waveform .shapelayer path")).to_have_count(2)
    assert page.evaluate("waveform.layout.shapes.map((shape) => shape.name ?? shape.x0)") == ["Dead", 1]
