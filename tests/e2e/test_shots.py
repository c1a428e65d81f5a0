"""A product's shots are one tile, whose dialog pages through them, and parts and joins them."""

from playwright.sync_api import expect

from stylekit import Collection
from tests.e2e.browsing import button, failures, link, settle


def test_paging_parting_and_joining(app, page):
    library = Collection("library")
    table = b'photo,title\n"0010.jpg, 0020.jpg, 0030.jpg, 0060.jpg",Coat'
    library.attach_table(("products.csv", table))
    book = library.lookbook(library.select("folder=clients/first"))
    (tile,) = book.tiles(book.rows_of([book.picture_at("clients/first/2023/0010.jpg")]))
    page.goto(f"{app}/?collection=library&album=clients/first/&outfit={tile.shots[0]}")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Shot 1 of 3")  # the fourth is another client's
    link(dialog, "Next shot").click()
    expect(dialog).to_contain_text("Shot 2 of 3")
    settle(page)
    button(dialog, "Part this shot").click()
    expect(dialog.locator(".pager")).to_have_count(0)
    assert library.parted_shots() == [tile.shots[1]]
    dialog.get_by_text("Join with another").click()
    dialog.get_by_role("textbox").fill(book.paths(book.rows_of(tile.shots)[0])[0])
    page.keyboard.press("Enter")
    expect(join := dialog.get_by_role("button", name="Join", exact=True)).to_have_count(1)
    join.click()
    expect(dialog).to_contain_text("of 3")
    expect(failures(page)).to_have_count(0)
