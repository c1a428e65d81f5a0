"""From a table and a search to a report, in Chromium."""

import re

from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection, Draft
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from stylekit.core.analysis import Part
from tests.e2e.browsing import (
    button,
    card,
    choose,
    images,
    link,
    menu,
    open_options,
    settle,
    sources,
)
from tests.library import stock_list
from tests.support import wait_until


def downloaded(page, name):
    settle(page)
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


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


def test_a_report_keeps_its_draft_and_albums_are_compared_and_followed(app, page):
    page.goto(f"{app}/report?collection=library&album=clients/first/&source=Sample")
    page.get_by_label("Notes").fill("<b>Dear Ann</b>")
    tiles = page.locator("[class*=st-key-suggestion-] img")
    swapped = tiles.first.get_attribute("src")
    album = Album.of_folder(Collection("library"), "clients/first")
    wait_until(lambda: Drafts(album).load().notes, 30)  # with the cursor still in them
    settle(page)
    button(page, "Swap").first.click()
    expect(tiles.first).not_to_have_attribute("src", swapped)
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    report = downloaded(page, "Download the summary").read_text(encoding="utf-8")
    link(page, "Edit it").click()
    assert "&lt;b&gt;Dear Ann" in report
    assert (tiles.first.get_attribute("src") in report, swapped in report) == (True, False)
    link(page, "Back to the album").click()
    link(page, "Trends").click()
    expect(page.locator(".xtick")).to_have_text(["2023(22)", "2024(22)"])
    link(page, "Back to the album").click()
    link(page, "Compare").click()
    choose(page, "Album B", "clients/second/")
    page.locator("a.difference").first.click()
    page.locator("[class*=st-key-grid-behind] img").first.click()
    expect(link(page.get_by_role("dialog"), "Find matches")).to_be_visible()


def test_browsing_and_going_back_change_nothing_in_a_report(app, page):
    library = Collection("library")
    library.set_sources(["lookbook"])
    drafts = Drafts(Album.of_folder(library, "clients/first"))
    page.goto(f"{app}/albums?collection=library&album=clients/first/&source=Sample")
    link(page, "Edit it").click()
    open_options(page, button(page, "Filter the source"))
    page.locator(".st-key-facets-source a.chip").first.click()
    wait_until(lambda: len(drafts.load().source) == 3, 30)
    chosen = drafts.load().source
    page.keyboard.press("Escape")
    choose(page, "Suggest from", "library / lookbook")
    assert drafts.load().source == ("library", "lookbook")
    choose(page, "Suggest from", "Sample")
    assert drafts.load().source == chosen
    for _ in range(3):
        page.go_back()
        settle(page)
    page.get_by_label("Notes").press_sequentially(
        "Start with the boots, and then find a coat.", delay=50
    )
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Albums")
    choose(page, "Suggest from", "library / lookbook")
    expect(page.get_by_text("has those that you chose from Sample")).to_be_visible()
    link(page, "Edit it").click()
    expect(page.get_by_role("combobox", name="Suggest from")).to_have_value("Sample")
    assert drafts.load().source == chosen
    assert drafts.load().notes == "Start with the boots, and then find a coat."


def test_a_saved_filter_that_no_longer_works_can_be_taken_away(app, page):
    library = Collection("library")
    library.set_sources(["lookbook"])
    style = library.lookbook().by_share[0]
    drafts = Drafts(Album.of_folder(library, "clients/first"))
    source = ("library", "lookbook", f"style={style.name}", "brand=Acme")  # and no table
    drafts.save(Draft(notes="Boots first.").supplied_from(source))
    library.rename_style(style.id, "Noir")
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    expect(page.get_by_text("no longer works")).to_be_visible()
    link(page, "Edit it").click()
    link(page, "Remove brand: Acme").click()
    expect(page.get_by_label("Notes")).to_have_value("Boots first.")
    assert drafts.load().source == ("library", "lookbook", "style=Noir")
