"""The pieces that the words can name, and which of an album's outfits have them."""

from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.core.ranking import Flags
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE, label

_MOST_READ = 20_000
_TELLING = ("colour", "pattern", "material")


class Piece(NamedTuple):
    """An article, with or without one word more, such as "black boots"."""

    name: str
    words: tuple[Word, ...]


def pieces_in(vocabulary: list[Word]) -> list[Piece]:
    """Return every piece that a vocabulary can name. A dress comes once, as the bottom."""
    pieces = [Piece(label(w), (w,)) for w in vocabulary if w.group == "accessory"]
    for article in (w for w in vocabulary if w.group == "article" and w.region != "global"):
        if article.region == "upper" and article._replace(region="lower") in vocabulary:
            continue
        pieces.append(Piece(label(article), (article,)))
        pieces += [
            Piece(f"{label(word)} {label(article)}", (article, word))
            for word in vocabulary
            if word.region == article.region and word.group in _TELLING
            if word.name not in UNREMARKABLE and (word.name, article.name) != ("denim", "jeans")
        ]
    return pieces


def wearing(album: Album, pieces: list[Piece], most: int = _MOST_READ) -> Flags:
    """Return flags of shape (outfits, pieces) for the first `most` outfits, a fair sample."""
    column = {word: i for i, word in enumerate(album.vocabulary)}
    flags = np.unpackbits(album.word_bits()[:most], axis=1).view(bool)
    first, last = ([column[piece.words[end]] for piece in pieces] for end in (0, -1))
    return flags[:, first] & flags[:, last]
