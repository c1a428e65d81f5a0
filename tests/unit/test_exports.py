"""Exports are made from arrays, a batch at a time. They must say what each outfit says."""

import csv
import io
import json

import numpy as np
import pandas as pd

from stylekit import Teacher
from stylekit.core.lines import shares_as_text
from stylekit.core.spreadsheets import TABLE_FORMATS, csv_bytes
from stylekit.core.wording import label
from stylekit.lookbook import exports, frames
from tests.support import json_lines


def test_every_form_of_export_agrees_with_the_outfits(shop, stylekit, monkeypatch):
    teacher, first = Teacher(shop), shop.lookbook().outfit(0)
    teacher.teach_word('smart, "ish"', examples=[first])
    teacher.correct(first, add=[("outer", "material", "fur")], remove=[first.words[0]])
    book, whole = shop.lookbook(), shop.to_dataframe(words=True)
    monkeypatch.setattr(exports, "_BATCH", 7)
    monkeypatch.setattr(frames, "_WORDS_CHUNK", 40)
    readings, lines = list(shop.export()), json_lines(stylekit("export", "library")[1])
    rows = csv.DictReader(io.StringIO(stylekit("export", "library", "--format", "csv")[1]))
    for reading, line, row in zip(readings, lines, rows, strict=True):
        assert reading.to_json().items() <= line.items()
        assert (row["path"], row["status"]) == (reading.path, reading.status)
        assert line["columns"] == book.files.cells(reading.path)
        assert row["Price"] == str(line["columns"].get("Price") or "")
        if outfit := reading.outfit:
            assert line["copy_of"] == book.files.copy_of(reading.path, outfit.digest)
            words = [(a["region"], a["group"], a["name"]) for a in line["attributes"]]
            assert words == outfit.words
            assert row["outer"] == "; ".join(label(w) for w in outfit.words if w.region == "outer")
            assert [float(row[style.name]) for style in book.styles] == line["theta"]
            assert line["theta"] == outfit.theta.astype(float).round(6).tolist()
    assert {line["status"] for line in lines} == {"ok", "unreadable"}
    assert any(line["copy_of"] for line in lines)

    text = stylekit("export", "library", "--tidy", "words")[1]
    assert text.encode() == csv_bytes([whole.columns, *whole.to_numpy(object, na_value=None)], "\n")
    parquet = TABLE_FORMATS["parquet"].encode(frames.table_parts(book, words=True))
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(parquet)), whole)
    assert 'smart, "ish"' in set(whole.word)


def test_shares_are_written_as_python_writes_them():
    theta = np.random.default_rng(0).dirichlet([0.05] * 4, 500).astype(np.float32)
    theta[:2] = [1, 0, 0, 0], [2**-7, 0.9999996, 5e-7, 0]
    texts = shares_as_text(theta, ", ")
    assert texts == [", ".join(f"{share:.6f}" for share in row) for row in theta.tolist()]
    assert json.loads(f"[{texts[0]}]") == [1, 0, 0, 0]


def test_any_text_comes_back_from_a_csv_file():
    letters = list('ab ,"\r\n\té;')
    random = np.random.default_rng(0)
    rows = [["".join(random.choice(letters, size)) for size in range(6)] for _ in range(200)]
    text = csv_bytes(rows).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text, newline=""))) == rows


def test_outfits_that_a_scan_has_read_since_the_fit_are_exported(stylist):
    book = stylist.lookbook()
    before = [reading.to_json() for batch in exports.batches(book) for reading in batch.readings()]
    book.snapshot.fit = book.snapshot.fit.subset(np.arange(50))
    (batch,) = exports.batches(book)
    assert len(batch.rows) > 50
    for reading, line in zip(batch.readings(), before, strict=True):
        assert reading.to_json().get("attributes") == line.get("attributes")
        np.testing.assert_allclose(
            reading.to_json().get("theta", []), line.get("theta", []), atol=1e-4
        )
