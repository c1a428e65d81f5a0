"""Fit what the scorer knows of pieces that are worn together. Run it after training.sample.

python -m training.compatibility
"""

import numpy as np
from safetensors.numpy import save_file
from scipy import sparse

from stylekit import Collection
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.taste import shared_axes
from stylekit.compatibility.traits import Floats, articles_of, levels_of
from stylekit.compatibility.weights import FILE, Weights
from stylekit.core.fit import Features
from stylekit.core.pieces import KINDS, Pieces
from stylekit.styles.lens import Points, directions, unit_vectors
from stylekit.styles.piece_looks import shipped_piece_looks
from training.ccp import ccp_photos
from training.phrases import text_vectors

DIMENSIONS = 48
RIDGE = 3  # of the mean variance
LEVEL_SCALE = 25  # which gives the products of one article a spread of about 1
PRIOR_PIECES = 1  # a rare article's usual levels lean to those of all pieces
WORN_KINDS = [KINDS.index(kind) for kind in ("outer", "upper", "lower", "dress", "shoes", "bag")]


def mood_axes(vectors: Points) -> Points:
    """Return the map from piece vectors to the lens's moods, half whitened."""
    moods = shipped_piece_looks().to_look.astype(float) @ directions()[1]
    variances, axes = np.linalg.eigh(np.cov((vectors @ moods).T))
    return moods @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25


def worn_axes(vectors: Points, pieces: Pieces) -> Floats:
    """Return the axes that the garments, shoes and bag of one photographed outfit share."""
    places = np.flatnonzero(np.isin(pieces.kinds, WORN_KINDS))
    cells = pieces.outfits[places], np.arange(len(places))
    worn = sparse.csr_array((np.ones(len(places), np.float32), cells))
    return shared_axes(vectors[places].astype(np.float32), worn, RIDGE, DIMENSIONS)


def level_axes() -> Floats:
    """Return the directions of the dress code's axes among look vectors, as (look, 4)."""

    def mean(phrases: list[str]) -> Floats:
        return np.mean([vector.numpy() for vector in text_vectors(phrases).values()], 0)

    ends = dress_code().axes.values()
    axes = unit_vectors(np.array([mean(end["high"]) - mean(end["low"]) for end in ends]))
    return (LEVEL_SCALE * axes.T).astype(np.float32)


def fit(features: Features) -> Weights:
    """Fit all the weights to some photos of whole outfits."""
    pieces, axes = features.pieces, level_axes()
    vectors = unit_vectors(pieces.vectors - shipped_piece_looks().usual[pieces.kinds].astype(float))
    levels = levels_of(features, axes)
    of_article = articles_of(features)[0] == np.arange(len(dress_code().articles))[:, None]
    totals = of_article @ levels + PRIOR_PIECES * levels.mean(0)
    usual = totals / (of_article.sum(1, keepdims=True) + PRIOR_PIECES)
    arrays = mood_axes(vectors), worn_axes(vectors, pieces), axes, usual
    mood, worn, axes, usual = (np.ascontiguousarray(array, np.float32) for array in arrays)
    phrases = text_vectors(phrase for some in dress_code().families.values() for phrase in some)
    return Weights(mood, worn, axes, usual, np.array([v.numpy() for v in phrases.values()], "f2"))


def main() -> None:
    """Fit on the sample's photos of CCP's training split."""
    book = Collection().lookbook()
    rows = book.rows_of(book.picture_at(photo.path.name) or "" for photo in ccp_photos("train"))
    save_file(vars(fit(book.features[book.distinct(rows)])), FILE)


if __name__ == "__main__":
    main()
