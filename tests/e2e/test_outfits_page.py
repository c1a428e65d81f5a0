"""Outfits, capsules and changes of style, in a browser."""

import csv
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection, Selection
from stylekit.completing import Saved, Stylist
from stylekit.completing.names import name_of
from tests.e2e.browsing import button, downloaded, link, settle, upload
from tests.library import stock_list


def cards(page):
    return page.locator("[class*=st-key-board-made-]")


def boards(page):
    settle(page)
    return page.locator("[class*=st-key-board-] img.board:not(.choices *)").evaluate_all(
        "images => images.map(image => image.src)"
    )


def photos_in(card):
    addresses = card.locator(".about > a").evaluate_all("links => links.map(link => link.href)")
    return {re.search("outfit=([0-9a-f]+)", address)[1] for address in addresses}


def test_a_clients_outfits_are_swapped_locked_and_saved_and_stay_theirs(app, page):
    library = Collection("library")
    first = library.lookbook(Selection("clients/first"))
    theirs, saved = {d.decode() for d in first.digests[first.shown]}, Saved(Stylist(first))
    (foreign,) = Stylist(library.lookbook(Selection("clients/second"))).pieces("shoes", 1)
    page.goto(f"{app}/outfits?collection=library&album=clients/first/&locked={name_of(foreign)}")
    expect(cards(page)).to_have_count(6)
    dealt = boards(page)
    expect(page.get_by_text("in neither this album nor its source")).to_be_visible()
    assert photos_in(cards(page)) <= theirs

    button(cards(page).nth(1), "Not this").click()
    expect(button(page, "Undo")).to_be_visible()
    button(cards(page).nth(2), "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert boards(page) == dealt
    assert saved.counts() == {"rejected": 1, "saved": 1}
    kept = photos_in(cards(page).nth(2))
    button(page, "Undo").click()
    expect(button(page, "Not this")).to_have_count(5)  # a saved outfit has none
    assert saved.counts() == {"saved": 1}

    cards(page).first.get_by_role("link", name="Swap the").first.click()
    page.locator(".choices a").first.click()
    expect(page.locator(".choices")).to_have_count(0)
    swapped, *others = boards(page)
    assert swapped != dealt[0]
    assert others == dealt[1:]
    cards(page).first.get_by_role("link", name="Lock the").last.click()
    expect(page.locator(".st-key-locked .piece")).to_have_count(1)
    page.reload()
    assert boards(page)[0] == swapped
    (locked,) = photos_in(page.locator(".st-key-locked"))
    assert all(locked in photos_in(card) for card in cards(page).all())
    assert min(Image.open(downloaded(page, "Board (PNG)")).size) > 1000

    page.get_by_role("radio", name="Saved").click()
    expect(button(page, "Remove")).to_have_count(1)
    assert photos_in(page.locator("[class*=st-key-board-saved-]")) == kept
    a, b, *_ = first.files.first_paths(first.shown)
    table = f"outfit,file,region\n1,{a},shoes\n1,{b},lower\n1,<b>gone.jpg,\n".encode()
    upload(page, {"name": "outfits.csv", "mimeType": "text/csv", "buffer": table})
    expect(page.get_by_text("Row 4, <b>gone.jpg")).to_be_visible()
    button(page, "Forget 1 imported outfit").click()
    expect(page.get_by_text("Row 4")).to_have_count(0)
    assert saved.counts() == {"saved": 1}
    page.goto(f"{app}/outfits?collection=library&album=clients/second/&tab=Saved")
    expect(page.get_by_text("No outfit is saved here yet")).to_be_visible()


def test_a_source_supplies_a_change_of_style_and_a_shopping_list(app, page, tmp_path):
    library = Collection("library")
    (tmp_path / "stock.csv").write_bytes(stock_list(library.folder))
    library.attach_table(tmp_path / "stock.csv")
    library.set_sources(["lookbook"])
    client, source = (library.lookbook(Selection(f)) for f in ("clients/second", "lookbook"))
    stylist = Stylist(client, source)
    tried = (
        (outfit, stylist.restyle(outfit, style, 4))
        for outfit in map(client.outfit, client.shown)
        for style in client.styles
    )
    outfit, most = next((outfit, most) for outfit, most in tried if len(most.changes) > 1)
    within = "collection=library&album=clients/second/&source=library&source_folder=lookbook"

    page.goto(f"{app}/match?{within}&like={outfit.digest}")
    page.locator(".st-key-but input").fill(f"make it more {most.style.name.lower()}")
    page.keyboard.press("Enter")
    expect(page.get_by_text(most.first(most.enough).sentence)).to_be_visible()
    page.get_by_role("slider", name="Number of changes").press("Home")
    expect(page.locator(".change")).to_have_count(1)
    expect(page.locator(".after")).to_contain_text(
        f"{most.style.name}, {most.first(1).after[most.style.column]:.0%}"
    )

    page.goto(f"{app}/outfits?{within}&tab=Capsule&size=10&budget=1500")
    with downloaded(page, "to buy (CSV)").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    prices, totals = ([int(re.sub(r"\D", "", r[c])) for r in rows] for c in ("price", "total"))
    assert [row["piece"] for row in rows] == [f"Item <{price}>" for price in prices]
    assert totals == np.cumsum(prices).tolist()
    assert 0 < totals[-1] <= 1500
    expect(page.locator(".st-key-purchases .about > a")).to_have_text([r["piece"] for r in rows])

    page.locator(".st-key-purchases .about > a").first.click()
    page.get_by_role("dialog").locator(".kinds a").first.click()
    expect(page.locator(".st-key-locked .piece")).to_contain_text(rows[0]["piece"])
    expect(link(page, "Leave the album")).to_be_visible()
