import csv
import io
import json
import os
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.cli import commands
from tests.support import free_port, json_lines, run


@pytest.fixture
def stylekit(capfd, monkeypatch):
    """The command in this process, where the nets are loaded: (exit code, output, messages)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["stylekit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            commands.main()
        return stopped.value.code, *capfd.readouterr()

    return call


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
    assert lines["[red]empty.jpg"] == {"status": "unreadable", "reason": "the file is empty"}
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


def test_describe_works_before_any_collection_and_writes_masks(home, photos, tmp_path, stylekit):
    missing = tmp_path / "missing.jpg"
    code, out, _ = stylekit(
        "describe", missing, photos[0], "--json", "--all", "--masks", tmp_path / "masks"
    )
    absent, line = json_lines(out)
    mask = Image.open(tmp_path / "masks" / f"{photos[0].stem}.png")
    assert (code, absent["status"], line["path"]) == (0, "unreadable", str(photos[0]))
    assert min(word["probability"] for word in line["attributes"]) < 0.01
    assert (mask.mode, mask.size) == ("P", Image.open(photos[0]).size)
    assert {0, 1, 8} < set(np.unique(mask)) <= set(range(12))
    assert "Styles" in stylekit("describe", photos[0], "--masks", tmp_path / "masks")[1]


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


def test_evaluate_with_photos_in_two_subfolders(photos, tmp_path, stylekit):
    for label, own in {"first": photos[:13], "second": photos[9:22]}.items():
        (tmp_path / "set" / label).mkdir(parents=True)
        for photo in own:
            shutil.copyfile(photo, tmp_path / "set" / label / photo.name)
    code, out, _ = stylekit("evaluate", tmp_path / "set", "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out/evaluation.json").read_text())
    assert (code, results["photos"], results["styles"]) == (0, 22, 2)
    assert len(results["discovery"]) == len(results["mixing"]) == 7
    assert f"{results['mixing']['MonoLDA']['first + second']['mean']:.3f}" in out
    assert "plotly" in (tmp_path / "out/retrieval.html").read_text(encoding="utf-8")


def test_a_rescan_and_browsing_load_no_net(stylist):
    script = (
        "import sys, stylekit; c = stylekit.Collection('library'); assert c.index().analysed == 0;"
        "book = c.lookbook(); book.similar(book.outfit(0)); book.palette(book.styles[0]);"
        "print({'torch', 'numba', 'transformers'} & set(sys.modules))"
    )
    assert run("-c", script, command=[sys.executable]).stdout == "set()\n"


def test_the_nets_work_offline_without_the_text_tower(photos):
    script = (
        "import sys, stylekit; print(next(stylekit.Collection().describe(sys.argv[1:])).status,"
        "'transformers' in sys.modules)"
    )
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    assert next(Collection().describe(photos[:1])).outfit  # which downloads the weights
    assert run("-c", script, photos[0], command=[sys.executable], env=env).stdout == "ok False\n"


def test_a_failed_download_says_what_to_do(photos, tmp_path):
    result = run(
        "describe",
        photos[0],
        env=os.environ
        | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"},
    )
    assert result.returncode == 1
    assert "Check the connection" in result.stderr
    assert "Traceback" not in result.stderr
