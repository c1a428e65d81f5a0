"""The Collections page, in Chromium."""

import os
import re
import shutil

from playwright.sync_api import expect

from stylekit import Collection, Settings
from stylekit.store import removed
from stylekit.store.layout import folder_of
from tests.e2e.browsing import (
    HOLD,
    button,
    card,
    choose,
    images,
    link,
    menu,
    settle,
    upload_in_form,
)
from tests.library import stock_list
from tests.support import wait_until


def test_add_cancel_rescan_refit_and_remove_a_collection(app, page, folder, photos):
    for photo in photos[4:16]:
        shutil.copyfile(photo, folder / photo.name)
    (folder / "empty.jpg").touch()
    page.goto(f"{app}/collections")
    page.get_by_role("textbox", name="Folder").fill("/no/such/place")
    button(page, "Find its styles").click()
    expect(page.get_by_text("There is no folder at")).to_be_visible()
    page.get_by_role("textbox", name="Folder").fill(f'"{folder}/"')
    button(page, "Find its styles").click()
    expect(page.get_by_text("my photos: Analysing photos")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_text("What was done so far is kept")).to_be_visible()
    mine = card(page, "my photos")
    expect(mine).to_contain_text("Rescan carries on")
    button(page, "Carry on").click()
    expect(button(page, "Cancel")).to_be_visible()
    menu(page, "Mix")
    expect(mine).to_have_count(0)
    choose(page, "Collection", "Sample")
    expect(images(page, "mix")).to_have_count(12)
    menu(page, "Collections")
    expect(mine).to_contain_text("16 outfits")
    expect(mine).to_contain_text("1 file skipped")
    button(mine, "Number of styles").click()
    page.get_by_role("spinbutton").locator("visible=true").fill("20")
    button(page, "Find this many").locator("visible=true").click()
    expect(page.get_by_text("20 styles take 60 different photos")).to_be_visible()
    page.get_by_role("spinbutton").locator("visible=true").fill("3")
    button(page, "Find this many").locator("visible=true").click()
    expect(mine).not_to_contain_text("borrowed")
    wait_until(lambda: not button(page, "Cancel").count())
    assert Collection("my photos").settings == Settings(3)
    Collection("my photos").fit(Settings(2))  # by another process, as far as the app knows
    page.reload()
    button(mine, "Number of styles").click()
    expect(page.get_by_text("Now: 2.")).to_be_visible()
    button(page, "Let the photos decide").locator("visible=true").click()
    expect(mine).to_contain_text("borrowed from the sample")
    assert Collection("my photos").settings == Settings()
    button(mine, "Remove").click()
    button(page, "Remove this collection").locator("visible=true").click()
    expect(mine).to_contain_text("was removed")
    assert len(list(folder.iterdir())) == 17


def test_clicking_on_removes_nothing_more_and_a_removal_can_be_undone(app, folder, page):
    Collection.from_folder(folder, "first")
    page.goto(f"{app}/collections")
    first = card(page, "first")

    def remove():
        settle(page)
        button(first, "Remove").click()
        confirm = button(page, "Remove this collection").locator("visible=true")
        expect(page.get_by_text("Remove first, with its styles")).to_be_visible()
        settle(page)
        confirm.hover()
        for _ in range(3):
            page.mouse.down()
            page.mouse.up()
            settle(page)
        expect(confirm).to_have_count(0)
        expect(first).to_contain_text("You can undo that until")
        page.keyboard.press("Escape")
        assert Collection.names() == ["library", "Sample"]

    remove()
    button(first, "Undo").click()
    expect(first).to_contain_text("4 outfits")
    remove()
    button(first, "Delete now").click()
    button(page, "Delete for good").click()
    expect(first).to_have_count(0)
    assert not removed.restorable()
    page.get_by_role("textbox", name="Folder").fill(str(folder))
    page.get_by_role("textbox", name="Name", exact=True).fill("first")
    button(page, "Find its styles").click()
    expect(first).to_contain_text("4 outfits")


