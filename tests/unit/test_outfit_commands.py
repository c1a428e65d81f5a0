"""The commands restyle, outfits and capsule, on a library with two clients and a lookbook."""

import shutil

import pytest

from stylekit import Collection
from stylekit.completing import Saved, Stylist
from tests.support import json_lines

FIRST = "--where", "folder=clients/first"
WOMEN = "--department", "Women"


@pytest.fixture
def lines(stylekit):
    """Runs a command that must succeed, and returns its JSON lines."""

    def call(*arguments):
        code, output, messages = stylekit(*arguments, "--json")
        assert code == 0, messages
        return json_lines(output)

    return call


@pytest.fixture
def studio(stylist):
    """The library, whose lookbook is a source with prices and two departments."""
    rows = (
        f"lookbook/{path.name},${int(path.stem)},{'Women' if int(path.stem) % 20 else 'Men'}"
        for path in sorted((stylist.folder / "lookbook").iterdir())
    )
    stylist.attach_table(("stock.csv", "\n".join(["Photo,Price,Department", *rows]).encode()))
    stylist.set_sources(["lookbook"])
    return stylist


def pieces_in(results):
    return [piece for result in results for piece in result["pieces"]]


def test_outfits_are_complete_and_keep_the_given_piece(stylist, lines, stylekit, tmp_path):
    plain = lines("outfits", "library", "--count", 3)
    assert len(plain) == 3
    for outfit in plain:
        kinds = {piece["kind"] for piece in outfit["pieces"]}
        assert kinds & {"upper", "lower", "dress"} in ({"upper", "lower"}, {"dress"})
        assert outfit["price"] == 0
    text = stylekit("outfits", "library", "--count", 3)[1]
    assert all(f"{piece['path']}\t{piece['piece']}" in text for piece in pieces_in(plain))

    path = next(piece["path"] for piece in pieces_in(plain) if piece["kind"] == "lower")
    shutil.copyfile(stylist.folder / path, copy := tmp_path / "mine.jpg")
    around = lines("outfits", "library", "--with", path, "--piece", "lower", "--count", 2)
    assert [p["path"] for p in pieces_in(around) if p["region"] == "lower"] == [path, path]
    assert lines("outfits", "library", "--with", copy, "--piece", "lower", "--count", 2) == around


def test_a_file_from_elsewhere_is_named_as_it_was_typed(stylist, lines, photos):
    (outfit,) = lines("outfits", "library", "--with", photos[150], "--piece", "shoes", "--count", 1)
    (shoes,) = (piece for piece in outfit["pieces"] if piece["region"] == "shoes")
    assert (shoes["path"], shoes["collection"]) == (str(photos[150]), None)


def test_changes_follow_one_another_until_the_style_leads(stylist, lines, stylekit):
    book = stylist.lookbook()
    path, style = book.paths(book.gallery(book.by_share[0])[0])[0], book.by_share[1]
    asked = "restyle", "library", "--photo", path, "--toward", f"more {style.name.lower()}"
    changes = lines(*asked, "--count", 4)
    assert len(changes) > 1
    assert all(change["after"] > change["before"] for change in changes)
    assert [c["before"] for c in changes[1:]] == [c["after"] for c in changes[:-1]]
    assert lines(*asked, "--count", 1) == changes[:1]
    assert (fewest := lines(*asked)) == changes[: len(fewest)]
    _, text, sentence = stylekit(*asked)
    assert len(text.splitlines()) == len(fewest) > 0
    assert sentence.startswith("Keep the")


def test_one_clients_pieces_never_reach_another(stylist, lines, stylekit):
    asked = "outfits", "library", *FIRST
    assert all(piece["path"].startswith("clients/first/") for piece in pieces_in(lines(*asked)))
    for marked in ([], ["clients"]):
        stylist.set_sources(marked)
        code, output, message = stylekit(*asked, "--from", "library")
        assert (code, output) == (1, "")
        assert "may hold other clients" in message
    stylist.set_sources(["clients", "lookbook"])
    found = {(p["path"][:9], p["owned"]) for p in pieces_in(lines(*asked, "--from", "library"))}
    assert found == {("clients/f", True), ("lookbook/", False)}


def test_a_collection_may_be_its_own_source(stylist, lines):
    asked = "outfits", "library", "--count", 4
    assert lines(*asked, "--from", "LIBRARY") == lines(*asked)
    stylist.set_sources(["lookbook"])
    found = {(p["path"][:8], p["owned"]) for p in pieces_in(lines(*asked, "--from", "library"))}
    assert found == {("clients/", True), ("lookbook", False)}


