"""Teaching and the map, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.errors import StylekitError
from stylekit.locations import datasets
from stylekit.teaching import Teacher
from tests.e2e.browsing import button, choose, images, link, settle, upload_in_form
from tests.support import require, wait_until


def test_a_style_is_taught_refined_merged_and_undone(app, photos, page):
    name, library = "**Mine** <b>$1$", Collection("library")
    page.goto(f"{app}/?collection=library")
    link(page, "Teach a style or word").click()
    page.get_by_label("Its name").fill(name)
    upload_in_form(page, *photos[:3], photos[150])
    button(page, "Teach it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{name} ")
    settle(page)
    unsure = page.locator(".st-key-grid-unsure a").first.get_attribute("data-outfit")
    button(page, "Yes").first.click()
    expect(page.locator(".st-key-undo")).to_contain_text("yes to 1 photo")
    book = library.lookbook()
    assert book.style_of(book.theta[book.rows_of([unsure])[0]]).name == name
    link(page, "See the style").click()
    button(page, "Merge, split or hide").click()
    choose(page, "Merge with", next(s.name for s in library.lookbook().styles if s.name != name))
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator(".st-key-undo")).to_contain_text("Merged")
    assert len(library.lookbook().styles) == 5
    button(page, "Undo").click()
    wait_until(lambda: len(library.lookbook().styles) == 6, 30)

    settle(page)
    images(page, "gallery").first.click()
    button(page, "Correct").click()
    choose(page, "Its words", "Bottom: kilt")
    page.keyboard.press("Tab")
    button(page, "Save the words").click()
    expect(page.get_by_role("dialog").locator(".words .chip", has_text="kilt")).to_be_visible()
    button(page.get_by_role("dialog"), "Undo").click()
    expect(page.get_by_role("dialog").locator(".words .chip", has_text="kilt")).to_have_count(0)


def test_the_map_shows_a_photo_and_teaches_from_a_lasso(app, page):
    page.goto(f"{app}/map?collection=library")
    page.wait_for_selector("[data-ready]")
    settle(page)
    expect(page.locator(".scatterlayer .point")).to_have_count(110)
    expect(page.locator(".annotation")).to_have_count(5)
    page.locator(".scatterlayer .point").last.hover(force=True)
    expect(page.locator("figure img")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("dialog").get_by_text("Find matches")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    box = page.locator(".js-plotly-plot").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 12)
    page.mouse.down()
    for across, down in ((0.5, 0.03), (0.5, 0.99), (0.002, 0.99)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
    page.mouse.up()
    expect(page).to_have_url(re.compile("area="))
    page.reload()
    expect(page.get_by_role("heading", name=re.compile(r"^\d\d outfits selected"))).to_be_visible()
    button(page, "Teach from these").click()
    page.get_by_label("Its name").fill("Left")
    button(page, "Teach it").click()
    expect(images(page, "taught").first).to_be_visible()
    assert Collection("library").lookbook().style_called("Left").size >= 12


def test_a_name_must_mean_something_and_saris_claim_few_street_outfits(home):
    teacher = Teacher(Collection())
    with pytest.raises(StylekitError, match="cannot tell what 'Client 4' looks like"):
        teacher.teach_style("Client 4")
    assert teacher.teach_style("Gorpcore").size > 10
    require((saris := datasets() / "world" / "sari").is_dir(), f"{saris} is missing")
    assert teacher.teach_style("Sari", sorted(saris.iterdir())[:5]).size < 10
