"""Back, Forward and reload, in Chromium."""

import re

from playwright.sync_api import expect

from stylekit import Collection
from tests.e2e.browsing import (
    button,
    choose,
    click_slice,
    images,
    link,
    menu,
    settle,
    sources,
    upload,
)


def steps(page):
    return page.evaluate("history.length")


def test_back_returns_to_the_plain_address_and_a_filter_stays_with_its_style(app, page):
    page.goto(app)
    page.locator(".card .name").first.click()
    button(page, "Page 2").click()
    expect(page).to_have_url(re.compile("page=2"))
    page.locator(".related a").first.click()
    expect(page).not_to_have_url(re.compile("page=2"))
    choose(page, "Filter by words", "Overall: plain")
    page.keyboard.press("Escape")
    page.locator(".related a").first.click()
    expect(page.locator(".st-key-filter")).not_to_contain_text("plain")
    for _ in range(5):
        settle(page)
        page.go_back()
    expect(page.get_by_role("heading", name="styles in library")).to_be_visible()
    assert page.url == f"{app}/"


def test_the_menu_and_a_run_of_slider_moves_are_one_step_each(app, page):
    page.goto(f"{app}/?collection=Sample&style=1")
    settle(page)
    before = steps(page)
    menu(page, "Mix")
    assert (steps(page), page.url) == (before + 1, f"{app}/mix?collection=Sample")
    slider = page.get_by_role("slider", name="From")
    slider.focus()
    for pause in (0, 30, 80, 150, 250, 400, 0):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(pause)
    expect(page).to_have_url(re.compile(r"-15_\d+-85"))
    images(page, "mix").first.click()
    expect(page).to_have_url(re.compile(r"-85&outfit="))
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(slider).to_have_value("85")
    page.go_back()
    expect(slider).to_have_value("50")
    assert page.url == f"{app}/mix?collection=Sample"


def test_uploads_outlast_back_reload_and_a_rename_but_only_for_their_browser(app, page, photos):
    page.goto(f"{app}/albums?collection=library")
    choose(page, "Album", "Upload photos")
    upload(page, *photos[150:153])
    summary = page.get_by_text("3 outfits. Click a slice")
    expect(summary).to_be_visible()
    menu(page, "Mix")
    library = Collection("library")
    for style in library.lookbook().styles:
        library.rename_style(style.id, f"Mine {style.id}")
    page.go_back()
    expect(page.locator(".legend")).to_contain_text("Mine")
    page.reload()
    expect(summary).to_be_visible()
    with page.context.browser.new_page() as stranger:
        stranger.goto(page.url)
        expect(stranger.get_by_text("for the browser that sent them")).to_be_visible()
    choose(page, "Collection", "Sample")
    expect(page.get_by_text("2,086 outfits. Click a slice")).to_be_visible()


def test_find_matches_follows_a_sentence_and_a_left_out_photo_is_not_matched(app, page):
    page.goto(f"{app}/match?collection=library&way=Sentence&alike=Alike")
    page.get_by_role("textbox").fill("black coat")
    page.keyboard.press("Enter")
    expect(images(page, "partial").first).to_be_visible()
    found = sources(page, "matches")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("black coat")
    images(page, "matches").first.click()
    link(page, "Find matches").click()
    expect(page.locator(".st-key-portrait-query img")).to_be_visible()
    settle(page)
    assert found[0] not in sources(page, "matches")
    digest = re.search(r"like=(\w+)", page.url)[1]
    Collection("library").set_left_out(digest)
    page.reload()
    expect(page.get_by_text("That photo is not here")).to_be_visible()
    expect(page.locator(".st-key-portrait-query")).to_have_count(0)
    Collection("library").set_left_out(digest, False)


def test_the_pie_and_its_legend_take_turns(app, page):
    page.goto(f"{app}/albums?collection=library")
    legend = page.locator(".legend a")
    for place, by_legend in [(1, False), (0, True), (1, False), (2, False)]:
        settle(page)
        legend.nth(place).click() if by_legend else click_slice(page, place)
        expect(legend.nth(place)).to_have_attribute("aria-current", "true")
        expect(page.locator(".style-heading")).to_have_count(1)


def test_an_address_that_leads_nowhere_shows_nothing_else_in_its_place(app, page):
    for query, message in {
        "albums?collection=library&album=clients/gone/": "moved, renamed or emptied",
        "?collection=library&album=clients/gone/&style=0": "moved, renamed or emptied",
        "match?collection=library&album=Upload+photos&uploads=old": "Uploads are kept for",
        "mix?collection=gone": "There is no collection of this name",
    }.items():
        page.goto(f"{app}/{query}")
        expect(page.get_by_text(message)).to_be_visible()
        expect(page.locator(".tile")).to_have_count(0)
