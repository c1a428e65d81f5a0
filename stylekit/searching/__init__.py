"""Finding outfits by a sentence, a photo, one piece of it, or these together."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import Outfit, region_called
from stylekit.core.ranking import Flags, RowMask, Rows, top_k
from stylekit.core.style import Style
from stylekit.core.wording import REGION_TITLES, shared_phrases
from stylekit.errors import StylekitError
from stylekit.index.nearest import Vector
from stylekit.index.reranking import CANDIDATES, DEFAULT_ALIKE, extend_with_nearest, rank_matches
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile, html_strip
from stylekit.searching.interpreting import CLOTHES
from stylekit.searching.sentence import LONGEST_SENTENCE, Sentence

MOST_LISTED = 100_000

_PER_SPREAD = 0.05  # puts a sentence's scores on the scale of a photo's cosines
_SURENESS = 6.0  # standard deviations of look that a factor of e in the nets' chance is worth
_SURENESS_BESIDE_TEXT = 1.5
_CHUNK, _GLANCE = 500, 12
_SAME_PIECE, _SAME_WORDS, _PER_LEANING = 2.0, 1.5, 0.2  # beside 1 for the style
_KEPT_GROUPS = ("colour", "pattern", "material")


@dataclass(frozen=True)
class Query:
    """With a `piece`, only that of the `outfit` counts. `toward` changes the rest, by `amount`."""

    text: str = ""
    outfit: Outfit | None = None
    piece: str = ""  # a region
    toward: Style | None = None
    amount: float = 1.0
    alike: float = DEFAULT_ALIKE


@dataclass(frozen=True)
class Hit:
    row: int
    tile: Tile = field(compare=False)  # its arrays have no single truth value
    shares: list[str]
    lacks: list[str]
    region: str = ""  # of the piece that it is offered for
    unchecked: list[str] = field(default_factory=list)  # numbers and denials not understood

    @property
    def fit(self) -> Literal["full", "partial"]:
        return "partial" if self.lacks or self.unchecked else "full"

    @property
    def path(self) -> str:
        return self.tile.files[0].path if self.tile.files else ""

    def to_json(self) -> dict[str, Any]:
        verdict = {"shares": self.shares, "lacks": self.lacks, "unchecked": self.unchecked}
        return {"path": self.path, "fit": self.fit, **verdict}


class Results(Sequence[Hit]):
    """The `Hit`s that meet every condition, and then those that meet some.

    None counts as `full` if the sentence has a number or a denial that could not be checked.
    """

    def __init__(self, lookbook: Lookbook, query: Query) -> None:
        self.lookbook, self.query, outfit = lookbook, query, query.outfit
        if (query.piece and not outfit) or (query.toward and not query.piece):
            raise StylekitError("Give a photo and the piece of it that is meant.")
        self.piece = region_called(query.piece, outfit) if outfit and query.piece else ""
        about = [self.piece if self.piece in REGION_TITLES else "global"] if self.piece else CLOTHES
        self.sentence = Sentence(query.text, lookbook, about)
        self._asked = self.sentence
        if outfit and query.toward:
            self._asked = Sentence(
                f"{query.text}; {_kept(outfit, self.piece)}"[:LONGEST_SENTENCE], lookbook, about
            )
        self._among = lookbook.others(outfit) if outfit else lookbook.mask
        if self.piece:
            self._among = RowMask(
                self._among.flags & lookbook.snapshot.piece_search(self.piece).has
            )
        elif query.text.strip() and not (self.sentence or outfit):
            self._among = RowMask(np.zeros_like(self._among.flags))
        self._full = self._asked.meeting_all(self._among)  # of what was understood
        self.unchecked = self.sentence.parsed.unchecked
        self.full = 0 if self.unchecked else len(self._full)

    @cached_property
    def partial(self) -> int:
        near = int(np.count_nonzero(self._nearness)) if self._asked.wishes else 0
        return len(self._full) - self.full + near

    @property
    def notices(self) -> list[str]:
        if self.full and (style := self.query.toward) and self.query.amount > 0.5:
            is_there = (self.lookbook.leading[self.rows(_GLANCE)] == style.column).any()
            leaning = f"Such a piece is seldom worn in {style.name} here. These lean that way."
            return self.sentence.notices + [leaning] * (not is_there)
        if self.full or (self.unchecked and not (self.sentence or self.query.outfit)):
            return self.sentence.notices
        closest = "No outfit here meets every condition. These meet some."
        if self.unchecked and len(self._full):
            closest = "These go by the rest of the sentence, so none is called a full match."
        return [*self.sentence.notices, closest if self.partial else "Nothing here fits."]

    def __len__(self) -> int:
        return self.full + self.partial

    def __iter__(self) -> Iterator[Hit]:
        return (hit for row in self.rows(len(self)) for hit in self.hits(np.array([row])))

    def __reversed__(self) -> Iterator[Hit]:
        return (hit for row in self.rows(len(self))[::-1] for hit in self.hits(np.array([row])))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Hit: ...

    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...

    def __getitem__(self, index: SupportsIndex | slice) -> Hit | list[Hit]:
        if not isinstance(index, slice):
            if not -len(self) <= (place := operator.index(index)) < len(self):
                raise IndexError(f"There is no result {place}: there are {len(self):,}.")
            return self[place : place + 1 or None][0]
        # Counting the partial matches takes time, which the first page of full ones can spare.
        is_early = (index.step or 1) > 0 and (index.start or 0) >= 0 and index.stop is not None
        length = self.full if is_early and 0 <= index.stop <= self.full else len(self)
        places = np.arange(*index.indices(length))
        return self.hits(self.rows(places.max(initial=-1) + 1)[places])

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return a hit's place. The inherited method would rank anew for each place."""
        rows = self.rows(len(self))
        for place in range(len(rows))[start:stop]:
            if isinstance(value, Hit) and rows[place] == value.row and self[place] == value:
                return place
        raise ValueError("That is not among these results.")

    def _repr_html_(self) -> str:
        return html_strip((hit.tile for hit in self[:12]), " ".join(self.notices))

    def by_path(self, count: int | None = None) -> Iterator[Hit]:
        """Those that meet every condition, in the order of their files."""
        rows = self.lookbook.files.by_path[self._full.flags[self.lookbook.files.by_path]][:count]
        return (
            hit for at in range(0, len(rows), _CHUNK) for hit in self.hits(rows[at : at + _CHUNK])
        )

    def listed(self, count: int) -> list[list[str]]:
        """A header and the first `count`. With conditions, all that meet them, up to a limit."""
        rows = self.rows(max(count, min(self.full, MOST_LISTED) * bool(self.sentence.wishes)))
        unchecked = [f"not checked: {text}" for text in self.unchecked]
        lacks = ("; ".join(self._asked.verdict(row)[1] + unchecked) for row in rows.tolist())
        found = zip(self.lookbook.files.first_paths(rows), lacks, strict=True)
        return [
            ["path", "fit", "lacks"],
            *([p, "partial" if own else "full", own] for p, own in found),
        ]

    def rows(self, count: int) -> Rows:
        """The best first."""
        found = [np.empty(0, np.int64)]
        for level in self._levels() if count > 0 else ():
            found.append(self._ranked(level, min(count, len(level))))
            if not (count := count - len(found[-1])):
                break
        return np.concatenate(found)

    def hits(self, rows: Rows) -> list[Hit]:
        found, asked = [], self.query.outfit
        for row, tile in zip(rows.tolist(), self.lookbook.tiles(rows), strict=True):
            shares, lacks = self._asked.verdict(row)
            if asked and self._asked is self.sentence:
                words = [w for w in asked.words if w.region == self.piece or not self.piece]
                shares = list(dict.fromkeys(shares + shared_phrases(words, tile.outfit.words)))
            found.append(Hit(row, tile, shares, lacks, self.piece, self.unchecked))
        return found

    def _levels(self) -> Iterator[RowMask]:
        """Yield the outfits in groups, the best first. Each group is ranked by itself.

        A bottom that is in full view comes before one whose edge shows under a top, and what the
        table files under "summer" comes first for a summer dress.
        """
        levels = [self._full]
        if self.piece == "lower" or any(wish.wants_a_bottom for wish in self._asked.wishes):
            edge = np.unpackbits(self.lookbook.snapshot.hem_only, count=len(self._full.flags))
            levels = _split(levels, ~edge.view(bool))
        if not self.query.outfit and (preferred := self.sentence.preferred) is not None:
            levels = _split(levels, preferred)
        yield from levels
        if self._asked.wishes:
            for points in np.flatnonzero(np.bincount(self._nearness)[1:])[::-1]:
                yield RowMask(self._nearness == points + 1)

    @cached_property
    def _nearness(self) -> NDArray[np.uint8]:
        return self._asked.nearness() * (self._among.flags & ~self._full.flags)

    def _ranked(self, among: RowMask, count: int) -> Rows:
        query, book, sentence = self.query, self.lookbook, self.sentence
        if count <= 0 or not (query.outfit or sentence):
            return among.rows[: max(0, count)]
        if query.outfit and self.piece:
            return self._by_piece(query.outfit, among, count)
        if not query.outfit:
            return self._by_sentence(among, count)
        look = query.outfit.analysis.look.astype(np.float32)
        if sentence.like or sentence.unlike:
            look += _PER_SPREAD * sentence.same_look
        return book.matches(query.outfit.theta, look, count, query.alike, among)

    def _by_sentence(self, among: RowMask, count: int) -> Rows:
        book, sentence = self.lookbook, self.sentence
        nearest = partial(book.snapshot.look_search.nearest, sentence.same_look, among=among)
        rows = nearest(CANDIDATES)
        looks = unpack_looks(book.looks[rows])
        weight = _SURENESS_BESIDE_TEXT if sentence.like or sentence.unlike else _SURENESS
        fit = looks @ sentence.same_look + weight * sentence.sureness(rows)
        theta = book.theta[rows[top_k(fit, 12)]].mean(0)
        same_style = np.sqrt(book.theta[rows]) @ np.sqrt(theta)
        alike = 0.5 + 0.5 * self.query.alike  # even at 0, what was asked for counts most
        first = rows[
            rank_matches(same_style, (_PER_SPREAD * fit).astype("f4"), looks, alike, count)
        ]
        return extend_with_nearest(first, count, nearest)

    def _by_piece(self, outfit: Outfit, among: RowMask, count: int) -> Rows:
        book, query = self.lookbook, self.query
        search, vector = book.snapshot.piece_search(self.piece), piece_vector(outfit, self.piece)
        nearest = partial(search.nearest, vector, among=among)
        if not (query.toward or self.sentence.like or self.sentence.unlike):
            return nearest(count)
        rows = nearest(CANDIDATES)
        if query.toward:
            target = np.eye(len(outfit.theta), dtype=np.float32)[query.toward.column]
            rows = np.union1d(rows, book.snapshot.style_search.nearest(target, CANDIDATES, among))
            scores = self._restyled(outfit, rows, query.toward)
        else:
            scores = 2 * _PER_SPREAD * unpack_looks(book.looks[rows]) @ self.sentence.same_look
        scores += _SAME_PIECE * search.vectors(rows) @ vector
        return extend_with_nearest(rows[top_k(scores, count)], count, nearest)

    def _restyled(self, outfit: Outfit, rows: Rows, style: Style) -> Vector:
        """From the outfit's own styles to another. The look grades those that have none of it."""
        book, amount = self.lookbook, self.query.amount
        usual, roots = book.snapshot.some_looks, np.sqrt(book.theta[rows])
        members = RowMask(book.leading == style.column).first(CANDIDATES)
        way = (unpack_looks(book.looks[members]) - usual.mean(0)).sum(0)
        leaning = unpack_looks(book.looks[rows]) @ way / ((usual @ way).std() + 1e-9)
        there = roots[:, style.column] / 2 + _PER_LEANING * leaning
        own = [w for w in outfit.words if w.region == self.piece and w.group in _KEPT_GROUPS]
        kept = sum(book.has_word(word)[rows] for word in own) / max(1, len(own))
        return (
            amount * there + (1 - amount) / 2 * roots @ np.sqrt(outfit.theta) + _SAME_WORDS * kept
        )


def _split(levels: list[RowMask], first: Flags) -> list[RowMask]:
    return [RowMask(level.flags & half) for level in levels for half in (first, ~first)]


def another_style_for(lookbook: Lookbook, outfit: Outfit, piece: str) -> Style:
    """The one in which such a piece is worn most, besides the outfit's own."""
    rows = Results(lookbook, Query(outfit=outfit, piece=piece)).rows(2 * _GLANCE)
    shares = lookbook.theta[rows].sum(0)
    shares[outfit.theta.argmax()] = -1
    return lookbook.styles[int(shares.argmax())]


def piece_vector(outfit: Outfit, region: str) -> Vector:
    return np.divide(outfit.analysis.pieces[region], 127, dtype=np.float32)


def _kept(outfit: Outfit, region: str) -> str:
    """Its article, as a sentence."""
    return next((w.name for w in outfit.words if w[:2] == (region, "article")), "")
