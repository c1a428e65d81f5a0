"""The pages, in Chromium, on real photos."""

import re
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.albums import Album
from stylekit.core.outfit import phrase_for
from stylekit.core.wording import piece_phrases
from stylekit.lookbook.pieces import styles_of_pieces
from stylekit.lookbook.verdicts import verdict_on
from tests.e2e.browsing import (
    button,
    choose,
    hand_over,
    images,
    link,
    menu,
    settle,
    sources,
    upload,
)
from tests.support import archive_of, hosting, wait_until

# Moves the slider as a drag does, and returns what the grid then holds.
MOVE = """(slider, percent) => {
  slider.value = percent
  slider.dispatchEvent(new Event("input"))
  const grid = document.querySelector(".st-key-grid-mix ul")
  const cells = [...grid.children].map(li => li.querySelector("a")?.dataset.outfit ?? li.innerText)
  return {cells, animations: grid.getAnimations({subtree: true}).length}
}"""

# Presses a button of the pager, and returns the photos that show before any server can answer.
TURN = """button => {
  button.scrollIntoView()
  button.click()
  const images = [...document.querySelectorAll(".st-key-pages img")]
  return images.filter(image => image.checkVisibility()).map(image => image.src)
}"""


def test_a_cold_server_opened_at_mix_sends_every_stop_ahead(serve, home, ccp, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.emulate_media(reduced_motion="no-preference")
    page.goto(f"{serve().url}/mix")
    expect(page.get_by_role("link", name="Albums")).to_be_visible()
    expect(images(page, "walk")).to_have_count(8)
    assert len(set(sources(page, "walk"))) == 8
    lookbook = Collection().lookbook()
    first, second = lookbook.best_pair()
    stops, slider = lookbook.slider_stops(first, second), page.get_by_role("slider", name="From")
    settle(page)
    brings = stops[50].hits[0].brings
    piece = phrase_for(lookbook.outfit(stops[50].rows[0]), brings[second][0])
    expect(page.locator(".brings").first.locator("dd").last).to_have_text(piece)

    # Each stop is read in the same task as its input event, so no server can have answered.
    sent.clear()
    for percent, stop in stops.items():
        expected = lookbook.digests[stop.rows].astype(str).tolist()
        if stop.end_notice:
            expected.insert(stop.blend_count, stop.end_notice)
        assert slider.evaluate(MOVE, percent)["cells"] == expected
    assert slider.evaluate(MOVE, 90)["animations"]
    page.emulate_media(reduced_motion="reduce")
    assert not slider.evaluate(MOVE, 50)["animations"]

    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=10)
    expect(page.locator(".ends")).to_contain_text("100%")
    assert "mix=" not in page.url
    assert not sent
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"mix=\d+-0_\d+-100"))
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"mix=\d+-5_\d+-95"))
    for grid in ("mix", "walk"):  # for a new tab
        tile = page.locator(f".st-key-grid-{grid} a").first
        expect(tile).to_have_attribute("href", re.compile(r"mix=\d+-5_\d+-95"))
    page.reload()
    expect(slider).to_have_value("95")
    page.goto(page.url.partition("?")[0])
    total = stops[50].blend_count
    link(page, f"See the other {total - 12}").click()
    further = lookbook.digests[lookbook.mix({first: 1, second: 1}, min(total, 36))[12:]]
    expect(images(page, "rest")).to_have_count(len(further))
    shown = page.locator(".st-key-grid-rest a").evaluate_all(
        "all => all.map(a => a.dataset.outfit)"
    )
    assert shown == further.astype(str).tolist()


def test_three_styles_and_a_mix_that_nobody_wears(app, page):
    lookbook = Collection().lookbook()
    style = lookbook.by_share[-1]
    strangers = [style, *(other for other, _ in lookbook.partners(style)[-2:])]
    page.goto(f"{app}/mix?collection=Sample&mix={'_'.join(f'{s.id}-5' for s in strangers)}")
    expect(page.get_by_text("to count as a blend")).to_be_visible()
    for dropped in (1, 2):
        settle(page)
        page.get_by_role("slider").nth(dropped).press("ArrowLeft")
        expect(page).to_have_url(re.compile(rf"_{strangers[dropped].id}-0"))
    expect(page.get_by_text("to count as a blend")).to_have_count(0)


