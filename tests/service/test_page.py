"""The page in headless Chromium."""

from contextlib import closing

import pytest
import yaml
from playwright.sync_api import expect

from tests.service.servers import CSV

RUN = {"timeout": 90_000}


@pytest.fixture
def page(browser, server):
    with closing(browser.new_context()) as context:
        page, crashes, requests = context.new_page(), [], []
        page.on("pageerror", lambda error: crashes.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(server.link)
        yield page
    assert not crashes
    assert all(url.startswith((str(server.base_url), "data:", "blob:")) for url in requests)
    assert not any(server.token in url for url in requests[1:])


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def press(page, target, key="Enter"):
    expect(target).to_be_visible()
    tab_to(page, target)
    page.keyboard.press(key)


def test_from_upload_to_report_by_keyboard(page, server):
    with page.expect_file_chooser() as chooser:
        press(page, page.get_by_label("Data file"), "Space")
    chooser.value.set_files({"name": "typed.csv", "mimeType": "text/csv", "buffer": CSV})
    expect(page.get_by_label("Role of q6")).to_have_value("segment_on", **RUN)
    expect(page.locator("#columns")).to_contain_text("<img src=x onerror=alert(1)>")
    press(page, page.locator("#k"), "3")
    press(page, page.get_by_label("Report language"), "ArrowDown")
    press(page, page.get_by_label("Role of q6"), "ArrowDown")
    press(page, page.get_by_role("button", name="Run", exact=True))

    expect(page.locator("#state")).to_contain_text("3 segments", **RUN)
    report = page.frame_locator("iframe")
    expect(report.locator("html")).to_have_attribute("lang", "ja", **RUN)
    expect(report.locator(".js-plotly-plot").first).to_be_visible(**RUN)
    with page.expect_download() as download:
        press(page, page.get_by_role("link", name="↓ Study"))
    study = yaml.safe_load(download.value.path().read_bytes())
    assert (study["segment_on"], study["describe_with"]) == (["q1", "q2", "q3", "q4", "q5"], ["q6", "region"])

    page.locator("#run h2").focus()
    press(page, page.locator("#again-k"), "4")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_contain_text("4 segments", **RUN)
    page.reload()
    expect(page.locator("#state")).to_contain_text("4 segments", **RUN)
    assert server.token not in page.url
    listed = page.get_by_role("navigation", name="Runs").get_by_role("link", name="typed.csv")
    expect(listed).to_have_count(2)
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, page.get_by_role("button", name="Delete"))
    expect(listed).to_have_count(1)


def test_the_report_has_none_of_the_pages_powers(page, server, done):
    page.locator(f"a[href='#{done}']").click()
    report = page.frame_locator("iframe").locator("h1")
    expect(report).to_be_visible(**RUN)
    seen = report.evaluate(
        """() => Promise.all([
            () => parent.sessionStorage.token, () => sessionStorage.token, () => fetch("/runs"), () => document.referrer
        ].map(async (read) => { try { return String(await read()) } catch { return "refused" } }))"""
    )
    assert seen == ["refused", "refused", "refused", ""]


def test_a_dropped_file_that_cannot_be_read_is_explained(page):
    dropped = page.evaluate_handle(
        "() => { const made = new DataTransfer(); made.items.add(new File(['%PDF'], 'notes.pdf')); return made }"
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#fault")).to_contain_text("notes.pdf is not a CSV", **RUN)
