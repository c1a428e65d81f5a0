"""The snippets of docs/python.md run, one after the other, as a reader would type them."""

import re
import shutil

from tests.library import fill_library
from tests.support import CHECKOUT

MANUAL = (CHECKOUT / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_snippets_run(home, photos, tmp_path, monkeypatch):
    fill_library(tmp_path / "outfits", photos)
    shutil.copyfile(photos[0], tmp_path / "me.jpg")
    monkeypatch.chdir(tmp_path)
    names = {}
    for snippet in re.findall(r"^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL):
        exec(snippet.replace("~/Pictures/outfits", "outfits"), names)
    assert "Spring wardrobe" in names["html"]
    assert len(names["tiles"]) == 12