def test_a_gallery_pages_filters_and_keeps_its_place_in_the_address(app, page):
    lookbook = Collection().lookbook()
    style = lookbook.by_share[0]
    page.goto(f"{app}/?collection=Sample")
    expect(page.locator(".card")).to_have_count(len(lookbook.by_share))
    page.locator(".card .name").last.click()
    expect(page.get_by_role("heading", level=1, name="of the collection")).to_be_in_viewport()
    page.go_back()
    link(page.locator(".card"), style.name).click()
    expect(images(page, "gallery")).to_have_count(24)
    expect(images(page, "gallery").first).to_be_in_viewport(ratio=1)
    expect(link(page.locator(".st-key-grid-gallery"), "Open")).to_have_count(0)
    expect(page.locator(".st-key-grid-gallery a").first).to_have_accessible_name(
        re.compile(piece_phrases(lookbook.outfit(lookbook.gallery(style)[0]).words)[0])
    )
    expect(page.locator(".tile .sketch")).to_have_count(0)
    expect(page.get_by_text("Topic φ")).to_be_hidden()
    page.get_by_text("The numbers behind it").click()
    expect(page.locator(".telling .chip").first).to_be_visible()
    first_page = sources(page, "gallery")
    settle(page)
    at_the_click = page.get_by_role("button", name="Page 2", exact=True).evaluate(TURN)
    wait_until(lambda: not set(sources(page, "gallery")) & set(first_page), 30)
    expect(images(page, "gallery").first).to_be_in_viewport()
    settle(page)
    second_page = sources(page, "gallery")
    assert at_the_click == second_page
    assert button(page, "Previous page").evaluate(TURN) == first_page
    settle(page)
    page.go_back()
    expect(page).to_have_url(re.compile("page=2"))
    page.reload()
    wait_until(lambda: sources(page, "gallery") == second_page, 30)
    choose(page, "Filter by words", "Shoes: boots")
    boots = len(lookbook.gallery(style, [("shoes", "article", "boots")]))
    expect(page.get_by_text(re.compile(rf"^{boots} outfits?$"))).to_be_visible()
    page.keyboard.press("Escape")
    link(page, "All styles").click()
    expect(page.get_by_role("heading", name="styles in Sample")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name=style.name)).to_be_visible()


def test_rename_favourite_and_leave_out(app, page):
    hostile = "**a** <img src=x> :smile: www.example.com $1$"
    library = Collection("library")
    page.goto(f"{app}/?collection=library&style={library.lookbook().by_share[0].id}")
    button(page, "Rename").click()
    page.get_by_role("textbox", name="Name").fill(hostile)
    button(page, "Save").click()
    expect(page.get_by_role("heading", name=hostile)).to_be_visible()
    page.goto(page.url)
    images(page, "gallery").first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".st-key-grid-more img")).to_have_count(6)
    named = dialog.locator(".mixture a").first
    assert hostile in named.inner_text().replace("\u2060", "")
    expect(named.locator("a, img, strong")).to_have_count(0)
    button(dialog, "Add to favourites").click()
    wait_until(library.favourites, 30)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    expect(page.locator(".st-key-grid-gallery a").first.locator(".heart")).to_be_visible()
    settle(page)
    unwanted = sources(page, "gallery")[1]
    images(page, "gallery").nth(1).click()
    settle(page)
    button(dialog, "Leave this photo out").click()
    expect(button(page, "Undo")).to_be_in_viewport()
    settle(page)
    button(page, "Undo").click()
    expect(button(page, "Undo")).to_have_count(0)
    wait_until(lambda: unwanted in sources(page, "gallery"), 30)
    settle(page)
    images(page, "gallery").nth(1).click()
    settle(page)
    button(dialog, "Leave this photo out").click()
    wait_until(lambda: unwanted not in sources(page, "gallery"), 30)
    menu(page, "Albums")
    choose(page, "Album", "Favourites")
    expect(page.get_by_text("1 outfit. Click a slice")).to_be_visible()
    page.locator(".tile").first.click()
    button(dialog, "Favourite").click()
    settle(page)
    button(page, "Undo").click()
    expect(page.locator(".heart").first).to_be_visible()
    menu(page, "Collections")
    page.get_by_text("1 photo left out").click()
    settle(page)
    button(page, "Bring back").press("Enter")  # a click can miss while the list unfolds
    wait_until(lambda: not library.left_out(), 30)


