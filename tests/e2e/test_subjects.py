"""Whatever people photograph, through the real nets."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.core.analysis import Part
from stylekit.core.wording import piece_phrases
from stylekit.locations import datasets
from stylekit.photos.thumbnails import jpeg_bytes
from tests.e2e.browsing import settle, upload
from tests.e2e.test_nets import cut_out, describe
from tests.support import require
from training.ccp import CcpPhoto


def data_set(name):
    require((datasets() / name).is_dir(), f"{name} is not in {datasets()}")
    return datasets() / name


def names(outfit, group):
    return {word.name for word in outfit.words if word.group == group}


def test_a_shirt_and_a_skirt_are_no_dress(ccp):
    (photo,) = describe(CcpPhoto(45).image())
    assert {"shirt", "skirt"} <= names(photo.outfit, "article") - {"dress"}
    assert not photo.outfit.caveats
    assert not photo.outfit.analysis.mask((100, 150)).histogram()[Part.DRESS]


@pytest.mark.parametrize("kind", ["sari", "kimono", "kilt"])
def test_dress_from_around_the_world_has_its_own_word(kind):
    paths = sorted((data_set("world") / kind).iterdir())[4:7]
    outfits = [photo.outfit for photo in Collection().describe(paths) if photo.outfit]
    named = [names(outfit, "article") for outfit in outfits if kind in names(outfit, "article")]
    assert len(named) >= 2
    assert not any({"dress", "skirt"} & own for own in named)


def test_a_product_is_that_piece_and_nothing_else(ccp):
    rows = [
        line.split(",")
        for line in (data_set("catalogue") / "products.csv").read_text().splitlines()
    ]
    paths = [
        datasets() / "catalogue" / next(r[1] for r in rows if kind in r)
        for kind in ("Sports Shoes", "Handbags")
    ]
    shoes, bag = (photo.outfit for photo in Collection().describe(paths))
    assert (list(shoes.analysis.pieces), list(bag.analysis.pieces)) == (["shoes"], ["bag"])
    assert [own[:17] for own in shoes.caveats + bag.caveats] == ["This is one piece"] * 2
    assert "sneakers" in names(shoes, "article")
    assert (bag.regions, bag.top_only, len(piece_phrases(bag.words))) == (["global"], False, 1)
    (trousers,) = describe(cut_out(CcpPhoto(15), [Part.LOWER], "white"))
    assert list(trousers.outfit.analysis.pieces) == ["lower"]


def test_a_sideways_photo_is_read_stored_and_shown_upright(home, cases, tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/a.jpg").write_bytes((cases / "sideways.jpg").read_bytes())
    mine, (upright,) = Collection.from_folder(tmp_path / "photos"), describe(CcpPhoto(755).image())
    (tile,) = mine.lookbook().tiles(mine.lookbook().shown)
    assert {"jacket", "skirt"} <= names(tile.outfit, "article") & names(upright.outfit, "article")
    ours, theirs = (
        np.asarray(Image.open(io.BytesIO(j)).reduce(20), float)
        for j in (tile.photo, upright.thumbnail)
    )
    assert abs(ours - theirs).mean() < 15
    assert mine.images.original(tile.outfit).size == upright.image_size
    assert next(mine.export()).to_json()["turned"] == 90


def test_trousers_from_the_waist_down_are_not_turned_over_but_a_whole_figure_is():
    legs = [Image.open(data_set("catalogue") / f"images/{n}.jpg") for n in (10018, 10485)]
    read = describe(*legs, CcpPhoto(755).image().rotate(180))
    assert [photo.outfit.analysis.turn for photo in read] == [0, 0, 2]


def test_a_black_and_white_or_sepia_photo_has_no_colour(cases):
    grey = Image.open(cases / "grey.jpg").convert("L")
    for photo in describe(grey, ImageOps.colorize(grey, "#1a1008", "#fff4e0", "#96795a")):
        assert "skirt" in names(photo.outfit, "article")
        assert not names(photo.outfit, "colour")
        assert not any(photo.outfit.analysis.swatches.values())
        assert "black and white" in photo.outfit.caveats[0]


def test_grey_photos_keep_their_originals_looks(photos):
    originals = list(Collection().describe(photos[:8]))
    greys = describe(*(Image.open(path).convert("L") for path in photos[:8]))
    own, grey = (
        np.array([photo.outfit.analysis.look for photo in each], float)
        for each in (originals, greys)
    )
    assert (own * grey).sum(1).mean() > 0.915


def test_heeled_boots_and_sandals_are_told_from_flat_ones(ccp):
    read = describe(*(CcpPhoto(number).image() for number in (645, 1545, 255, 261)))
    said = ({word.name for word in photo.outfit.words} for photo in read)
    assert [bool(words & {"heeled", "heels"}) for words in said] == [True, True, False, False]


def test_a_piece_is_nearest_to_itself_in_another_photo(ccp):
    images = [CcpPhoto(number).image() for number in (45, 755, 15)]
    *others, mirrored = (
        photo.outfit.analysis.pieces["lower"] / 127
        for photo in describe(*images, ImageOps.mirror(images[0]))
    )
    same, another_skirt, trousers = np.array(others) @ mirrored
    assert same > another_skirt + 0.05 > trousers + 0.3
    assert mirrored.size <= 400


def test_another_person_can_be_picked_on_match(app, page, ccp):
    both = Image.new("RGB", (1100, 800))
    for place, number in enumerate((45, 755)):
        both.paste(CcpPhoto(number).image().resize((550, 800)), (550 * place, 0))
    page.goto(f"{app}/match")
    upload(page, {"name": "two.jpg", "mimeType": "image/jpeg", "buffer": jpeg_bytes(both, 92)})
    denim = page.locator("dl.words").get_by_text("denim")
    expect(page.locator(".st-key-grid-people img")).to_have_count(2)
    settle(page)
    first_wears_denim = denim.count() > 0
    page.get_by_alt_text("Person 2").click()
    expect(page.locator('[aria-current=true] img[alt="Person 2"]')).to_be_visible()
    expect(page.get_by_alt_text("Person 1")).to_have_count(1)
    settle(page)
    assert (denim.count() > 0) != first_wears_denim


def test_a_bag_alone_shows_its_colour_and_says_that_it_is_one_piece(app, page):
    page.goto(f"{app}/match")
    upload(page, data_set("catalogue") / "images/10210.jpg")
    expect(page.locator("dl.words")).to_contain_text("red")
    expect(page.get_by_text("This is one piece")).to_be_visible()
    expect(page.get_by_text("Pieces like it")).to_be_visible()
