"""Rename offers other names that fit, in Chromium."""

from playwright.sync_api import expect

from stylekit import Collection
from tests.e2e.browsing import button


def test_a_runner_up_becomes_the_name_with_a_click(app, page):
    lookbook = Collection("library").lookbook()
    offers = {s.id: lookbook.galleries.other_names(s, lookbook.styles) for s in lookbook.by_share}
    style_id, (first, *_) = max(offers.items(), key=lambda offer: len(offer[1]))
    page.goto(f"{app}/?collection=library&style={style_id}")
    button(page, "Rename").click()
    page.get_by_test_id("stPopoverBody").get_by_text(first, exact=True).click()
    button(page, "Save").click()
    expect(page.get_by_role("heading", name=first)).to_be_visible()
    assert Collection("library").lookbook().typed_names[style_id] == first