def test_a_click_before_the_controls_have_loaded_changes_no_setting(app, page):
    library, held = Collection("library"), []
    library.set_sources(["clients"])
    library.set_shared(True)
    scripts = re.compile(r"/(Selectbox|Multiselect|Checkbox)\.")
    page.route(scripts, lambda route: held.append(route))
    page.goto(f"{app}/collections")
    expect(card(page, "Sample")).to_contain_text("Table of names")
    page.get_by_role("tab", name="Drop in photos").click()
    expect(page).to_have_url(re.compile("adding=Drop"))
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_visible()
    assert held
    page.unroute(scripts)  # which lets them through
    settle(page)
    button(page, "Add the photos").click()
    expect(page.get_by_text("Drag some photos in first")).to_be_visible()
    settle(page)
    assert (library.sources(), library.shared) == (["clients"], True)


def test_a_rerun_from_before_a_folder_was_renamed_leaves_its_source_mark(app, folder, page):
    photos = list(folder.iterdir())
    (folder / "lookbook").mkdir()
    for photo in photos:
        photo.rename(folder / "lookbook" / photo.name)
    shop = Collection.from_folder(folder, "shop")
    shop.set_sources(["lookbook"])
    with page.expect_websocket() as socket:
        page.goto(f"{app}/collections")
    expect(card(page, "shop")).to_contain_text("lookbook/")
    settle(page)
    page.evaluate(HOLD, ("WebSocket", "send"))  # as the progress bar's reruns can be late
    page.get_by_role("tab", name="Drop in photos").click()
    page.wait_for_function("!!window.release")
    (folder / "lookbook").rename(folder / "looks")
    shop.index()
    card(page, "shop").get_by_text("Table of names").click()
    expect(card(page, "shop")).to_contain_text("looks/")
    settle(page)
    with socket.value.expect_event("framereceived"):
        page.evaluate("window.release()")
    settle(page)
    assert not page.get_by_test_id("stAlertContentError").all_inner_texts()
    assert shop.sources() == ["looks"]


def test_only_a_table_that_differs_is_offered_back(app, page):
    library = Collection("library")
    library.attach_table(("stock.csv", stock := stock_list(library.folder)))
    library.attach_table(("stock.csv", stock.rpartition(b"\n")[0]))
    page.goto(f"{app}/collections")
    card(page, "library").get_by_text("Table of names").click()
    button(page, "Bring back the other stock.csv (111 rows)").click()
    expect(button(page, "Bring back the other stock.csv (110 rows)")).to_be_visible()
    button(page, "Take the table away").click()
    button(page, "Bring back stock.csv").click()
    expect(page.get_by_text("110 of 111 rows found")).to_be_visible()
    settle(page)
    assert not button(page, "Bring back").count()


def test_dropped_photos_become_a_collection(app, page, photos):
    page.goto(f"{app}/collections")
    page.get_by_role("tab", name="Drop in photos").click()
    upload_in_form(page, photos[0], __file__)
    name = page.get_by_role("textbox", name="Collection name")
    name.fill("library")
    button(page, "Add the photos").click()
    expect(page.get_by_text("The name 'library' is in use")).to_be_visible()
    name.fill("Dropped photos")
    button(page, "Add the photos").click()
    expect(page.get_by_text("Not added: test_collections_page.py: not a photo")).to_be_visible()
    mine = card(page, "Dropped photos")
    expect(mine).to_contain_text("1 outfit ·")
    link(mine, "Browse").click()
    expect(page.get_by_text("These are the sample's styles")).to_be_visible()
    menu(page, "Mix")
    expect(page.get_by_text("Choose two or more styles above")).to_be_visible()
    choose(page, "Collection", "library")
    expect(page.get_by_text("Not added")).to_have_count(0)


def test_a_damaged_collection_spares_the_others_and_is_repaired_with_its_edits(app, reposts, page):
    reposts.rename_style(reposts.lookbook().by_share[0].id, "Mine")
    page.goto(f"{app}/?collection=reposts")
    expect(link(page, "Mine")).to_be_visible()
    os.truncate(next(folder_of("library").glob("fits/*/looks")), 100)
    os.truncate(folder_of("reposts") / "collection.sqlite", 9000)
    page.goto(f"{app}/albums?collection=library")
    expect(page.get_by_text("110 outfits. Click a slice")).to_be_visible()
    page.goto(f"{app}/?collection=reposts")
    expect(page.get_by_text("needs repair")).to_be_visible()
    link(page, "Go to Collections").click()
    button(card(page, "reposts"), "Repair").click()
    link(card(page, "reposts"), "Browse").click()
    expect(link(page, "Mine")).to_be_visible()
