"""The pages, in Chromium, on real photos."""

import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from stylekit import Collection, Settings
from tests.support import Server, archive_of, hosting, wait_until


@pytest.fixture(scope="module")
def app(library, tmp_path_factory):
    """One server for this file, with its own copy of the stylist's library."""
    folder = tmp_path_factory.mktemp("app")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLEKIT_HOME", str(shutil.copytree(library, folder / "home")))
        server = Server(folder)
        yield server.url
        server.stop()


def images(page, grid):
    return page.locator(f".st-key-grid-{grid} img")


def sources(page, grid):
    return images(page, grid).evaluate_all("images => images.map(image => image.src)")


def button(page, name):
    return page.get_by_role("button", name=name)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def choose(page, box, option):
    settle(page)
    page.get_by_role("combobox", name=box).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, *files):
    page.locator("input[type=file]").set_input_files(files)


def test_a_cold_server_opened_at_mix_follows_the_slider_while_it_is_dragged(serve, home, ccp, page):
    page.goto(f"{serve().url}/mix")
    expect(page.get_by_role("link", name="Albums")).to_be_visible()
    expect(images(page, "walk")).to_have_count(8)
    assert len(set(sources(page, "walk"))) == 8
    middle, slider = sources(page, "mix"), page.get_by_role("slider", name="From")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=10)
    expect(page.locator(".ends")).to_contain_text("100%")
    wait_until(lambda: not set(sources(page, "mix")) & set(middle), 30)
    assert "mix=" not in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"mix=\d+-0_\d+-100"))
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"mix=\d+-5_\d+-95"))
    page.reload()
    expect(slider).to_have_value("95")


def test_three_styles_and_a_mix_that_nobody_wears(app, page):
    lookbook = Collection().lookbook()
    style = lookbook.by_share[-1]
    strangers = [style, *(other for other, _ in lookbook.partners(style)[-2:])]
    page.goto(f"{app}/mix?collection=Sample&mix={'_'.join(f'{s.id}-5' for s in strangers)}")
    expect(page.get_by_text("No outfit here really blends")).to_be_visible()
    for dropped in (1, 2):
        settle(page)
        page.get_by_role("slider").nth(dropped).press("ArrowLeft")
        expect(page).to_have_url(re.compile(rf"_{strangers[dropped].id}-0"))
    expect(page.get_by_text("No outfit here really blends")).to_have_count(0)


def test_a_gallery_pages_filters_and_keeps_its_place_in_the_address(app, page):
    lookbook = Collection().lookbook()
    style = lookbook.by_share[0]
    page.goto(f"{app}/?collection=Sample")
    expect(page.locator("[class*=st-key-card-]")).to_have_count(len(lookbook.by_share))
    page.locator(f".st-key-name-{lookbook.by_share[-1].id} button").click()
    expect(page.get_by_role("heading", level=1, name="of the collection")).to_be_in_viewport()
    page.go_back()
    page.locator(f".st-key-name-{style.id} button").click()
    expect(images(page, "gallery")).to_have_count(24)
    expect(page.locator(".words .chip").first).to_be_visible()
    first_page = sources(page, "gallery")
    page.get_by_role("button", name="Page 2", exact=True).click()
    wait_until(lambda: not set(sources(page, "gallery")) & set(first_page), 30)
    expect(images(page, "gallery").first).to_be_in_viewport()
    settle(page)
    second_page = sources(page, "gallery")
    page.reload()
    wait_until(lambda: sources(page, "gallery") == second_page, 30)
    choose(page, "Filter by words", "shoes: boots")
    boots = len(lookbook.gallery(style, [("shoes", "article", "boots")]))
    expect(page.get_by_text(re.compile(rf"^{boots} outfits?$"))).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "All styles").click()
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
    page.locator(".st-key-open-gallery-0 button").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".st-key-grid-more img")).to_have_count(6)
    named = dialog.locator(".st-key-mixture-dialog button").first
    assert hostile in named.inner_text().replace("\u2060", "")
    expect(named.locator("a, img, strong")).to_have_count(0)
    button(dialog, "Add to favourites").click()
    wait_until(library.favourites, 30)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    settle(page)
    unwanted = sources(page, "gallery")[1]
    page.locator(".st-key-open-gallery-1 button").click()
    button(dialog, "Leave this photo out").first.click()
    wait_until(lambda: unwanted not in sources(page, "gallery"), 30)
    page.get_by_role("link", name="Albums").click()
    choose(page, "Album", "Favourites")
    expect(page.get_by_text("1 outfit. Click a slice")).to_be_visible()
    page.get_by_role("link", name="Collections").click()
    page.get_by_text("1 photo left out").click()
    button(page, "Bring back").click()
    wait_until(lambda: not library.left_out(), 30)


