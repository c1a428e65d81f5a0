"""Each piece has a mixture of styles, and its outfit's follows from them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection, Settings, Teacher
from stylekit.core.fit import Features
from stylekit.core.outfit import pieces_of
from stylekit.core.pieces import KINDS, STYLE_SIZE, Pieces
from stylekit.core.vocabulary import Word
from stylekit.lookbook.pieces import styles_of_pieces
from stylekit.styles.piece_looks import shipped_piece_looks
from stylekit.styles.recipes import FittedRecipe


def random_pieces(random, outfits=40):
    found = [
        (row, region, int(random.integers(1, 9000)), random.bytes(STYLE_SIZE))
        for row in range(outfits)
        for region in ("outer", "upper", "lower", "shoes", "bag")
        if random.random() < 0.5
    ]
    return Pieces.gather(outfits, [found[index] for index in random.permutation(len(found))])


@pytest.mark.parametrize("seed", range(5))
def test_any_rows_keep_their_pieces_and_the_pieces_looks_average_to_the_outfits(seed):
    random = np.random.default_rng(seed)
    pieces, axes = random_pieces(random), random.normal(size=(768, 3))
    offsets = shipped_piece_looks().offsets(pieces, axes)
    np.testing.assert_allclose(pieces.totals(pieces.weights), 1, atol=1e-6)
    np.testing.assert_allclose(pieces.totals(offsets * pieces.sizes[:, None]), 0, atol=1e-3)
    assert abs(offsets).max() > 1
    rows = random.integers(40, size=15)
    rejoined = Pieces.joined(pieces[row : row + 1] for row in rows)
    for some in (pieces[rows], rejoined):
        moved = shipped_piece_looks().offsets(some, axes)
        np.testing.assert_allclose(moved, offsets[pieces.indices(rows)], atol=1e-6)


def test_a_dress_is_one_piece_and_a_photo_with_no_vectors_is_one_too():
    dress, top = bytes(range(STYLE_SIZE)), bytes([1] * STYLE_SIZE)
    found = [(0, "upper", 9, dress), (0, "lower", 9, dress), (2, "upper", 5, top)]
    pieces = Pieces.gather(3, [*found, (2, "lower", 9, dress)])
    assert [KINDS[kind] for kind in pieces.kinds] == ["dress", "whole", "upper", "lower"]


def styles_in_region(lookbook, rows, region):
    """The name of the style that each of these outfits' pieces is said to be in."""
    said = (styles_of_pieces(lookbook.outfit(row), lookbook.styles) for row in rows)
    return np.array([next((p.style.name for p in of if p.region == region), "") for of in said])


def test_jeans_are_denim_and_the_plaid_shirt_over_them_is_plaid():
    book = Collection().lookbook()
    jeans, plaid = Word("lower", "material", "denim"), Word("upper", "pattern", "plaid")
    (rows,) = np.nonzero(book.has_word(jeans) & book.has_word(plaid))
    assert len(rows) >= 5
    assert (styles_in_region(book, rows, "lower") == "Denim").mean() > 0.7
    assert (styles_in_region(book, rows, "upper") == "Plaid").mean() > 0.7


def test_plain_trousers_under_a_leopard_coat_are_not_leopard():
    book = Collection().lookbook()
    coat, below = (book.has_word(Word(r, "pattern", "leopard")) for r in ("outer", "lower"))
    (rows,) = np.nonzero(coat & ~below)
    assert (styles_in_region(book, rows, "outer") == "Leopard").mean() > 0.7
    assert "Leopard" not in styles_in_region(book, rows, "lower")


def test_the_edge_of_a_bottom_counts_for_little_and_a_piece_alone_for_all():
    book = Collection().lookbook()
    outfit = next(o for o in map(book.outfit, range(99)) if {"upper", "lower"} <= {*o.piece_theta})
    analyses = [
        replace(outfit.analysis, piece_areas=areas)
        for areas in ({"upper": 5000, "lower": 1500}, {"upper": 5000})
    ]
    theta, (top, edge, alone) = FittedRecipe.of(book.model).mixtures(Features.of(analyses))
    assert abs(theta[0] - top).sum() < 0.15 * abs(edge - top).sum()
    np.testing.assert_allclose(theta[1], alone)


