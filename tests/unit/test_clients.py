"""One client never sees another."""

import base64
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection, StylekitError
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.sources import Source, sources_for
from stylekit.filters.selection import WHOLE, Selection
from stylekit.report import album_report, report_file_name
from stylekit.scope import Scope
from stylekit.store.layout import folder_of, save_name

FIRST = Selection("clients/first")


def folders_of(tiles):
    return {file.path.rpartition("/")[0][:13] for tile in tiles for file in tile.files}


def test_only_marked_sources_are_offered_and_none_that_holds_the_album(stylist):
    def offered(album):
        return [source.name for source in sources_for(stylist, album)]

    assert offered(FIRST) == offered(None) == ["Sample"]
    stylist.set_sources(["lookbook", "clients", ""])
    assert offered(FIRST) == ["library / lookbook", "Sample"]
    assert offered(WHOLE) == ["Sample"]
    assert len(offered(None)) == 4
    assert "library" not in offered(Selection(favourites=True))
    shutil.copytree(folder_of("library"), folder_of("alone"))
    save_name(folder_of("alone"), "alone")
    alone = Collection("alone")
    alone.set_sources([])
    assert [source.name for source in sources_for(alone, FIRST)] == ["library / lookbook", "Sample"]
    with pytest.raises(StylekitError, match="no photos of clothes in a folder 'lookbok'"):
        stylist.set_sources(["lookbok"])


def test_galleries_mixes_and_matches_stay_within_the_album_and_its_source(stylist):
    alone = Scope(stylist, FIRST)
    lookbook = alone.lookbook
    rows = np.concatenate([lookbook.gallery(style) for style in lookbook.styles])
    assert (len(rows), folders_of(alone.tiles(rows))) == (44, {"clients/first"})
    assert set(lookbook.mix(dict.fromkeys(lookbook.best_pair(), 1), 200)) == set(rows)
    outfit = lookbook.outfit(rows[0])
    assert folders_of(alone.similar(outfit, 200)) == {"clients/first"}
    supplied = alone.supplied_by(Source(stylist, "lookbook"))
    matches = supplied.similar(outfit, 200)
    assert (len(matches), folders_of(matches)) == (87, {"clients/first", "lookbook"})
    (stranger,) = Album.of_folder(stylist, "clients/second").tiles(np.array([0]))
    assert supplied.find(stranger.outfit.digest) is None
    assert Scope(stylist).find(stranger.outfit.digest)


def test_a_picture_that_two_clients_have_shows_each_their_own_file(home, photos, tmp_path):
    for name in ("a", "ab", "c"):
        (tmp_path / "clients" / name).mkdir(parents=True)
    for name in ("a", "c"):
        shutil.copyfile(photos[0], tmp_path / "clients" / name / "same.jpg")
    Image.open(photos[0]).reduce(2).save(tmp_path / "clients/ab/small.jpg")
    clients = Collection.from_folder(tmp_path / "clients")
    for folder, paths in {
        "": ["a/same.jpg", "c/same.jpg", "ab/small.jpg"],
        "a": ["a/same.jpg"],
        "ab": ["ab/small.jpg"],
    }.items():
        album = Album.of_folder(clients, folder)
        (tile,) = album.tiles(np.arange(len(album)))
        assert [file.path for file in tile.files] == paths


def test_a_report_carries_its_albums_name_and_says_if_the_styles_are_borrowed(home, folder):
    album = Album.of(Collection.from_folder(folder))
    page = album_report(album, {})
    assert "<title>my photos: style summary</title>" in page
    assert "summary of 4 outfits. These are the sample" in page
    nested = replace(album, name="Zoë / 2024: <spring>")
    assert report_file_name(nested) == "Zoë 2024 spring style summary.html"


def test_a_clients_report_shows_only_that_client_and_the_chosen_source(stylist):
    stylist.rename_style(stylist.lookbook().by_share[0].id, "<script>alert(1)</script>")
    album, source = (Album.of_folder(stylist, name) for name in ("clients/first", "lookbook"))
    suggestions = advise(album, source)
    page = album_report(album, suggestions)
    own, offered = ({e.photo for e in a.tiles(np.arange(len(a)))} for a in (album, source))
    shown = {base64.b64decode(data) for data in re.findall(r'jpeg;base64,([^"]+)', page)}
    assert shown <= own | offered
    assert shown & own
    assert shown & offered
    assert "<script>" not in page
    assert "http" not in re.sub(r'base64,[^"]+', "", page)


def test_suggestions_can_come_from_another_collection(stylist):
    album = Album.of_folder(stylist, "clients/second")
    source = Album.of_folder(Collection(), under=stylist.lookbook())
    suggested = [tile for tiles in advise(album, source).values() for tile in tiles]
    assert {tile.collection for tile in suggested} == {"Sample"}
    assert len({tile.outfit.digest for tile in suggested}) == len(suggested) > 12
