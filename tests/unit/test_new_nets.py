"""A store of release 0.2.0 meets nets with longer piece vectors, fewer words and a new sample."""

import tarfile
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from stylekit import Collection, Query, Results, StylekitError, Teacher
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from stylekit.comparing import Comparison
from stylekit.completing import completions
from stylekit.core.outfit import pieces_of
from stylekit.core.pieces import Pieces
from stylekit.report import album_report
from stylekit.sample import shipped
from stylekit.store import analyses
from stylekit.vision import analyser
from tests.support import CHECKOUT
from tests.unit import fake

pytestmark = pytest.mark.installs_sample

GONE = "brogues"  # which the store has a correction about
OUTFITS = 300


@pytest.fixture
def studio(home, monkeypatch):
    """The old collection, beside a smaller sample by new nets whose styles have other names."""
    with tarfile.open(CHECKOUT / "tests/data/format-3.tar.xz") as archive:
        archive.extractall(home.parent, filter="data")
    model, arrays = shipped.model(), shipped.outfits()
    stays = np.array([word.name != GONE for word in model.words])
    tables = dict(model.arrays)
    for region in {word.region for word in model.words}:
        in_region = [word.region == region for word in model.words]
        tables[f"phi.{region}"] = tables[f"phi.{region}"][:, stays[in_region]]
    tables["mark.words"] = tables["mark.words"][:, stays]
    words = [word for word in model.words if word.name != GONE]
    styles = [replace(s, name=f"New {s.id}", look_name="") for s in model.styles]
    model = replace(model, nets="next", words=words, styles=styles, arrays=tables)
    arrays["probabilities"] = arrays["probabilities"][:, stays]
    arrays["pieces"] = np.pad(arrays["pieces"], ((0, 0), (0, 256)))
    read = list(shipped.analyses(arrays).items())[:OUTFITS]
    few = {key: array[:OUTFITS] for key, array in arrays.items() if array.ndim}
    few["piece_theta"] = arrays["piece_theta"][: len(Pieces.of([found for _, found in read]))]
    few["original"] = np.arange(OUTFITS, dtype=few["original"].dtype)

    monkeypatch.setattr(shipped, "model", lambda: model)
    monkeypatch.setattr(shipped, "outfits", lambda: few)
    monkeypatch.setattr(shipped, "analyses", lambda _: dict(read))
    monkeypatch.setattr(analyses, "PIECE_SIZE", arrays["pieces"].shape[1])
    monkeypatch.setattr(fake, "_outfits", lambda: [analysis for _, analysis in read])
    monkeypatch.setattr(fake, "CARD", SimpleNamespace(version="next"))
    monkeypatch.setattr(analyser, "backend", partial(fake.FakeAnalyser, version="next"))
    for module in ("pipeline.discovery", "styles.discover"):
        monkeypatch.setattr(f"stylekit.{module}.load_vocabulary", lambda: model)
    return Collection("Studio")


def test_it_is_browsed_by_its_own_vectors_and_words_and_never_matched_with_new_ones(studio):
    book, sample = studio.lookbook(), Collection()
    old, new = book.outfit(0), sample.lookbook().outfit(0)
    piece = next(iter(pieces_of(old)))
    assert len(Results(book, Query(outfit=old, piece=piece))[:3]) == 3
    assert {vectors.shape for vectors in studio.to_arrays().pieces.values()} == {(13, 128)}
    assert len(studio.lookbook(studio.select(f"word={GONE}")).shown) == 1
    ann, stock = (Album.of_folder(studio, folder) for folder in ("clients/ann", "stock"))
    draft = Drafts(ann).load()
    assert "Start with the boots." in album_report(ann, advise(ann, stock, draft), draft)

    teacher, street = Teacher(studio), Album.of(sample)
    for mixes_nets in (
        lambda: completions(book, Query(outfit=old, piece=piece), 3),
        lambda: Results(book, Query(outfit=new, piece=next(iter(pieces_of(new))))),
        lambda: sample.search(photo=old),
        lambda: book.similar(new),
        lambda: teacher.move(new, "Weekend"),
        lambda: teacher.widen(book.style_called("Weekend")),
        lambda: Teacher(sample).adopt(studio),
        lambda: Comparison(ann, street),
        lambda: Comparison.of(studio, other=sample),
        lambda: advise(ann, street),
        lambda: Album.of_photos("Mine", sample.lookbook(), list(studio.export())),
    ):
        with pytest.raises(StylekitError, match="read again"):
            mixes_nets()


def edits_of(collection):
    book = collection.lookbook()
    labels = book.scheme.style_edits.labels
    return {
        "lessons": [lesson.summary for lesson in collection.lessons.all()],
        "styles": {(style.id, style.colour) for style in book.styles},
        "names": {id_: book.style(id_).name for id_ in book.given_names},
        "hidden": [style.id for style in book.hidden],
        "merged": sorted(book.scheme.style_edits.absorbed),
        "answers": [
            book.styles[book.leading[row]].id
            for row in book.rows_of(label.picture for label in labels if label.yes)
        ],
        "words": {
            (label.picture, label.about): book.has_word(label.about)[row]
            for label in book.scheme.word_edits.labels
            for row in book.rows_of([label.picture])
        },
        "hearts": collection.favourites(),
        "sources": collection.sources(),
        "cells": book.files.cells("stock/00.jpg"),
        "draft": Drafts(Album.of_folder(collection, "clients/ann")).load(),
    }


def test_it_keeps_every_edit_and_lesson_through_a_rescan_and_a_refit(studio):
    before = edits_of(studio)
    assert all(before.values())
    assert studio.index().analysed == 13
    assert studio.lookbook().model.nets == "next"
    assert edits_of(studio) == before
    studio.fit()
    assert edits_of(studio) == before