def test_theta_keeps_an_order_far_outside_a_gallery():
    book = Collection().lookbook()
    denim = book.style_called("Denim")
    others = np.setdiff1d(book.styled, book.gallery(denim))
    ranked = others[np.argsort(-book.theta[others, denim.column])]
    alike = book.looks[ranked] @ book.looks[book.gallery(denim)].mean(0)
    alike -= book.looks[ranked] @ book.looks.mean(0)
    means = [part.mean() for part in np.array_split(alike, 5)]
    assert means == sorted(means, reverse=True)


def test_taught_merged_and_split_styles_are_told_piece_by_piece(home):
    teacher, fur = Teacher(street := Collection()), Word("outer", "material", "fur")
    book = street.lookbook()
    (furry,) = np.nonzero(book.has_word(fur))
    taught = teacher.teach_style("Client 4", [book.outfit(row) for row in furry[:5]])
    merged = teacher.merge("Denim", "Plaid")
    halves = teacher.split("Edgy")
    book, pieces = street.lookbook(), street.lookbook().features.pieces
    piece_theta = book.snapshot.fit.piece_theta
    np.testing.assert_allclose(piece_theta.sum(1), 1, atol=1e-5)
    np.testing.assert_allclose(pieces.theta(piece_theta), book.theta, atol=1e-6)
    coats, bottoms = (styles_in_region(book, furry[5:], region) for region in ("outer", "lower"))
    assert (coats == taught.name).mean() > (bottoms == taught.name).mean() + 0.3
    (in_jeans,) = np.nonzero(book.has_word(Word("lower", "material", "denim")))
    assert (styles_in_region(book, in_jeans, "lower") == merged.name).mean() > 0.7
    first, second = (pieces.totals(piece_theta[:, book.style(h.id).column] > 0.5) for h in halves)
    assert np.logical_and(first, second).any()


def test_exports_and_descriptions_give_each_pieces_mixture(stylist, stylekit):
    lines = [json.loads(line) for line in stylekit("export", "library")[1].splitlines()]
    readings = list(stylist.export())
    for line, reading in zip(lines, readings, strict=True):
        if reading.outfit:
            assert {piece["region"] for piece in line["pieces"]} == {*pieces_of(reading.outfit)}
            thetas = np.array([piece["theta"] for piece in line["pieces"]])
            assert (thetas.min(0) - 1e-5 <= line["theta"]).all()
            assert (line["theta"] <= thetas.max(0) + 1e-5).all()
    path = stylist.folder / lines[-1]["path"]
    described = json.loads(stylekit("describe", path, "--collection", "library", "--json")[1])
    assert described["pieces"] == lines[-1]["pieces"]


def test_the_papers_recipe_has_one_mixture_for_an_outfit(stylist):
    stylist.fit(Settings(3, recipe="paper"))
    book = stylist.lookbook()
    fitted = FittedRecipe.of(book.model)
    counts = fitted.recipe.counts(book.features, np.arange(len(book.theta)))
    np.testing.assert_allclose(book.theta, fitted.lda.transform(counts), atol=1e-6)
    assert not book.outfit(0).piece_theta


def test_no_piece_is_said_to_be_or_to_bring_a_cloth_that_it_is_not():
    book = Collection().lookbook()
    for name in ("Leopard", "Leather", "Plaid"):
        style, said = book.style_called(name), []
        for hit in book.mix_results({style: 1}, 150).hits:
            outfit = book.outfit(hit.row)
            named = [p.region for p in styles_of_pieces(outfit, book.styles) if p.style == style]
            cloths = {word.region for word in outfit.words if word.name == name.lower()}
            said += [region in cloths for region in named + hit.brings[style]]
        assert len(said) > 50 and all(said)
