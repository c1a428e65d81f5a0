"""A client's report and its draft, in Chromium."""

from playwright.sync_api import expect

from stylekit import Collection, Draft
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from tests.e2e.browsing import (
    button,
    choose,
    click_slice,
    downloaded,
    images,
    link,
    menu,
    open_options,
    settle,
)
from tests.support import wait_until


def test_an_albums_pie_suggestions_and_report(app, page):
    page.goto(f"{app}/collections?collection=library")
    choose(page, "Offer as a source", "lookbook/")
    page.keyboard.press("Escape")
    menu(page, "Albums")
    choose(page, "Album", "clients/first/")
    expect(page.get_by_text("44 outfits. Click a slice")).to_be_visible()
    expect(page.locator(".xtick")).to_have_text(["202322 outfits", "202422 outfits"])
    slices = page.locator(".sunburstlayer .slice")
    expect(page.locator(".style-heading")).to_have_count(slices.count())
    click_slice(page, 1)
    expect(page.locator(".style-heading")).to_have_count(1)
    expect(images(page, "suggested-0")).to_have_count(0)
    open_options(page, page.get_by_role("combobox", name="Suggest from"))
    expect(page.get_by_role("option")).to_have_text(["library / lookbook", "Sample"])
    page.get_by_role("option").first.click()
    expect(images(page, "suggested-0").first).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        button(page, "report on").click()
    assert "<h2>Suggestions</h2>" in download.value.path().read_text(encoding="utf-8")
    assert download.value.suggested_filename == "first style summary.html"
    choose(page, "Compare with", "clients/second/")
    expect(page.get_by_text("22 outfits. Click a slice")).to_be_visible()
    expect(page.locator(".sunburstlayer:has(.slice)")).to_have_count(2)
    settle(page)
    with page.expect_download() as download:
        button(page, "report on").last.click()
    assert download.value.suggested_filename == "second style summary.html"


def edit(page, section):
    page.locator(".st-key-report-section").get_by_text(section, exact=True).click()
    settle(page)


def test_a_report_is_edited_beside_its_preview_and_keeps_its_draft(app, page):
    album = Album.of_folder(Collection("library"), "clients/first")
    page.goto(f"{app}/report?collection=library&album=clients/first/&source=Sample")
    preview = page.frame_locator(".st-key-preview iframe")
    page.get_by_label("Notes").fill("<b>Dear Ann</b>")
    wait_until(lambda: Drafts(album).load().notes, 30)  # with the cursor still in them
    settle(page)
    cover = preview.locator("#cover img").first.get_attribute("src")
    button(page, "Not this").first.click()
    expect(preview.locator("#cover img").first).not_to_have_attribute("src", cover)
    edit(page, "Suggestions")
    photos = preview.locator("#suggestions img")
    swapped = photos.first.get_attribute("src")
    button(page, "Swap").first.click()
    expect(photos.first).not_to_have_attribute("src", swapped)
    settle(page)
    page.get_by_role("textbox", name="Caption").first.fill("<i>For Sundays</i>")
    expect(preview.get_by_text("<i>For Sundays</i>")).to_be_in_viewport()
    kept = photos.first.get_attribute("src")

    page.locator("[class*=st-key-entry-] a").last.click()
    button(page.get_by_role("dialog"), "Add to a client").click()
    button(page, "library / clients/first").first.click()
    expect(page.get_by_text("Added to library / clients/first")).to_be_visible()
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    report = downloaded(page, "report on").read_text(encoding="utf-8")
    assert "&lt;b&gt;Dear Ann" in report and "&lt;i&gt;For Sundays" in report
    assert (kept in report, swapped in report, cover in report) == (True, False, False)
    link(page, "Edit it").click()
    edit(page, "Outfits")
    expect(preview.locator("#outfits img")).to_have_count(1)
    button(page, "Remove").click()
    expect(preview.locator("#outfits img.board")).to_have_count(2)  # those that we put together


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
