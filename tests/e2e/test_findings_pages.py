"""Findings, comparisons and trends, in Chromium."""

from playwright.sync_api import expect

from tests.e2e.browsing import (
    choose,
    link,
)


def test_albums_are_compared_and_followed(app, page):
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    link(page, "Trends").click()
    expect(page.locator(".xtick")).to_have_text(["2023(22)", "2024(22)"])
    link(page, "Back to the album").click()
    link(page, "Compare").click()
    choose(page, "Album B", "clients/second/")
    page.locator("a.difference").first.click()
    page.locator("[class*=st-key-grid-behind] img").first.click()
    expect(link(page.get_by_role("dialog"), "Find matches")).to_be_visible()
