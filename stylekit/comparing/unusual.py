"""An album's most unusual outfits: rare colours and prints, in a look that few others share.

Either test alone would fail. The looks that lie furthest out are mostly logos and odd crops, and
the rarest words are mostly misreadings. So only whole figures count, and only their sure words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.albums import Album
from stylekit.albums.certainty import SURE, is_trusted
from stylekit.comparing.phrases import capitalised
from stylekit.comparing.survey import is_one_piece
from stylekit.core.analysis import Part
from stylekit.core.looks import cosine_similarity, unpack_looks
from stylekit.core.outfit import Outfit, is_whole_figure
from stylekit.core.ranking import Flags, top_k
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE, piece_phrases
from stylekit.lookbook.tiles import Tile

FEWEST_FIGURES = 30  # among fewer, nothing is usual

_REGIONS = ("outer", "upper", "lower", "shoes")
_TELLING = ("colour", "pattern", "material")
_SHORTLIST, _ANCHORS, _NEIGHBOURS = 120, 4000, 5
_PIECES_COUNTED = 3  # so that one more layer is not unusual by itself
_SHOES_WEIGHT, _LOOK_WEIGHT = 0.5, 0.5
_FURTHEST = 2.0  # deviations. What lies further out is a logo or a slogan.
_EDGE = 0.005  # of a photo's height: a wearer who reaches it may be cut off
_ONE_IN = 10  # no more of the figures than this are called unusual


class Unusual(NamedTuple):
    """An unusual outfit, with its rarest pieces in words."""

    tile: Tile
    caption: str


def unusual_outfits(album: Album, most: int) -> list[Unusual]:
    """Return up to `most` outfits, the most unusual first, or none if few photos show a figure."""
    words, bits = album.vocabulary, album.word_bits()

    parts = ("outer", "upper"), ("lower",), ("shoes",)
    articles = (np.packbits([w.group == "article" and w.region in p for w in words]) for p in parts)
    figures = np.flatnonzero(np.all([(bits & of_part).any(1) for of_part in articles], axis=0))
    nets = album.lookbook.model.nets
    columns = [
        column
        for column, word in enumerate(words)
        if word.region in _REGIONS and word.group in _TELLING and word.name not in UNREMARKABLE
        if is_trusted(word, nets, is_alone=False)
    ]
    if len(figures) < FEWEST_FIGURES or not columns:
        return []
    telling, at = [words[column] for column in columns], np.array(columns)
    worn = (bits[figures][:, at // 8] & (128 >> at % 8).astype(np.uint8)) > 0
    dresses = np.packbits([word.region == "upper" and is_one_piece(word, words) for word in words])
    is_top = np.array([word.region == "upper" for word in telling])
    worn[np.ix_((bits[figures] & dresses).any(1), is_top)] = False  # a dress counts once
    surprise = -np.log((worn.sum(0) + 1) / (len(figures) + 1)).astype(np.float32)
    surprise[[word.region == "shoes" for word in telling]] *= _SHOES_WEIGHT

    all_looks = album.looks()
    anchors = unpack_looks(all_looks[figures[:_ANCHORS]])
    typicality = _standard(cosine_similarity(all_looks, anchors.mean(0), figures))
    promise = _standard(_rarity(worn, surprise, telling)) - _LOOK_WEIGHT * typicality
    shortlist = top_k(promise, _SHORTLIST)
    outfits = album.outfits(figures[shortlist])
    sure = worn[shortlist] & np.array([o.analysis.probabilities[at] >= SURE for o in outfits])
    looks = unpack_looks(all_looks[figures[shortlist]])
    cosines = looks @ anchors.T
    cosines[shortlist[:, None] == np.arange(len(anchors))] = -1
    remoteness = -np.sort(cosines, axis=1)[:, -_NEIGHBOURS:].mean(1)
    rarity = _standard(_rarity(sure, surprise, telling))
    scores = rarity + _LOOK_WEIGHT * _standard(remoteness).clip(max=_FURTHEST)

    chosen: dict[str, Unusual] = {}  # by its rarest word, so that no two are unusual in one way
    rarest_first = np.argsort(-surprise, kind="stable")
    for k in top_k(scores, len(scores)):
        rare = [telling[column] for column in rarest_first if sure[k, column]]
        if rare and rare[0].name not in chosen and _is_worn_in_full(outfits[k]):
            (tile,) = album.tiles(figures[shortlist[[k]]])
            chosen[rare[0].name] = Unusual(tile, _caption(outfits[k], rare))
        if len(chosen) == min(most, len(figures) // _ONE_IN):
            break
    return list(chosen.values())


def _rarity(
    worn: Flags, surprise: NDArray[np.float32], words: Sequence[Word]
) -> NDArray[np.float32]:
    """Sum the surprise of each outfit's rarest pieces, given (outfits, words) flags."""
    regions = np.array([word.region for word in words])
    pieces = [(worn[:, regions == r] * surprise[regions == r]).max(1, initial=0) for r in _REGIONS]
    return np.sort(pieces, axis=0)[-_PIECES_COUNTED:].sum(0)


def _standard(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return (values - values.mean()) / max(float(values.std()), 1e-6)


def _is_worn_in_full(outfit: Outfit) -> bool:
    """Tell whether a photo shows somebody from head to toe, and so is no flat lay or close-up."""
    areas = outfit.analysis.areas()
    has_head = areas[Part.HAIR] + areas[Part.HAT] and outfit.analysis.wearer.top > _EDGE
    return bool(has_head and areas[Part.SKIN] and is_whole_figure(outfit))


def _caption(outfit: Outfit, rarest_first: Sequence[Word]) -> str:
    """Name the two pieces with the rarest words. A doubtful article is called by its region."""
    probabilities = dict(zip(outfit.vocabulary, outfit.analysis.probabilities, strict=True))
    articles = [
        word
        for word in outfit.words
        if word.group == "article" and probabilities[word] >= SURE
        if is_trusted(word, outfit.nets, is_alone=False)
    ]
    phrases: dict[str, list[str]] = {}
    for word in rarest_first:
        article = [other for other in articles if other.region == word.region]
        phrases.setdefault(word.region, piece_phrases([*article, word]))
    return capitalised(", ".join(options[0] for options in list(phrases.values())[:2]))
