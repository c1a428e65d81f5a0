"""What an album's wardrobe has, and what it lacks for its styles."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.browse.palettes import common_colours
from stylekit.browse.tiles import Tile
from stylekit.collection import Collection
from stylekit.core.mixtures import leading
from stylekit.core.ranking import Flags, best, distinction
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE
from stylekit.sample import shipped

_MOST_READ, _FOR_PALETTE = 20_000, 150
_LEAST_REFERENCE = 100
_GAP_SHARE, _GAP_LIFT, _FEWEST_IN_STYLE = 0.1, 1.15, 15
_STYLES, _GAPS_PER_STYLE = 3, 2
_TELLING = ("colour", "pattern", "material")
# People, like the nets, call one of these by another's name.
_NEAR_COLOURS = (
    {"blue", "light blue", "navy", "teal"},
    {"black", "navy"},
    {"green", "olive", "teal"},
    {"red", "burgundy"},
    {"beige", "camel"},
    {"camel", "brown"},
)


class Piece(NamedTuple):
    """Such as "black boots": an article, with or without one word more."""

    name: str
    words: tuple[Word, ...]


class Signature(NamedTuple):
    piece: Piece
    outfits: int
    tile: Tile


class Gap(NamedTuple):
    piece: Piece
    style: Style
    share: float  # of the style's outfits that have it
    among: str  # which outfits those are

    @property
    def why(self) -> str:
        return f"in {self.share:.0%} of {self.style.name} outfits {self.among}, and none of yours"


class Wardrobe:
    def __init__(self, album: Album) -> None:
        self.album, self._pieces = album, pieces_in(album.lookbook.model.words)

    @cached_property
    def palette(self) -> list[tuple[str, float]]:
        some = np.arange(len(self.album))[:: 1 + len(self.album) // _FOR_PALETTE]
        return common_colours((t.outfit.analysis.swatches for t in self.album.tiles(some)), 8)

    @cached_property
    def colours(self) -> list[tuple[str, float]]:
        """Each colour word's share of the outfits, the commonest first."""
        named = {
            w: w.name for w in self.album.lookbook.model.words if w[:2] == ("global", "colour")
        }
        shares = wearing(self.album, [Piece(name, (word,)) for word, name in named.items()]).mean(0)
        names = list(named.values())
        return [(names[at], float(shares[at])) for at in best(shares, int((shares > 0).sum()))]

    @cached_property
    def counts(self) -> dict[Piece, int]:
        return dict(zip(self._pieces, self._worn.sum(0).tolist(), strict=True))

    @cached_property
    def lacks(self) -> set[Piece]:
        """Whoever has navy jeans is not told that they have no blue ones."""
        had = {
            (piece.words[0], name)
            for piece, outfits in self.counts.items()
            for name in (_near(piece.words[-1].name) if outfits else ())
        }
        return {own for own in self._pieces if (own.words[0], own.words[-1].name) not in had}

    def signatures(self, most: int = 6) -> list[Signature]:
        """What it wears again and again, each in a photo of its own where there is one."""
        counts, found, used = self._worn.sum(0), list[Signature](), set[int]()
        for at in best(counts * [len(piece.words) > 1 for piece in self._pieces], len(counts)):
            piece = self._pieces[at]
            if len(found) == most or counts[at] < 2 or len(piece.words) < 2:
                break
            if all(piece.words[0] != other.piece.words[0] for other in found):
                indices = self.album.surest_first(piece.words, np.flatnonzero(self._worn[:, at]))
                used.add(index := next((i for i in indices.tolist() if i not in used), indices[0]))
                outfits = int(wearing(self.album, [piece], len(self.album)).sum())
                found.append(Signature(piece, outfits, *self.album.tiles(np.array([index]))))
        return found

    @cached_property
    def gaps(self) -> list[Gap]:
        """Pieces that are telling of its main styles, and in none of its photos."""
        if not (reference := self._reference):
            return []
        worn, top = wearing(reference, self._pieces), leading(reference.theta[:_MOST_READ])
        among = "in street photos" if reference.name == shipped.NAME else "that we have"
        overall, found = worn.mean(0), list[Gap]()
        lacks = np.array([piece in self.lacks for piece in self._pieces])
        for style in self.album.dominant[:_STYLES]:
            if (top == style.column).sum() < _FEWEST_IN_STYLE:
                continue
            shares = worn[top == style.column].mean(0)
            lacked = lacks & (shares >= _GAP_SHARE) & (shares >= _GAP_LIFT * overall)
            for at in best(distinction(shares, overall) * lacked, int(lacked.sum())):
                piece = self._pieces[at]
                is_new = all(piece.words[0] != gap.piece.words[0] for gap in found)
                if (
                    is_new
                    and self._could_show(piece)
                    and sum(g.style == style for g in found) < _GAPS_PER_STYLE
                ):
                    found.append(Gap(piece, style, float(shares[at]), among))
        return found

    def _could_show(self, piece: Piece) -> bool:
        """Photos that are cut off at the waist do not lack boots, nor grey ones a colour."""
        vocabulary = self.album.lookbook.model.words
        for word in piece.words:
            if word.group == "colour" or word.region in ("lower", "shoes"):
                kin = [Piece("", (own,)) for own in vocabulary if own[:2] == word[:2]]
                if wearing(self.album, kin).any(1).mean() < 0.2:
                    return False
        return True

    @cached_property
    def _worn(self) -> Flags:
        return wearing(self.album, self._pieces)

    @cached_property
    def _reference(self) -> Album | None:
        """The whole collection if that is much more, or else the sample. No photo of it shows."""
        book = self.album.lookbook.whole
        if len(book.shown) >= max(_LEAST_REFERENCE, 5 * len(self.album)):
            return Album.shown_by(book)
        sample = Collection()
        return (
            Album.of(sample, under=book)
            if sample.lookbook().model.nets == book.model.nets
            else None
        )


def _near(name: str) -> set[str]:
    return {name}.union(*(colours for colours in _NEAR_COLOURS if name in colours))


def pieces_in(vocabulary: list[Word]) -> list[Piece]:
    """A dress is counted once, as the bottom."""
    found = [Piece(w.name, (w,)) for w in vocabulary if w.group == "accessory"]
    for article in (w for w in vocabulary if w.group == "article" and w.region != "global"):
        if article.region == "upper" and article._replace(region="lower") in vocabulary:
            continue
        found.append(Piece(article.name, (article,)))
        found += [
            Piece(f"{word.name} {article.name}", (article, word))
            for word in vocabulary
            if word.region == article.region and word.group in _TELLING
            if word.name not in UNREMARKABLE and (word.name, article.name) != ("denim", "jeans")
        ]
    return found


def wearing(album: Album, pieces: list[Piece], most: int = _MOST_READ) -> Flags:
    """(outfits, pieces), of the first outfits, which are a fair sample."""
    column = {word: at for at, word in enumerate(album.vocabulary)}
    flags = np.unpackbits(album.word_bits()[:most], axis=1).view(bool)
    first, last = ([column[piece.words[end]] for piece in pieces] for end in (0, -1))
    return flags[:, first] & flags[:, last]