def test_two_tabs_match_their_own_uploads_at_once(app, page, photos, tmp_path):
    top = Image.open(photos[0])
    top.crop((0, 0, top.width, top.height // 3)).save(tmp_path / "top.png")
    other = page.context.new_page()
    page.goto(f"{app}/?collection=Sample")
    other.goto(f"{app}/match?collection=Sample")
    hand_over(page, "paste", photos[1])
    upload(other, tmp_path / "top.png")
    for tab in (page, other):
        expect(images(tab, "matches")).to_have_count(12)
    expect(other.get_by_text("Only the top of this outfit")).to_be_visible()
    expect(page.get_by_text("Only the top of this outfit")).to_have_count(0)
    (photo,) = Collection().describe([photos[1]])
    leading = Collection().lookbook().mixture(photo.outfit.theta)[0][0]
    expect(page.locator(".mixture")).to_contain_text(leading.name)
    piece = styles_of_pieces(photo.outfit, Collection().lookbook().styles)[0]
    expect(page.locator(".by-piece")).to_contain_text(f"{piece.phrase} {piece.style.name}")
    expect(page.locator(".verdict")).to_have_text(
        verdict_on(photo.outfit, Collection().lookbook()).sentence()
    )
    for size in ({"width": 390, "height": 700}, {"width": 1440, "height": 900}):
        page.set_viewport_size(size)
        for part in (".verdict", ".mixture", ".by-piece", ".portrait"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".words")).to_contain_text("Shoes")
    assert len(set(page.locator(".st-key-grid-matches .note").all_inner_texts())) == 12
    balanced = sources(page, "matches")
    page.get_by_role("slider").press("End")
    wait_until(lambda: sources(page, "matches") != balanced, 30)
    images(page, "matches").first.click()
    link(page, "Find matches").click()
    expect(page).to_have_url(re.compile(r"match\?collection=Sample&like=\w+$"))


def test_a_bad_upload_an_example_and_a_sentence(app, page):
    page.goto(f"{app}/match?collection=Sample")
    images(page, "examples").first.click()
    expect(images(page, "matches")).to_have_count(12)
    upload(page, {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"not a photo"})
    expect(page.get_by_text("Could not read a.jpg: not an image")).to_be_visible()
    settle(page)
    page.get_by_text("Sentence", exact=True).click()
    page.get_by_role("textbox").fill("camel coat with black boots")
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile("Camel.* coat")).first).to_be_visible()


def test_the_camera_matches_what_it_sees(app, page, photos):
    page.route("**/seen.jpg", lambda route: route.fulfill(path=photos[1]))
    page.add_init_script("""
        navigator.mediaDevices.getUserMedia = async () => {
          const picture = await createImageBitmap(await (await fetch("/seen.jpg")).blob())
          const canvas = Object.assign(document.createElement("canvas"), {width: 550, height: 830})
          setInterval(() => canvas.getContext("2d").drawImage(picture, 0, 0), 50)
          return canvas.captureStream()
        }""")
    page.goto(f"{app}/match?collection=Sample")
    page.get_by_text("Camera", exact=True).click()
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.3")
    button(page, "Take Photo").click()
    expect(images(page, "matches")).to_have_count(12)


