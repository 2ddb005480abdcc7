"""Every page, in headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from thence.server import rendering

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, client):
    """It fails on any script error, and on any request to another host."""
    problems, address = [], str(client.base_url)
    with browser.new_context(base_url=address, locale="en-GB") as context:
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(address) or problems.append(r.url))
        yield page
    assert not problems


def test_from_a_story_to_an_article_and_its_evidence(page):
    page.goto("/")
    page.locator(".story").first.click()
    expect(page.locator(".tone tbody tr")).to_have_count(4)
    entry = page.locator(".timeline li", has_text="justice.arrest").first
    entry.locator("summary").click()
    entry.locator("blockquote a").first.click()
    expect(page.locator(":target")).to_contain_text("justice.arrest")
    expect(page.locator(".diagram .key").first).to_be_visible()
    expect(page.locator("#next li")).to_have_count(8)
    page.get_by_role("link", name="Side by side").first.click()
    expect(page.locator(".pair mark", has_text="Okoro").first).to_be_visible()


def test_pasting_and_searching_from_the_keyboard(page):
    page.goto("/read")
    for key in ("Tab", "Enter", "Tab", "Tab"):  # skip to the content, past the example
        page.keyboard.press(key)
    page.keyboard.type("Police arrested Lee.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#next")).to_contain_text("Lee is charged")
    page.reload()
    expect(page.locator(".text mark")).to_have_text("arrested")
    page.goto("/search")
    page.get_by_label("Words").fill("地震")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(1)
    page.get_by_label("From").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("soon")


def test_an_edge_opens_its_sentences(page):
    page.goto("/graph")
    page.get_by_role("link", name="arrest", exact=True).click()
    page.locator("a.figure").first.click()
    expect(page.locator("blockquote", has_text="arrest").first).to_be_visible()


def test_dropped_files_are_read_and_added(page):
    for path, result in (("/read", ".text mark"), ("/add", ".counts")):
        page.goto(path)
        page.evaluate("""() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["A baker in Oslo won a prize."], "prize.txt"));
            dispatchEvent(new DragEvent("drop", {dataTransfer}));
        }""")
        expect(page.locator(result).first).to_be_visible(timeout=30_000)
    expect(page.locator(".counts div").first).to_have_text("1added")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_markup_stays_text_and_every_page_fits_a_phone(page, client, markup, lang):
    first, second = (hit["id"] for hit in client.get("/api/search?words=Vance").json()["items"])
    stories = client.get("/api/stories").json()["items"]
    story = next(one["id"] for one in stories if first in one["documents"])
    pasted = client.post("/read", data={"text": f"Lee wrote {markup}.", "title": markup})
    showing = [
        "/stories",
        f"/stories/{story}",
        pasted.headers["location"],
        rendering.url("/article", id=first),
        rendering.url("/compare", a=first, b=second),
        rendering.url("/search", words="Vance"),
        rendering.url("/edge", source="arrest:", target="charge:"),
        rendering.url("/article", id=markup),
    ]
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/add?lang={lang}")
    for path in (*showing, rendering.url("/graph", event=markup), "/read", "/add"):
        page.goto(path)
        assert page.locator("html").get_attribute("lang") == lang
        assert page.locator("main script, main img").count() == 0, path
        assert page.evaluate("[window.hacked, document.body.scrollWidth]") == [None, 360], path
        assert path not in showing or "<script>" in page.locator("main").inner_text(), path


def test_every_label_has_its_chinese():
    folder = Path(rendering.__file__).parents[1]
    sources = "".join(file.read_text("utf-8") for file in folder.glob("*/templates/*.html"))
    labels = re.findall(r"""(?:_|empty)\(["']([^"']+)["'][,)]""", sources)
    assert len(labels) > 60
    assert set(labels) <= set(rendering._chinese())
