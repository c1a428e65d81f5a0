"""A store that release 0.2.0 wrote opens whole. tests/data/README.md says what it holds."""

import json
import tarfile

import pytest

from stylekit import Collection, Teacher
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from stylekit.report import album_report
from tests.support import CHECKOUT


@pytest.fixture
def expected(home):
    with tarfile.open(CHECKOUT / "tests/data/format-3.tar.xz") as archive:
        archive.extractall(home.parent, filter="data")
    return json.loads((home.parent / "expected.json").read_text())


def test_its_styles_lessons_and_marks_are_as_they_were(expected):
    studio = Collection("Studio")
    assert [[s.id, s.name, s.colour, s.size] for s in studio.lookbook().styles] == expected[
        "styles"
    ]
    assert studio.favourites() == expected["favourites"]
    for photo, line in zip(studio.export(), expected["export"], strict=True):
        assert photo.to_json() == line | {
            "theta": pytest.approx(line["theta"], abs=1e-3),
            "pieces": [],
        }
    assert [Teacher(studio).undo().summary for _ in expected["lessons"]] == expected["lessons"][
        ::-1
    ]


def test_its_table_keeps_its_cells_and_gets_roles_by_todays_rule(expected):
    book = Collection("Studio").lookbook()
    record = book.files.record_of("stock/00.jpg")
    assert book.files.cells("stock/00.jpg") == expected["cells"]
    assert book.table.about(record)[1:4] == ("Piece 00", "1295", "")
    assert book.table.column("weight").text(record) == "0.4 kg"


def test_its_draft_follows_a_rename_and_makes_a_true_report(expected):
    studio = Collection("Studio")
    (studio.folder / "clients/ann").rename(studio.folder / "clients/anna")
    studio.index()
    album = Album.of_folder(studio, "clients/anna")
    draft = Drafts(album).load()
    assert (draft.source, draft.pins) == (("Studio", "stock"), (expected["pin"],))
    advice = advise(album, Album.of_folder(studio, "stock"), draft)
    assert expected["pin"] in [tile.outfit.digest for tiles in advice.values() for tile in tiles]
    page = album_report(album, advice, draft=draft)
    assert "Start with the boots." in page
    assert not any(
        text in page for text in ("New to you", "$7.77", "admin.example", "Your palette")
    )
