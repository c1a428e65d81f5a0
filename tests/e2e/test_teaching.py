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


def places(page):
    """Each photo of the page, with where it is."""
    return page.locator("[class*=st-key-grid-] a").evaluate_all(
        "links => links.map(a => [a.dataset.outfit, a.getBoundingClientRect().x, a.offsetTop])"
    )


def test_quick_answers_all_count_once_and_no_photo_moves(app, page):
    library = Collection("library")
    style = library.lookbook().by_share[0]
    page.goto(f"{app}/teach?collection=library&style={style.id}")
    expect(images(page, "taught").first).to_be_visible()
    settle(page)
    before, threshold = places(page), page.locator(".st-key-undo")
    asked = [digest for digest, *_ in before[:6]]
    gallery = page.locator(".st-key-grid-taught")
    button(gallery, "Not this").first.dblclick()
    expect(threshold).to_contain_text("no to 1 photo. 1 outfit went out, and none came in.")
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{style.size - 1} outfits")
    expect(gallery.get_by_text("Out", exact=True)).to_have_count(1)

    # With no wait for the server between them.
    page.evaluate("""async () => {
      const cells = document.querySelectorAll(".st-key-grid-unsure .answers")
      for (let at = 0; at < cells.length; at++) {
        for (const _ of [1, 2]) cells[at].children[at % 2].click()
        await new Promise((resolve) => setTimeout(resolve, 15 * at))
      }
    }""")
    expect(page.locator(".st-key-grid-unsure [aria-pressed=true]")).to_have_count(6)
    settle(page)
    given = {v.picture: v.yes for v in library.lookbook().scheme.labels(style.id)}
    assert [given[digest] for digest in asked] == [True, False] * 3
    assert len(library.lessons.all()) == 7
    assert places(page) == before
    expect(page.get_by_test_id("stAlert")).to_have_count(0)

    button(page, "Next photos").dblclick()
    expect(page.locator(".st-key-grid-unsure [aria-pressed=true]")).to_have_count(0)
    expect(gallery.get_by_text("Out", exact=True)).to_have_count(0)
    button(page, "Wider").dblclick(delay=60)
    expect(threshold).to_contain_text("wider")
    settle(page)
    assert len(library.lessons.all()) == 8

    Teacher(library).hide(library.lookbook().by_share[-1])  # as another tab might
    button(page, "Undo").click()
    expect(threshold).to_contain_text("no longer the last change")
    settle(page)
    expect(images(page, "taught").first).to_be_visible()
    expect(link(page, "Albums")).to_be_visible()
    button(page, "Dismiss").click()
    expect(threshold).to_be_hidden()


def test_a_callback_that_fails_in_the_dialog_says_so_there(app, page):
    library = Collection("library")
    book = library.lookbook()
    style, digest = book.by_share[0], book.digests[book.shown[0]].decode()
    page.goto(f"{app}/?collection=library&style={style.id}&outfit={digest}")
    dialog = page.get_by_role("dialog")
    expect(button(dialog, "Add to favourites")).to_be_visible()
    settle(page)
    library._database.rows(
        "CREATE TRIGGER refuse BEFORE INSERT ON edits BEGIN SELECT RAISE(ABORT, 'not now'); END"
    )
    button(dialog, "Add to favourites").click()
    expect(dialog.get_by_test_id("stAlert")).to_contain_text("not now")
    expect(button(dialog, "Add to favourites")).to_be_visible()
    expect(images(page, "gallery").first).to_be_attached()


def test_bookmarks_follow_a_merge_and_say_when_a_style_is_hidden(app, page):
    library = Collection("library")
    book = library.lookbook()
    first, second, third, hidden, _ = book.by_share
    library.rename_style(first.id, "Both")
    Teacher(library).merge(first, second)
    Teacher(library).hide(hidden)
    merged = f"{second.name} has been merged into Both."
    page.goto(f"{app}/mix?collection=library&mix={second.id}-30_{third.id}-70_{hidden.id}-50")
    expect(page.get_by_text(f"{merged} {hidden.name} is hidden.")).to_be_visible()
    expect(page.locator(".ends")).to_contain_text("30%Both")
    like = book.digests[book.gallery(third)[0]].decode()
    keep = f"like={like}&piece=shoes&use=Keep this, change the rest"
    for path, shown in [
        (f"/?style={second.id}", page.get_by_role("heading", level=1, name="Both")),
        (f"/teach?style={second.id}", page.get_by_role("heading", name="Is this Both?")),
        (f"/match?toward={second.id}&{keep}", page.locator(".st-key-toward [value=Both]")),
        (f"/albums?slice={second.id}", link(page, "All slices")),
    ]:
        page.goto(f"{app}{path}&collection=library")
        expect(page.get_by_text(merged)).to_be_visible()
        expect(shown).to_be_visible()
