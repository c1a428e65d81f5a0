"""The command, with the real nets."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from stylekit.progress import quiet
from stylekit.vision.analyser import get_analyser
from tests.support import free_port, json_lines, run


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


def test_evaluate_with_photos_in_two_subfolders(photos, tmp_path, stylekit, monkeypatch):
    monkeypatch.setattr("stylekit.evaluation.protocol.SEEDS", range(2))
    monkeypatch.setattr("stylekit.evaluation.sheet._DPI", 40)
    for label, own in {"first": photos[:13], "second": photos[9:22]}.items():
        (tmp_path / "set" / label).mkdir(parents=True)
        for photo in own:
            shutil.copyfile(photo, tmp_path / "set" / label / photo.name)
    code, out, _ = stylekit("evaluate", tmp_path / "set", "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out/evaluation.json").read_text())
    assert (code, results["photos"], results["styles"]) == (0, 22, 2)
    assert len(results["discovery"]) == len(results["mixing"]) == 9
    assert f"{results['mixing']['MonoLDA']['first + second']['mean']:.3f}" in out
    assert "plotly" in (tmp_path / "out/retrieval.html").read_text(encoding="utf-8")
    for number in (3, 7, 9, 10, 11):
        figure = tmp_path / f"out/figure-{number}"
        assert b"/FontFile2" in figure.with_suffix(".pdf").read_bytes()  # embedded TrueType
        assert Image.open(figure.with_suffix(".png")).format == "PNG"
        assert f"Figure {number}: " in (tmp_path / "out/captions.txt").read_text(encoding="utf-8")
    retrieved = pd.read_csv(tmp_path / "out/figure-10.csv")
    assert len(retrieved) == 8
    for path, labels, correct in retrieved[["path", "labels", "correct"]].to_numpy():
        folders = sorted(p.parent.name for p in tmp_path.glob(f"set/*/{Path(path).name}"))
        assert (labels, correct) == (", ".join(folders), len(folders) == 2)


def test_a_rescan_and_browsing_load_no_net(stylist):
    script = (
        "import sys, stylekit; c = stylekit.Collection('library'); assert c.index().analysed == 0;"
        "book = c.lookbook(); book.similar(book.outfit(0)); book.palette(book.styles[0]);"
        "print({'torch', 'numba', 'transformers'} & set(sys.modules))"
    )
    assert run("-c", script, command=[sys.executable]).stdout == "set()\n"


def test_the_nets_work_offline_without_the_text_tower_and_leave_torch_its_threads(photos):
    script = (
        "import sys, stylekit, torch; from concurrent.futures import ThreadPoolExecutor;"
        "threads = lambda: ThreadPoolExecutor().submit(torch.get_num_threads).result();"
        "before = threads(); *_, photo = stylekit.Collection().describe(sys.argv[1:]);"
        "print(photo.status, 'transformers' in sys.modules, threads() == before)"
    )
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    get_analyser().fetch(quiet)
    result = run("-c", script, *photos[:2], command=[sys.executable], env=env)
    assert result.stdout == "ok False True\n"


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
