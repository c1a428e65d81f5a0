"""One client never sees another."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection, StylekitError
from stylekit.advice import FOR_YOU, advise
from stylekit.albums import Album
from stylekit.albums.clients import Client, clients_for, why_not_offered
from stylekit.albums.sources import Source, sources_for
from stylekit.completing import Stylist
from stylekit.core.draft import BLANK, Draft
from stylekit.filters.selection import WHOLE, Selection
from stylekit.report import Report, album_report, page_of, report_file_name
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


def test_a_report_carries_its_albums_name(home, folder):
    album = Album.of(Collection.from_folder(folder))
    assert "<title>My photos: style summary</title>" in album_report(album, {})
    nested = replace(album, name="Zoë / 2024: <spring>")
    assert report_file_name(nested) == "Zoë 2024 spring style summary.html"


def pictured(report):
    """Return the tiles of all the photos and cut-outs that a report shows."""
    pictures = [p for section in report.shown for entry in section.kept for p in entry.pictures]
    return [
        shown.tile
        for picture in (*report.cover_photos, *pictures)
        for shown in getattr(picture, "items", [picture])
    ]


def test_a_clients_report_shows_only_that_client_and_the_chosen_source(stylist):
    album, source = (Album.of_folder(stylist, name) for name in ("clients/first", "lookbook"))
    stylist.rename_style(album.dominant[0].id, "<script>alert(1)</script>")
    album = Album.of_folder(stylist, "clients/first")
    report = Report(album, advise(album, source), Draft().reword("lead", "<script>"))
    assert folders_of(pictured(report)) == {"clients/first", "lookbook"}
    page = page_of(report)
    assert "&lt;script&gt;alert" in page
    assert not re.search("<script|http", re.sub(r'base64,[^"]+', "", page))


def piece_of(collection, folder, kind):
    return Stylist(collection.lookbook(Selection(folder))).pieces(kind, 1)[0]


def entries(report, name):
    return next(section for section in report.sections if section.name == name).kept


def test_what_is_added_reaches_that_client_alone_while_its_source_is_marked(shop):
    def report(folder, *where):
        return Report(Album.of(shop, Selection(folder).where(*where)), {})

    shop.set_sources(["lookbook"])
    top, client = piece_of(shop, "clients/first", "upper"), Client(shop, "clients/first")
    bottom, coat = (piece_of(shop, "lookbook", kind) for kind in ("lower", "outer"))
    outfit, piece = client.add([top, bottom, coat]), client.add([coat])
    with pytest.raises(StylekitError, match="neither in"):
        Client(shop, "clients/second").add([top])
    for first in report("clients/first"), report("clients/first", "word=lower:dress"):
        assert [entry.added for entry in entries(first, "outfits")] == [outfit]
        assert [entry.added for entry in entries(first, "pieces")] == [piece]
        prices = [int(item.path[-8:-4]) for item in (bottom, coat)]
        assert entries(first, "shopping")[-1].figure == f"${sum(prices):,}"
    assert f'href="https://shop.example/{prices[1]}"' in page_of(first)
    for other in "clients/second", "clients":
        assert "lookbook" not in folders_of(pictured(report(other)))
    visitor = Collection("library", for_visitors=True)
    assert "lookbook" not in folders_of(pictured(Report(Album.of(visitor, FIRST), {})))

    shop.set_sources([])  # so the folder may be another client's
    assert folders_of(pictured(report("clients/first"))) == {"clients/first"}
    assert "leaves out 3 added pieces" in report("clients/first").notice
    client.remove(piece)
    assert [added.number for added in client.added()] == [outfit]


def test_a_filter_that_picks_out_clients_hides_what_was_added_of_the_others(stylist):
    Client(stylist, "clients").add([piece_of(stylist, "clients/second", "lower")])
    for folder, added in ("clients/second", 1), ("clients/first", 0):
        album = Album.of(stylist, Selection("clients").where(f"folder={folder}"))
        assert len(entries(Report(album, {}), "pieces")) == added


def test_a_total_keeps_currencies_apart_and_says_what_it_leaves_out(shop):
    def totals(draft=BLANK):
        *_, total = entries(Report(Album.of(shop, FIRST), {}, draft), "shopping")
        return total.figure, [note.text for note in total.notes]

    shutil.copytree(folder_of("library"), folder_of("paris"))
    save_name(folder_of("paris"), "paris")
    paris, client = Collection("paris"), Client(shop, "clients/first")
    unpriced = piece_of(paris, "lookbook", "upper").path
    paths = (f"lookbook/{path.name}" for path in shop.folder.glob("lookbook/*"))
    rows = (f"{path},Piece,{'' if path == unpriced else '€19.50'}" for path in paths)
    paris.attach_table(("t.csv", "\n".join(["photo,name,price", *rows]).encode()))
    for source in shop, paris:
        source.set_sources(["lookbook"])
    coat, dress = piece_of(shop, "lookbook", "outer"), piece_of(paris, "lookbook", "dress")
    not_for_sale = piece_of(Collection(), "", "lower")
    client.add([coat, dress, piece_of(paris, "lookbook", "upper"), not_for_sale])
    note = ["Leaves out 1 piece without a price."]
    assert totals() == (f"${int(coat.path[-8:-4]):,} + €19.50", note)
    assert totals(Draft().strike(f"buy {coat.key.digest} outer")) == ("€19.50", note)


def test_the_list_is_of_what_was_added_or_pinned_once_any_of_it_can_be_bought(shop):
    def listed(draft):
        *rows, total = entries(Report(Album.of(shop, FIRST), advice, draft), "shopping")
        items = [row.offers[0].item for row in rows]
        assert total.figure == f"${sum(item.price for item in items):,.0f}"
        return [item.key for item in items], [note.text for note in total.notes]

    shop.set_sources(["lookbook"])
    alone = Draft(hidden=("outfits",))  # this table has a price for the client's pieces too
    advice = advise(Album.of(shop, FIRST), Album.of_folder(shop, "lookbook"))
    first, second, *others = (tile.item for tile in advice[FOR_YOU])
    client = Client(shop, "clients/first")
    client.add([piece_of(Collection(), "", "outer")])
    assert listed(alone) == ([item.key for item in (first, second, *others)], [])
    client.add([first])
    assert listed(alone) == (
        [first.key],
        [f"Does not include {len(others) + 1} further suggestions."],
    )
    assert listed(alone.pin(second.key.digest))[0] == [first.key, second.key]


def test_a_piece_of_a_worn_outfit_is_pictured_by_itself(stylist):
    stylist.set_sources(["lookbook"])
    album, source = Album.of(stylist, FIRST), Album.of_folder(stylist, "lookbook")
    worn = Stylist(source.stored).items_in(piece_of(stylist, "lookbook", "outer").tile)
    for items in worn, worn[:1], worn[1:2]:
        Client(stylist, "clients/first").add(items)
    report = Report(Album.of(stylist, FIRST), advise(album, source))
    cut_outs = [entry.pictures[0].cut_out for entry in entries(report, "pieces")]
    assert [item.key for item in cut_outs] == [item.key for item in worn[:2]]
    for entry in entries(report, "suggestions"):
        assert entry.pictures[0].cut_out is entry.suggested.item
    images = re.findall(r'base64,([^"]+)', page_of(report))
    assert len(set(images)) == len(images)


def test_several_purchases_are_added_as_pieces_once_and_all_or_none(stylist):
    stylist.set_sources(["lookbook"])
    client = Client(stylist, "clients/first")
    purchases = Stylist(stylist.lookbook(Selection("lookbook"))).pieces("lower", 3)
    with pytest.raises(StylekitError, match="neither in"):
        client.add_each([*purchases, piece_of(stylist, "clients/second", "upper")])
    assert client.added() == []
    assert client.add_each(purchases) == client.add_each(purchases)
    assert [[i.key for i in added.items] for added in client.added()] == [
        [p.key] for p in purchases
    ]


def test_the_owners_of_a_mixed_outfit_are_not_offered_and_the_reason_names_them(stylist):
    top, coat = piece_of(stylist, "clients/first", "upper"), piece_of(Collection(), "", "outer")
    mixed = [top, coat, piece_of(stylist, "clients/second", "lower")]
    assert [client.folder for client in clients_for(mixed)] == ["", "clients"]
    assert why_not_offered(mixed).startswith("Not offered: clients/first and clients/second. Each")
    assert why_not_offered([top, coat]) == why_not_offered([coat]) == ""
