"""Searching a collection that has a table, in Chromium."""

import re

from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.core.analysis import Part
from tests.e2e.browsing import (
    button,
    card,
    choose,
    downloaded,
    images,
    link,
    menu,
    open_options,
    settle,
    sources,
)
from tests.library import stock_list
from tests.support import wait_until


def test_a_table_captions_and_narrows_a_search_whose_chips_can_be_changed(app, page):
    library = Collection("library")
    page.goto(f"{app}/collections?collection=library")
    card(page, "library").get_by_text("Table of names").click()
    file = {"name": "stock.csv", "mimeType": "text/csv", "buffer": stock_list(library.folder)}
    page.locator("[class*=st-key-table] input[type=file]").set_input_files(file)
    expect(page.get_by_text("110 of 111 rows found")).to_be_visible()
    menu(page, "Mix")
    button(page, "Filter").click()
    choose(page, "Narrow by", "Brand")
    link(page, "Acme (36)").click()
    expect(page.get_by_text("36 of 110 outfits")).to_be_visible()
    page.keyboard.press("Escape")
    menu(page, "Match a photo")
    page.get_by_text("Sentence", exact=True).click()
    page.get_by_label("Describe an outfit").fill("trousers, no sunglasses, under 900")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="These meet only some")).to_be_visible()
    captions = page.locator(".st-key-grid-matches .caption").all_inner_texts()
    prices = [int(re.fullmatch(r"Item <(\d+)>\s+\$\1", own)[1]) for own in captions]
    assert prices
    assert all(price % 3 == 0 and price < 900 for price in prices)
    without = sources(page, "matches")
    link(page, "Flip no sunglasses").click()
    wait_until(lambda: not set(sources(page, "matches")) & set(without), 30)
    open_options(page, button(page, "Download"))
    assert min(Image.open(downloaded(page, "moodboard")).size) > 1000


def test_a_click_on_a_garment_searches_by_it(app, page):
    outfit = Collection().search("plain long coat")[:1][0].tile.outfit
    page.goto(f"{app}/match?collection=Sample&like={outfit.digest}")
    settle(page)
    box, mask = page.locator(".portrait").bounding_box(), outfit.analysis.mask((20, 25))
    inside = [(x, y) for y in range(25) for x in range(20) if mask.getpixel((x, y)) == Part.OUTER]
    x, y = inside[len(inside) // 2]
    page.mouse.click(
        box["x"] + box["width"] * (x + 0.5) / 20, box["y"] + box["height"] * (y + 0.5) / 25
    )
    expect(page).to_have_url(re.compile("piece=outer"))
    page.get_by_text("Goes with").click()
    expect(images(page, "worn")).to_have_count(8)
    expect(images(page, "with-shoes")).to_have_count(4)
    page.get_by_text("Keep this, change the rest").click()
    expect(page.get_by_role("slider", name="How far")).to_be_visible()
    expect(images(page, "matches")).to_have_count(12)
