"""What an album's wardrobe has, and what it lacks for its styles."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.albums.absence import is_surely_absent
from stylekit.collection import Collection
from stylekit.core.ranking import Flags, top_k, weighted_lift
from stylekit.core.reliability import HINT, reliability_of
from stylekit.core.style import Style, leading_style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE, Noun, label
from stylekit.lookbook.summary import common_colours
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped

_MOST_READ, _FOR_PALETTE = 20_000, 150
_LEAST_REFERENCE = 100
_MOST_FOR_GAPS = 5000  # more outfits than this are no one wardrobe
_LEAST_RECALL = 0.8  # or we would offer what the photos plainly show
_GAP_SHARE, _GAP_LIFT, _FEWEST_IN_STYLE = 0.1, 1.5, 15
_SURE_PHOTO = 0.7  # the probability that it shows the piece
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
    """An article, with or without one word more, such as "black boots"."""

    name: str
    words: tuple[Word, ...]


class Signature(NamedTuple):
    """A piece that an album wears again and again, with a photo of it."""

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
    overall: float  # the share of all outfits that have it
    among: str  # which outfits those are
    is_sure: bool  # that no photo of the album has it
    noun: Noun  # what those outfits are called

    @property
    def key(self) -> str:
        """What a draft strikes it by. Another colour of the article is the same line."""
        return f"gap {self.piece.words[0].name}"

    @property
    def sentence(self) -> str:
        """What is said of it, which claims an absence only if that is sure."""
        shares = f"{self.share:.0%} of {self.style.name} {self.noun}s {self.among}"
        sentence = (
            f"{self.piece.name.capitalize()}: in {shares}, against {self.overall:.0%} of all."
        )
        return f"{sentence} It is in none of your photos." if self.is_sure else sentence


class Wardrobe:
    """The colours and pieces that an album wears, and the typical ones that we did not see."""

    def __init__(self, album: Album) -> None:
        self.album, self._pieces = album, pieces_in(album.lookbook.model.words)

    @cached_property
    def palette(self) -> list[tuple[str, float]]:
        """Up to eight colours in hex, each with its share of the clothes' area."""
        indices = np.arange(len(self.album))[:: 1 + len(self.album) // _FOR_PALETTE]
        return common_colours((t.outfit.analysis.swatches for t in self.album.tiles(indices)), 8)

    @cached_property
    def colours(self) -> list[tuple[str, float]]:
        """Each colour word's share of the outfits, the commonest first."""
        words = [w for w in self.album.lookbook.model.words if w[:2] == ("global", "colour")]
        shares = wearing(self.album, [Piece(word.name, (word,)) for word in words]).mean(0)
        return [(words[i].name, float(shares[i])) for i in top_k(shares, int((shares > 0).sum()))]

    @cached_property
    def counts(self) -> dict[Piece, int]:
        """The number of outfits that have each piece."""
        return dict(zip(self._pieces, self._worn.sum(0).tolist(), strict=True))

    def signatures(self, most: int = 6) -> list[Signature]:
        """Return the pieces that are worn most, at least twice, with one for each article."""
        counts, signatures = self._worn.sum(0), dict[Word, Signature]()
        for column in top_k(counts, int((counts >= 2).sum())):
            piece = self._pieces[column]
            if len(piece.words) > 1 and piece.words[0] not in signatures and len(signatures) < most:
                outfits = int(wearing(self.album, [piece], len(self.album)).sum())
                tile = self._photo_of(column, {s.tile.outfit.digest for s in signatures.values()})
                signatures[piece.words[0]] = Signature(piece, outfits, tile)
        return list(signatures.values())

    def _photo_of(self, column: int, used: set[str]) -> Tile:
        """Return a sure photo of a piece that is not yet used, or else the surest one."""
        words = self._pieces[column].words
        indices = self.album.surest_first(words, np.flatnonzero(self._worn[:, column]))
        tiles = self.album.tiles(indices[: len(used) + 1])
        columns = [self.album.vocabulary.index(word) for word in words]
        unused = (tile for tile in tiles if tile.outfit.digest not in used)
        sure = (t for t in unused if t.outfit.analysis.probabilities[columns].prod() >= _SURE_PHOTO)
        return next(sure, tiles[0])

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
        overall, gaps = worn.mean(0), list[Gap]()
        unseen = np.array([self._is_unseen(piece) for piece in self._pieces])
        for style in self.album.dominant[:_STYLES]:
            if (top == style.column).sum() < _FEWEST_IN_STYLE:
                continue
            shares = worn[top == style.column].mean(0)
            lacked = unseen & (shares >= _GAP_SHARE) & (shares >= _GAP_LIFT * overall)
            for column in top_k(weighted_lift(shares, overall) * lacked, int(lacked.sum())):
                piece = self._pieces[column]
                is_new = all(piece.words[0] != gap.piece.words[0] for gap in gaps)
                if (
                    is_new
                    and self._could_show(piece)
                    and sum(g.style == style for g in gaps) < _GAPS_PER_STYLE
                ):
                    is_sure = self.is_surely_absent(piece.words[0])
                    share, usual = float(shares[column]), float(overall[column])
                    gaps.append(Gap(piece, style, share, usual, among, is_sure, reference.noun))
        return gaps

    def _is_unseen(self, piece: Piece) -> bool:
        """Tell whether the nets seldom miss an article, and hint at none in a near shade."""
        article, detail = piece.words[0], piece.words[-1]
        if self._hinted(article) < _LEAST_RECALL:
            return False
        near = (self._hints.get(detail._replace(name=name)) for name in _near(detail.name))
        return not any((self._hints[article] & hints).any() for hints in near if hints is not None)

    def is_surely_absent(self, article: Word) -> bool:
        """Tell whether no photo has an article. The recall of colours and cloths is unmeasured."""
        recall, reference = self._hinted(article), self._reference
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

    def _hinted(self, article: Word) -> float:
        """Return how often the nets hint at an article that is worn, or 0 if that is unmeasured."""
        record = reliability_of(article, self.album.lookbook.model.nets)
        return record.hinted if record else 0

    def _could_show(self, piece: Piece) -> bool:
        """Tell whether the photos could show a piece: half-length ones cannot show boots."""
        vocabulary = self.album.lookbook.model.words
        for word in piece.words:
            if word.group == "colour" or word.region in ("lower", "shoes"):
                group = [Piece("", (other,)) for other in vocabulary if other[:2] == word[:2]]
                if wearing(self.album, group).any(1).mean() < 0.2:
                    return False
        return True

    @cached_property
    def _worn(self) -> Flags:
        return wearing(self.album, self._pieces)

    @cached_property
    def _reference(self) -> Album | None:
        """The outfits that tell what is typical: a much larger collection, or else the sample."""
        book = self.album.lookbook.whole
        if len(book.shown) >= max(_LEAST_REFERENCE, 5 * len(self.album.unfiltered)):
            return Album.shown_by(book)
        sample = Collection()
        if sample.lookbook().model.nets != book.model.nets:
            return None
        return Album.of(sample, under=book)


def _near(name: str) -> set[str]:
    """Return a colour's name with those of the colours that are taken for it."""
    return {name}.union(*(colours for colours in _NEAR_COLOURS if name in colours))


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
