"""How the Match page shows a part of a sentence that could not be checked."""

from playwright.sync_api import expect

from tests.e2e.browsing import images, link


def test_a_size_that_is_not_understood_is_pointed_out_until_its_chip_is_removed(app, page):
    page.goto(f"{app}/match?collection=Sample&way=Sentence&text=jeans+size+8-10")
    expect(page.get_by_text("“size 8-10” was not understood.")).to_be_visible()
    expect(page.get_by_role("heading", name="Not fully checked")).to_be_visible()
    expect(images(page, "partial")).to_have_count(24)
    expect(page.get_by_text("meet every condition")).to_have_count(0)
    link(page, "Remove not checked: “size 8-10”").click()
    expect(page.get_by_text("outfits meet every condition")).to_be_visible()
    expect(images(page, "matches")).to_have_count(24)
