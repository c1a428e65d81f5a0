"""A suggestion goes with what the client owns, is new to them, and says truly why."""

import re
from collections import Counter

import numpy as np
import pytest

from stylekit import Album, Collection, Draft, Selection
from stylekit.advice import FOR_YOU, PINNED, advise
from stylekit.albums.certainty import sure_name
from stylekit.albums.clients import Client
from stylekit.compatibility.stored import baseline_of
from stylekit.completing import Stylist
from stylekit.completing.rack import Rack
from stylekit.errors import DepartmentNeededError

SECOND = Selection("clients/second")


@pytest.fixture
def street(stylist):
    return Album.of(Collection(), under=stylist.lookbook())


def on_rack(tiles, source):
    return Rack.of_items([tile.item for tile in tiles], lambda item: baseline_of(source.stored))


def test_a_reason_names_an_owned_partner_and_counts_the_others(stylist, street):
    album = Album.of(stylist, SECOND)
    tiles, wardrobe = advise(album, street)[FOR_YOU], Stylist(album.stored)
    owned = wardrobe.capsule_rack()
    go = wardrobe.scorer.pairs(on_rack(tiles, street).traits, owned.traits).go & owned.is_garment
    assert len({tile.outfit.digest for tile in tiles}) == 6
    for tile, partners in zip(tiles, go, strict=True):
        name, more = re.match(r"Goes with your ([^,.]+)(?:, and (\d+))?", tile.reason).groups()
        assert name in {str(sure_name(owned.item(i))) for i in np.flatnonzero(partners)}
        assert 1 + int(more or 0) == partners.sum()


def test_swaps_never_bring_a_third_of_a_kind_nor_what_a_filter_hides(stylist, street):
    album, draft, seen = Album.of(stylist, SECOND.where("word!=black")), Draft(), []
    for _ in range(4):
        tiles = advise(album, street, draft)[FOR_YOU]
        assert max(Counter(tile.item.kind for tile in tiles).values()) <= 2
        seen += tiles
        for tile in tiles:
            draft = draft.swap(tile.outfit.digest)
    owned = Stylist(stylist.lookbook(SECOND)).capsule_rack()
    assert len({tile.outfit.digest for tile in seen}) == len(seen) > 15
    assert not on_rack(seen, street).twins(owned).any()


def test_nothing_is_suggested_that_is_the_twin_of_a_chosen_piece(stylist, street):
    client, chosen = Client(stylist, "clients/second"), []
    for _ in range(3):
        tiles = advise(Album.of(stylist, SECOND), street)[FOR_YOU]
        assert not (chosen and on_rack(tiles, street).twins(on_rack(chosen, street)).any())
        chosen += tiles
        for tile in tiles:
            client.add([tile.item])


def test_no_title_is_suggested_twice_nor_once_it_is_chosen(stylist):
    def suggested():
        return advise(Album.of(stylist, SECOND), Album.of_folder(stylist, "lookbook"))[FOR_YOU]

    rows = (f"{file.name},Sky jogger" for file in stylist.folder.glob("lookbook/*"))
    stylist.attach_table(("t.csv", "\n".join(["photo,name", *rows]).encode()))
    stylist.set_sources(["lookbook"])
    (only,) = suggested()
    Client(stylist, "clients/second").add([only.item])
    assert suggested() == []


def test_an_album_is_offered_nothing_of_its_own(stylist):
    album = Album.of(stylist, SECOND)
    assert advise(album, album) == {FOR_YOU: []}


def test_uploads_get_suggestions_and_no_skirt_unless_they_have_one(stylist, street, photos):
    readings = [r for r in stylist.describe(photos[150:170]) if r.outfit]
    in_trousers = [r for r in readings if not {"skirt", "dress"} & {w.name for w in r.outfit.words}]
    for uploads, has_dress in (readings, True), (in_trousers, False):
        tiles = advise(Album.of_photos("Mine", stylist.lookbook(), uploads), street)[FOR_YOU]
        assert len(tiles) == 6
        assert any(tile.item.kind == "dress" for tile in tiles) == has_dress


def test_a_pin_of_an_old_draft_outlasts_the_filter_and_gets_its_reason_anew(stylist, street):
    album = Album.of(stylist, SECOND)
    first = advise(album, street)[FOR_YOU][0]
    kept_by_0_2 = Draft.from_json({"pins": [[first.outfit.digest, "Edgy", "New to you: blazer."]]})
    hats = Album.of(Collection(), Selection().where("word=turban"), stylist.lookbook())
    (pinned,) = advise(album, hats, kept_by_0_2)[PINNED]
    assert pinned.outfit.digest == first.outfit.digest
    assert pinned.reason.startswith("Goes with your")


def test_a_source_of_several_departments_is_refused_until_one_is_chosen(
    stylist, stylekit, tmp_path
):
    files = sorted(stylist.folder.glob("lookbook/*"))
    rows = (f"{f.name},{d} {n},{d}" for n, f in enumerate(files) for d in [("Men", "Women")[n % 2]])
    stylist.attach_table(("t.csv", "\n".join(["photo,name,department", *rows]).encode()))
    stylist.set_sources(["lookbook"])
    with pytest.raises(DepartmentNeededError):
        advise(Album.of(stylist, SECOND), Album.of_folder(stylist, "lookbook"))
    out = tmp_path / "report.html"
    report = "report", "library", "--where", "folder=clients/second", "--out", out
    code, _, message = stylekit(*report, "--suggest-from", "library")
    assert (code, out.exists()) == (1, False)
    assert "--suggest-where department=Men or --suggest-where department=Women" in message
    stylekit(*report, "--suggest-from", "library", "--suggest-where", "department=Women")
    assert set(re.findall(r"<h3>(Men|Women) \d", out.read_text(encoding="utf-8"))) == {"Women"}
