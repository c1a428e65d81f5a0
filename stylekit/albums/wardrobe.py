"""What an album's wardrobe has, and what it lacks for its styles."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.albums.absence import HINT, is_surely_absent, measured_recalls
from stylekit.collection import Collection
from stylekit.core.ranking import Flags, top_k, weighted_lift
from stylekit.core.style import Style, leading_style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE, label
from stylekit.lookbook.summary import common_colours
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped

_MOST_READ, _FOR_PALETTE = 20_000, 150
_LEAST_REFERENCE = 100
_MOST_FOR_GAPS = 5000  # more outfits than this are no one wardrobe
_LEAST_RECALL = 0.8  # or we would offer what the photos plainly show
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

    @property
    def key(self) -> str:
        """What a draft strikes it by."""
        return f"signature {self.piece.name}"


class Gap(NamedTuple):
    """A piece that is telling of one of an album's styles, and that we did not see in it."""

    piece: Piece
    style: Style
    share: float  # of the style's outfits that have it
    among: str  # which outfits those are
    is_sure: bool  # that no photo of the album has it

    @property
    def key(self) -> str:
        """What a draft strikes it by. Another colour of the article is the same line."""
        return f"gap {self.piece.words[0].name}"

    @property
    def sentence(self) -> str:
        """What is said of it, which claims an absence only if that is sure."""
        outfits = f"about {5 * round(20 * self.share)}% of {self.style.name} outfits {self.among}"
        ending = ", and in none of your photos." if self.is_sure else "."
        return f"{self.piece.name.capitalize()}: in {outfits}{ending}"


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
        return [(names[at], float(shares[at])) for at in top_k(shares, int((shares > 0).sum()))]

    @cached_property
    def counts(self) -> dict[Piece, int]:
        return dict(zip(self._pieces, self._worn.sum(0).tolist(), strict=True))

    def signatures(self, most: int = 6) -> list[Signature]:
        """What it wears again and again, each in a photo of its own where there is one."""
        counts, found, used = self._worn.sum(0), list[Signature](), set[int]()
        for at in top_k(counts * [len(piece.words) > 1 for piece in self._pieces], len(counts)):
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
        """Pieces that are telling of its main styles, and of which no photo gives a hint.

        All the photos of its folder count, even under a filter.
        """
        everything = self.album.unfiltered
        if not 0 < len(everything) <= _MOST_FOR_GAPS or not (reference := self._reference):
            return []
        worn, top = wearing(reference, self._pieces), leading_style(reference.theta[:_MOST_READ])
        among = "in street photos" if reference.name == shipped.NAME else "that we have"
        overall, found = worn.mean(0), list[Gap]()
        unseen = np.array([self._is_unseen(piece) for piece in self._pieces])
        for style in self.album.dominant[:_STYLES]:
            if (top == style.column).sum() < _FEWEST_IN_STYLE:
                continue
            shares = worn[top == style.column].mean(0)
            lacked = unseen & (shares >= _GAP_SHARE) & (shares >= _GAP_LIFT * overall)
            for at in top_k(weighted_lift(shares, overall) * lacked, int(lacked.sum())):
                piece = self._pieces[at]
                is_new = all(piece.words[0] != gap.piece.words[0] for gap in found)
                if (
                    is_new
                    and self._could_show(piece)
                    and sum(g.style == style for g in found) < _GAPS_PER_STYLE
                ):
                    is_sure = self.is_surely_absent(piece.words[0])
                    found.append(Gap(piece, style, float(shares[at]), among, is_sure))
        return found

    def _is_unseen(self, piece: Piece) -> bool:
        """Tell whether the nets seldom miss an article, and hint at none in a near shade."""
        article, detail = piece.words[0], piece.words[-1]
        if self._recalls.get(article.name, 0) < _LEAST_RECALL:
            return False
        near = (self._hints.get(detail._replace(name=name)) for name in _near(detail.name))
        return not any((self._hints[article] & hints).any() for hints in near if hints is not None)

    def is_surely_absent(self, article: Word) -> bool:
        """Tell whether no photo has an article. The recall of colours and cloths is unmeasured."""
        recall, reference = self._recalls.get(article.name), self._reference
        if not (recall and reference) or self._hints[article].any():
            return False
        worn = wearing(reference, [Piece(article.name, (article,))])[:, 0]
        theta, everything = reference.theta[:_MOST_READ], self.album.unfiltered
        usual = float(everything.theta.mean(0) @ (worn @ theta / theta.sum(0).clip(min=1e-9)))
        return is_surely_absent(recall, usual, len(everything))

    @cached_property
    def _hints(self) -> dict[Word, Flags]:
        """For each word, the photos of the unfiltered album that give at least a hint of it."""
        everything = self.album.unfiltered
        return dict(zip(everything.vocabulary, everything.probabilities().T >= HINT, strict=True))

    @property
    def _recalls(self) -> dict[str, float]:
        return measured_recalls(self.album.lookbook.model.nets)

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
        if len(book.shown) >= max(_LEAST_REFERENCE, 5 * len(self.album.unfiltered)):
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
    found = [Piece(label(w), (w,)) for w in vocabulary if w.group == "accessory"]
    for article in (w for w in vocabulary if w.group == "article" and w.region != "global"):
        if article.region == "upper" and article._replace(region="lower") in vocabulary:
            continue
        found.append(Piece(label(article), (article,)))
        found += [
            Piece(f"{label(word)} {label(article)}", (article, word))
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
