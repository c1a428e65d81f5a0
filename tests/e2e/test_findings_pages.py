"""Findings, comparisons and trends, in Chromium."""

import re

from PIL import Image
from playwright.sync_api import expect

from tests.e2e.browsing import (
    choose,
    images,
    link,
)


def test_albums_are_compared_and_followed(app, page):
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    link(page, "Trends").click()
    expect(page.locator(".xtick")).to_have_text(["2023(22)", "2024(22)"])
    link(page, "Back to the album").click()
    link(page, "Compare").click()
    choose(page, "Album B", "clients/second/")
    page.get_by_role("link", name="rows, and the method").click()
    expect(page.locator("a.difference .colour").first).to_be_visible()
    page.locator("a.difference").first.click()
    page.locator("[class*=st-key-grid-behind] img").first.click()
    expect(link(page.get_by_role("dialog"), "Find matches")).to_be_visible()


def test_a_collections_findings_lead_to_their_photos_and_download_as_slides(app, page):
    page.goto(f"{app}/findings?collection=Sample")
    page.locator("a.figure").first.click()
    expect(images(page, "behind")).to_have_count(12)
    assert not re.search(r"\byour?\b", page.get_by_test_id("stMain").inner_text(), re.IGNORECASE)
    with page.expect_download() as download:
        page.locator("[class*=st-key-slide-style] button:visible").first.click()
    assert Image.open(download.value.path()).size == (1920, 1080)