def test_what_is_opened_from_an_album_shows_no_other_client(app, page):
    album = Album.of_folder(Collection("library"), "clients/second")
    own = {tile.data_url for tile in album.tiles(np.arange(len(album)))}

    def shows_only_its_own(grid):
        expect(images(page, grid).first).to_be_visible()
        settle(page)
        shown = page.locator(".tile img").evaluate_all("all => all.map(image => image.src)")
        assert {src for src in shown if "svg" not in src[:20]} <= own

    page.goto(f"{app}/albums?collection=library&album=clients/second/")
    page.locator(".tile").first.click()
    shows_only_its_own("more")
    link(page, "Find matches").click()
    shows_only_its_own("matches")
    page.locator(".mixture a").first.click()
    shows_only_its_own("gallery")
    link(page.locator(".related"), "Mix").first.click()
    shows_only_its_own("walk")
    link(page, "Back to the album").click()
    expect(page.get_by_text("22 outfits. Click a slice")).to_be_visible()


def test_on_a_phone_the_next_outfit_in_the_dialog_starts_at_its_top(app, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{app}/?collection=Sample&style=0")
    images(page, "gallery").first.click()
    portrait = page.locator(".st-key-portrait-dialog img")
    first = portrait.get_attribute("src")
    images(page, "more").last.click()
    expect(portrait).not_to_have_attribute("src", first)
    expect(portrait).to_be_in_viewport(ratio=1)


def test_a_tile_shows_its_copies_and_one_can_be_told_apart(app, reposts, page):
    page.goto(f"{app}/albums?collection=reposts")
    page.get_by_text("How this is worked out").click()
    expect(page.get_by_text("These are the sample's styles")).to_be_visible()
    page.get_by_role("link", name="6 files").first.click()
    copy = page.locator("[class*=st-key-copy-]").filter(has_text="reposts/cropped.jpg")
    button(copy, "Not a copy").click()
    expect(page.get_by_text("also stands for 4 other files")).to_be_visible()
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text("4 outfits. Click a slice")).to_be_visible()


def test_a_batch_of_uploads_is_an_album(app, page, photos):
    page.goto(f"{app}/?collection=Sample")
    hand_over(page, "drop", *photos[:3], photos[0], Path(__file__))
    expect(page.locator(".verdict")).to_contain_text("These 3 outfits")
    expect(page.locator(".sunburstlayer .slice").first).to_be_in_viewport()
    images(page, "uploads").last.click()
    expect(page.locator(".portrait")).to_be_visible()
    link(page, "Back to all your photos").click()
    link(page, "Open as an album").click()
    expect(page.get_by_text("3 outfits. Click a slice")).to_be_visible()
    expect(page.get_by_text("Skipped test_app.py")).to_be_visible()
    settle(page)
    upload(
        page, *({"name": f"{n}.jpg", "mimeType": "image/jpeg", "buffer": b"x"} for n in range(26))
    )
    expect(page.get_by_text("That is 31 photos, and 30 at once is the limit")).to_be_visible()
    expect(page.get_by_text("3 outfits. Click a slice")).to_be_visible()


def test_sketches_stand_in_until_the_photos_are_downloaded(serve, home, ccp, page, tmp_path):
    archive = archive_of({f"photos/{path.name}": path.read_bytes() for path in ccp.iterdir()})
    photos, sketches = (
        page.locator(f".tile img[src^='data:image/{kind}']") for kind in ("jpeg", "svg")
    )
    with hosting(archive) as url:
        bare = {"STYLEKIT_DATASETS": str(tmp_path / "data"), "HF_HUB_CACHE": str(tmp_path / "hub")}
        page.goto(serve(env=bare | {"STYLEKIT_SAMPLE_URL": url}).url)
        for name, sign in [
            ("Mix", "goes with"),
            ("Albums", "Click a slice"),
            ("Match a photo", "downloads 1.6 GB"),
            ("Styles", "shown as sketches"),
        ]:
            menu(page, name)
            expect(page.get_by_text(sign)).to_be_visible()
            expect(sketches.first).to_be_visible()
            expect(photos).to_have_count(0)
        button(page, "Download the photos").click()
        expect(page.get_by_text("shown as sketches")).to_have_count(0)
        expect(photos.first).to_be_visible()
    assert len(list((tmp_path / "data/ccp/photos").iterdir())) == 2098
