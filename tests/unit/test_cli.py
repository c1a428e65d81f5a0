import csv
import io
import shutil

import pytest
from PIL import Image

from stylekit import Collection
from tests.support import json_lines


def test_index_list_export_and_remove(home, folder, photos, stylekit):
    shutil.copyfile(photos[0], folder / "=copy().jpg")
    (folder / "[red]empty.jpg").touch()
    code, styles, messages = stylekit("index", f"{folder}/", "--name", "Été")
    assert code == 0
    assert Collection("été").lookbook().by_share[0].name in styles
    assert "Skipped [red]empty.jpg: the file is empty" in messages
    assert "Analysing photos" in messages
    assert "Été\t4 outfits" in stylekit("list")[1]

    lines = {line.pop("path"): line for line in json_lines(stylekit("export", "Été")[1])}
    assert len(lines) == 6
    copies = {path: shown for path, line in lines.items() if (shown := line.pop("copy_of"))}
    assert copies == {"=copy().jpg": photos[0].name}
    assert lines["[red]empty.jpg"] == {
        "status": "unreadable",
        "reason": "the file is empty",
        "style": None,
        "shot_of": None,
        "taken": None,
        "columns": {},
    }
    assert lines["=copy().jpg"] == lines[photos[0].name]
    assert sum(lines["=copy().jpg"]["theta"]) == pytest.approx(1, abs=1e-4)
    assert set(lines["=copy().jpg"]["attributes"][0]) == {"region", "group", "name", "probability"}

    mine = Collection("Été")
    mine.rename_style(mine.lookbook().styles[0].id, "@SUM(A1)")
    rows = list(csv.DictReader(io.StringIO(stylekit("export", "Été", "--format", "csv")[1])))
    assert (rows[4]["path"], rows[4]["copy_of"]) == ("'=copy().jpg", photos[0].name)
    assert float(rows[4]["'@SUM(A1)"]) == lines["=copy().jpg"]["theta"][0]

    assert stylekit("remove", "Été")[0] == 0
    assert "Été" not in stylekit("list")[1]


def test_a_mask_never_replaces_a_photo(photos, tmp_path, stylekit):
    Image.open(photos[0]).save(photo := tmp_path / "a.png")
    before = photo.read_bytes()
    code, _, message = stylekit("describe", photo, "--masks", tmp_path)
    assert (code, photo.read_bytes()) == (1, before)
    assert "would replace" in message


def test_fit_and_similar(stylist, photos, stylekit):
    assert len(stylekit("fit", "library", "--styles", "3", "--seed", "1")[1].splitlines()) == 3
    lines = stylekit("similar", photos[200], "--collection", "library")[1].splitlines()
    assert len(lines) == 10
    assert all((stylist.folder / line.split("\t")[0]).exists() for line in lines)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["index", "no/such/folder"], "no folder"),
        (["index", "{tmp}"], "no photos"),
        (["index", "{tmp}", "--styles", "1"], "from 2 to"),
        (["export", "nothing"], "no collection called 'nothing'"),
        (["remove", ".."], "no collection"),
        (["remove", "sample"], "cannot be removed"),
        (["similar", __file__], "not an image"),
        (["evaluate", "{tmp}"], "a subfolder of photos for each"),
    ],
)
def test_bad_input_gets_a_clear_error_and_leaves_nothing(
    home, tmp_path, stylekit, arguments, message
):
    code, out, messages = stylekit(*(argument.format(tmp=tmp_path) for argument in arguments))
    assert (code, out) == (1, "")
    assert message in messages
    assert Collection.names() == ["Sample"]


def test_a_file_name_cannot_start_a_line_or_steer_the_terminal(home, tmp_path, photos, stylekit):
    name = "a\nError: b\x1b[2J\r\t\u202e"
    (folder := tmp_path / name).mkdir()
    (folder / f"{name}.png").write_bytes(b"")
    (photo := folder / f"{name}.jpg").write_bytes(photos[0].read_bytes())
    (folder / "other.jpg").write_bytes(photos[1].read_bytes())
    for command in (
        ["index", folder, "--name", "mine"],
        ["list"],
        ["describe", photo, folder / f"{name}.png"],
        ["similar", folder / "other.jpg", "--collection", "mine"],
        ["index", folder / name],
    ):
        printed = "".join(stylekit(*command)[1:])
        assert r"a\nError: b\x1b[2J\r\t\u202e" in printed
        assert not {"\x1b", "\r", "\u202e"} & set(printed)
