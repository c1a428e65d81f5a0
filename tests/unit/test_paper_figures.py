"""What the evaluation's figures choose to show, and how their text is set."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from stylekit.core.fit import Features
from stylekit.core.pieces import Pieces
from stylekit.evaluation.examples import Examples, Mix
from stylekit.evaluation.figures import RED, Figures
from stylekit.evaluation.labelled import LabelledSet, PhotoSource
from stylekit.evaluation.protocol import OURS, TopicModel
from stylekit.evaluation.sheet import FigureSheet, print_style

# Style 0 holds the photos of "boho", style 1 those of "goth", and style 2 leads in none.
THETA = np.array(
    [[0.9, 0.1, 0], [0.8, 0.1, 0.1], [0.6, 0.4, 0], [0.3, 0.7, 0], [0.05, 0.95, 0]], np.float32
)
ONE_EACH = np.array([[0, 1], [0, 1], [1, 0], [1, 0], [1, 0]], bool)
ONE_SHARED = ONE_EACH | np.array([[0, 0], [0, 0], [0, 1], [0, 0], [0, 0]], bool)


def figures_of(labels, monkeypatch):
    monkeypatch.setattr(PhotoSource, "tile", lambda _: Image.new("RGB", (2, 3)))
    sources = [PhotoSource(Path(), f"{row}.jpg") for row in range(5)]
    rows = np.ones(5, bool), np.arange(5)
    data = LabelledSet(
        ["goth", "boho"],
        labels,
        Features.pack(np.zeros((5, 8)), np.zeros((5, 768)), Pieces.whole(5)),
        *rows,
        None,
        None,
        [],
        sources,
    )
    return Figures(data, {OURS: TopicModel(lambda _: THETA, [])})


def texts(sheet):
    return list(sheet.figure.axes[0].texts)


def in_red(figure):
    return [text.get_text() for text in texts(figure.sheet) if text.get_color() == RED]


def test_rows_get_their_commonest_label_and_strays_their_own(monkeypatch):
    with print_style():
        figure = figures_of(ONE_EACH, monkeypatch).galleries()
    assert [row[:5] for row in figure.numbers[1:]] == [
        (1, "boho", 1, "0.jpg", "boho"),
        (1, "boho", 2, "1.jpg", "boho"),
        (1, "boho", 3, "2.jpg", "goth"),
        (2, "goth", 1, "4.jpg", "goth"),
        (2, "goth", 2, "3.jpg", "goth"),
    ]
    assert in_red(figure) == ["goth"]
    assert "2 of the 3 styles" in figure.caption


def test_a_mix_marks_wrong_results_only_if_some_could_be_right(monkeypatch):
    judged, unjudged = (figures_of(labels, monkeypatch) for labels in (ONE_SHARED, ONE_EACH))
    with print_style():
        assert in_red(judged.mixes()) == ["goth", "boho", "boho", "goth"]
        assert in_red(figure := unjudged.mixes()) == []
    assert "No photo has two labels" in figure.caption
    assert (len(judged.caveats), len(unjudged.caveats)) == (0, 1)


def test_two_labels_with_one_best_style_are_mixed_as_two_styles():
    labels = np.array([[1, 0], [1, 1], [0, 1], [0, 0], [0, 0]], bool)
    theta = np.array([[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.1, 0.9], [0.2, 0.8]], np.float32)
    assert Examples(theta, labels).mixes() == [Mix((0, 1), (0, 1), 1)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", ["$20 to $50 \\frac_^", "W" * 90, "ガーリー 원피스\n" * 6])
def test_a_label_stays_text_within_its_box(label):
    with print_style():
        sheet = FigureSheet()
        sheet.text(0, 0, 0.8, label, 2, weight="bold")
        widths = [text.get_window_extent().width / sheet.figure.dpi for text in texts(sheet)]
    assert len(widths) == 2
    assert 0.3 < max(widths) <= 0.8
    assert label.startswith(texts(sheet)[0].get_text()[:4])
