"""A draft stays with its client's photos."""

import json
import shutil

import pytest

from stylekit import Collection
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from stylekit.core.draft import Draft
from stylekit.store.edits import Edits


def drafts(collection, *where):
    return Drafts(Album.of(collection, collection.select(*where)))


def notes(collection, *where):
    return drafts(collection, *where).load().notes


@pytest.fixture
def studio(home, photos, tmp_path):
    """Two clients with a draft each, and a marked source."""
    for number, photo in enumerate(photos[:12]):
        folder = tmp_path / "studio" / ("clients/ann/2024", "clients/ben", "stock")[number % 3]
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(photo, folder / photo.name)
    studio = Collection.from_folder(tmp_path / "studio")
    studio.set_sources(["stock"])
    for name in ("ann", "ben"):
        draft = Draft(notes=f"For {name}").supplied_from(("studio", "stock"))
        drafts(studio, f"folder=clients/{name}").save(draft)
    return studio


def move(studio, *moves):
    for old, new in moves:
        (studio.folder / old).rename(studio.folder / new)
    studio.index()


def test_a_draft_and_its_source_follow_renamed_folders(studio, photos):
    drafts(studio, "folder=clients/ann", "taken=2024").save(Draft(notes="This year"))
    move(studio, ("clients/ann", "clients/Ann Lee"), ("clients", "people"), ("stock", "shop"))
    assert notes(studio, "folder=people/Ann Lee") == "For ann"
    assert notes(studio, "folder=people/Ann Lee", "taken=2024") == "This year"
    assert notes(studio, "folder=people/Ann Lee/2024") == ""
    assert drafts(studio, "folder=people/ben").load().source == ("studio", "shop")
    assert studio.sources() == ["shop"]
    (studio.folder / "clients/ann").mkdir(parents=True)
    shutil.copyfile(photos[20], studio.folder / "clients/ann/new.jpg")
    studio.index()
    assert notes(studio, "folder=clients/ann") == ""


def test_two_clients_who_swap_folder_names_keep_their_own_drafts(studio):
    move(studio, ("clients/ann", "x"), ("clients/ben", "clients/ann"), ("x", "clients/ben"))
    assert notes(studio, "folder=clients/ben") == "For ann"
    assert notes(studio, "folder=clients/ann") == "For ben"


def test_a_draft_waits_for_a_folder_that_was_away(studio):
    move(studio, ("clients/ben", "../away"))
    move(studio, ("../away", "benjamin"))
    assert notes(studio, "folder=benjamin") == "For ben"


def test_neither_a_copy_nor_another_clients_folder_takes_a_draft(studio):
    shutil.copytree(studio.folder / "clients/ann", studio.folder / "copy")
    photos = (studio.folder / "clients/ben").iterdir()
    move(studio, *((photo, f"stock/{photo.name}") for photo in list(photos)))
    assert [notes(studio, f"folder={f}") for f in ("clients/ann", "copy", "stock")] == [
        "For ann",
        "",
        "",
    ]


def test_a_collection_that_is_restored_under_another_name_keeps_its_drafts(studio, folder):
    removed = studio.set_aside()
    Collection.from_folder(folder, "studio")
    assert notes(Collection(removed.restore()), "folder=clients/ann") == "For ann"


def test_a_draft_and_its_sources_filter_follow_a_renamed_style(stylist):
    first, second = stylist.lookbook().by_share[:2]
    source = ("library", "lookbook", f"style={first.name}")
    drafts(stylist, f"style={first.name}").save(Draft(notes="One").supplied_from(source))
    stylist.rename_style(first.id, "Noir")
    stylist.rename_style(second.id, first.name)
    assert notes(stylist, f"style={first.name}") == ""
    drafts(stylist, f"style={first.name}").save(Draft(notes="Two"))
    draft = drafts(stylist, "style=Noir").load()
    assert (draft.notes, draft.source) == ("One", ("library", "lookbook", "style=Noir"))


def test_a_draft_that_was_kept_under_its_styles_name_opens(stylist):
    name = stylist.lookbook().by_share[0].name
    key = json.dumps(["client", ["library", "", False, [f"style={name.casefold()}"]]])
    Edits(stylist.lookbook().snapshot.database).choose("draft", key, {"notes": "Kept"})
    assert notes(stylist, f"style={name}") == "Kept"
