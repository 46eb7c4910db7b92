"""One running Wellread, with its admin signed in to a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import Site, program

PASSWORD = "rotary-table-7"
expect.set_options(timeout=90_000)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")).up() as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def signed_in(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome")
        )
        window = {"base_url": site.url, "viewport": {"width": 1280, "height": 900}}
        context = browser.new_context(**window)
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto("/")
        expect(page.get_by_text("one-time set-up link")).to_be_visible()
        page.goto(site.setup_link)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Create admin").click()
        expect(page.get_by_role("heading", name="Projects")).to_be_visible()
        session = context.storage_state()
        context.close()
        yield lambda: browser.new_context(storage_state=session, **window)
        browser.close()


@pytest.fixture
def page(signed_in, site):
    """A tab that fails its test on any console error, or any request to another site."""
    context = signed_in()
    context.set_default_timeout(90_000)
    page = context.new_page()
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: r.url.startswith((site.url, "data:", "blob:")) or faults.append(r.url))
    yield page
    context.close()  # closing only the page can hang if it is navigating
    assert faults == []


@pytest.fixture
def new_well(page, request):
    """The address of an empty well in a project of its own, with its page open."""
    page.goto("/")
    page.get_by_label("Project name").fill(request.node.name[:100])
    page.get_by_role("button", name="Create project").click()
    page.get_by_label("Well name").fill("W-1")
    page.get_by_role("button", name="Add well").click()
    expect(page.get_by_text("Choose files")).to_be_visible()
    page.wait_for_load_state()
    return page.url


@pytest.fixture
def send(page):
    """`send({name: content})` chooses files on the open well page."""

    def choose(files):
        page.wait_for_load_state()
        page.locator("input[type=file]").set_input_files(
            [
                {
                    "name": name,
                    "mimeType": "application/octet-stream",
                    "buffer": c.encode() if isinstance(c, str) else c,
                }
                for name, c in files.items()
            ]
        )

    return choose