def test_two_tabs_match_their_own_uploads_at_once(app, page, photos, tmp_path):
    top = Image.open(photos[0])
    top.crop((0, 0, top.width, top.height // 3)).save(tmp_path / "top.png")
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{app}/match?collection=Sample")
    upload(page, photos[1])
    upload(other, tmp_path / "top.png")
    for tab in (page, other):
        expect(images(tab, "matches")).to_have_count(12)
    expect(other.get_by_text("Only the top of this outfit")).to_be_visible()
    expect(page.get_by_text("Only the top of this outfit")).to_have_count(0)
    (photo,) = Collection().describe([photos[1]])
    leading = Collection().lookbook().mixture(photo.outfit.theta)[0][0]
    expect(page.locator(".st-key-mixture-query")).to_contain_text(leading.name)
    expect(page.locator(".words")).to_contain_text("Shoes")
    expect(page.locator(".st-key-portrait-query img")).to_be_visible()
    expect(page.get_by_text("Shares ")).to_have_count(12)
    balanced = sources(page, "matches")
    page.get_by_role("slider").press("End")
    wait_until(lambda: sources(page, "matches") != balanced, 30)


def test_a_bad_upload_an_example_and_a_sentence(app, page):
    page.goto(f"{app}/match?collection=Sample")
    page.locator(".st-key-open-examples-0 button").click()
    expect(images(page, "matches")).to_have_count(12)
    upload(page, {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"not a photo"})
    expect(page.get_by_text("Could not read a.jpg: not an image")).to_be_visible()
    page.get_by_text("Sentence", exact=True).click()
    page.get_by_role("textbox").fill("camel coat with black boots")
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile("Shares camel coat")).first).to_be_visible()


def test_the_camera_matches_what_it_sees(app, page, photos):
    page.context.route("**/seen.jpg", lambda route: route.fulfill(path=photos[1]))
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


def test_an_albums_pie_trend_suggestions_report_and_comparison(app, page):
    page.goto(f"{app}/albums?collection=library&album=clients/first/")
    expect(page.get_by_text("44 outfits. Click a slice")).to_be_visible()
    expect(page.locator(".xtick")).to_have_text(["202322 outfits", "202422 outfits"])
    slices = page.locator(".sunburstlayer .slice")
    expect(page.locator(".style-heading")).to_have_count(slices.count())
    label = slices.nth(1).locator("text").bounding_box()
    page.mouse.click(label["x"] + 5, label["y"] + 5, delay=50)
    expect(page.locator(".style-heading")).to_have_count(1)
    expect(images(page, "suggested-0")).to_have_count(0)
    choose(page, "Suggest outfits from", "library / lookbook")
    expect(images(page, "suggested-0").first).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        button(page, "Download the summary").click()
    assert "<h2>Suggestions</h2>" in download.value.path().read_text(encoding="utf-8")
    choose(page, "Compare with", "clients/second/")
    expect(page.get_by_text("22 outfits. Click a slice")).to_be_visible()
    expect(page.locator(".sunburstlayer:has(.slice)")).to_have_count(2)


def test_a_batch_of_uploads_is_an_album(app, page, photos):
    page.goto(f"{app}/albums?collection=Sample&album=Upload+photos")
    upload(page, *photos[:3], photos[0], __file__)
    expect(page.get_by_text("3 outfits. Click a slice")).to_be_visible()
    expect(page.get_by_text("Skipped test_app.py")).to_be_visible()


def test_add_cancel_rescan_refit_and_remove_a_collection(app, page, folder, photos):
    for photo in photos[4:50]:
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
    card = page.locator("[class*=st-key-collection-]").filter(has_text="my photos")
    button(card, "Rescan").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.get_by_role("link", name="Mix").click()
    expect(page).to_have_url(re.compile("/mix"))
    expect(card).to_have_count(0)
    choose(page, "Collection", "Sample")
    expect(images(page, "mix")).to_have_count(12)
    page.get_by_role("link", name="Collections").click()
    expect(card).to_contain_text("50 outfits")
    expect(card).to_contain_text("1 file skipped")
    button(card, "Number of styles").click()
    page.get_by_role("spinbutton").locator("visible=true").fill("3")
    button(page, "Find styles again").locator("visible=true").click()
    expect(card).to_contain_text("50 outfits, 3 styles")
    Collection("my photos").fit(Settings(2))  # by another process, as far as the app knows
    page.reload()
    expect(card).to_contain_text("50 outfits, 2 styles")
    button(card, "Remove").click()
    button(page, "Remove for good").locator("visible=true").click()
    expect(card).to_have_count(0)
    assert len(list(folder.iterdir())) == 51


def test_dropped_photos_become_a_collection(app, page, photos):
    page.goto(f"{app}/collections")
    page.get_by_role("tab", name="Drop in photos").click()
    with page.expect_response("**/upload_file/**"):
        upload(page, photos[0])
    button(page, "Add the photos").click()
    card = page.locator("[class*=st-key-collection-]").filter(has_text="Dropped photos")
    expect(card).to_contain_text("1 outfit,")
    button(card, "Browse").click()
    expect(page.get_by_text("so it uses the sample's styles")).to_be_visible()
    page.get_by_role("link", name="Mix").click()
    expect(page.get_by_text("Choose two or more styles above")).to_be_visible()


def test_sketches_stand_in_until_the_photos_are_downloaded(serve, home, ccp, page, tmp_path):
    archive = archive_of({f"photos/{path.name}": path.read_bytes() for path in ccp.iterdir()})
    photos, sketches = (
        page.locator(f"[class*=st-key-tile-{kind}-]") for kind in ("photo", "sketch")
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
            page.get_by_role("link", name=name).click()
            expect(page.get_by_text(sign)).to_be_visible()
            expect(sketches.first).to_be_visible()
            expect(photos).to_have_count(0)
        button(page, "Download the photos").click()
        expect(page.get_by_text("shown as sketches")).to_have_count(0)
        expect(photos.first).to_be_visible()
    assert len(list((tmp_path / "data/ccp/photos").iterdir())) == 2098