def test_the_sources_columns_narrow_it_and_a_department_is_asked_for(studio, lines, stylekit):
    asked = "outfits", "library", *FIRST, "--from", "library"
    code, output, message = stylekit(*asked)
    assert (code, output) == (1, "")
    assert "Men, Women" in message
    assert "--department Men" in message
    pieces = pieces_in(lines(*asked, "--where", "department=Women", "--where", "price<600"))
    prices = [piece["price"] for piece in pieces if not piece["owned"]]
    assert 0 < len(prices) < len(pieces)
    assert all(price < 600 and price % 20 for price in prices)


def test_a_shops_table_leaves_the_clients_photos_as_they_were(stylist, lines, request):
    asked = "outfits", "library", *FIRST
    before = lines(*asked)
    request.getfixturevalue("studio")
    assert lines(*asked) == before
    assert any(p["owned"] for p in pieces_in(lines(*asked, "--from", "library", *WOMEN)))


def test_a_capsule_keeps_to_its_budget(studio, lines, stylekit):
    asked = "capsule", "library", "--pieces", 6, "--department", "Men", "--budget", 2000
    asked += "--where", "folder=lookbook"
    (capsule,) = lines(*asked)
    assert 0 < capsule["price"] == sum(piece["price"] for piece in capsule["pieces"]) <= 2000
    assert all(piece["price"] % 20 == 0 for piece in capsule["pieces"])  # the men's
    used = {index for outfit in capsule["outfits"] for index in outfit}
    assert used == set(range(len(capsule["pieces"])))
    text = stylekit(*asked)[1]
    assert f"${capsule['price']:,.0f} so far" in text
    assert f"Outfit 1\t{' + '.join(str(i + 1) for i in capsule['outfits'][0])}\n" in text


def test_when_nothing_suits_nothing_is_printed(studio, stylekit):
    for asked, why in [
        (("outfits", "library", "--where", "price<0"), "No photo of the wardrobe"),
        (("capsule", "library", "--pieces", 5, "--budget", 1, "--department", "Men"), "at most $1"),
    ]:
        code, output, message = stylekit(*asked, "--json")
        assert (code, output) == (0, "")
        assert why in message


def test_what_one_client_teaches_is_not_anothers(stylist, lines, tmp_path):
    first, second = (piece["path"] for piece in pieces_in(lines("outfits", "library", *FIRST))[:2])
    (file := tmp_path / "good.csv").write_text(f"outfit,file\n1,{first}\n1,{second}\n1,gone.jpg")
    (learned,) = lines("outfits", "library", *FIRST, "--learn", file)
    assert (learned["outfits"], [row["file"] for row in learned["unused"]]) == (1, ["gone.jpg"])
    library = Collection("library")
    books = (library.lookbook(library.select(f"folder=clients/{c}")) for c in ("first", "second"))
    assert [Saved(Stylist(book)).counts() for book in books] == [{"imported": 1}, {}]


def test_bad_input_ends_in_a_message(stylist, stylekit, tmp_path):
    style, photo = stylist.lookbook().styles[0].name, "lookbook/0040.jpg"
    files = {"noise": bytes(range(256)) * 9, "empty": b"", "other": b"a,b\n1,2"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    for arguments, part in [
        *((("outfits", "--learn", tmp_path / name), "Error: ") for name in (*files, "gone")),
        (("outfits", "--learn", tmp_path / "other", "--count", 3), "makes no outfits"),
        (("outfits", "--count", -1), "--count"),
        (("outfits", "--style", f"{style}=-1"), "not negative"),
        (("outfits", "--piece", "lower"), "after every --with"),
        (("outfits", "--with", "gone.jpg"), "Cannot use gone.jpg"),
        (("outfits", "--department", "Men"), "no department"),
        (("outfits", "--from", "nowhere"), "no collection"),
        (("capsule", "--pieces", -5), "--pieces"),
        (("capsule", "--pieces", 5, "--budget", -1), "--budget"),
        (("capsule", "--pieces", 5, "--budget", "inf"), "from 0 up"),
        (("capsule", "--pieces", 5, "--budget", 100), "table has prices"),
        (("restyle", "--photo", photo, "--toward", style, "--count", -1), "--count"),
        (("restyle", "--photo", photo, "--toward", "more zzz"), style),
    ]:
        code, output, message = stylekit(arguments[0], "library", *arguments[1:])
        assert (code > 0, output) == (True, ""), arguments
        assert part in message
    assert not Saved(Stylist(stylist.lookbook())).counts()
