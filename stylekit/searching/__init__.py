"""Finds outfits by a sentence, a photo, one piece of it, or these together.

A sentence is parsed into requirements, which an outfit meets or lacks, and free text, which only
ranks. `sentence.py` checks them against a lookbook, and `Results` ranks what it finds.
"""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from stylekit.compatibility.photos import judge_the_rest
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
from stylekit.searching.lookup import Named, is_like_a_name, named_exactly, named_loosely
from stylekit.searching.sentence import LONGEST_SENTENCE, Sentence

MOST_LISTED = 100_000

_PER_SPREAD = 0.05  # puts a sentence's scores on the scale of a photo's cosines
# The standard deviations of look that a factor of e in the nets' probability is worth.
_CONFIDENCE_WEIGHT = 6.0
_CONFIDENCE_WEIGHT_WITH_TEXT = 1.5
_CHUNK, _FIRST_PAGE = 500, 12
_SAME_PIECE, _SAME_WORDS, _GOING = 2.0, 1.5, 0.5  # beside 1 for the style
_KEPT_GROUPS = ("colour", "pattern", "material")


@dataclass(frozen=True)
class Query:
    """What to search for: a sentence, an outfit, or both.

    With a `piece`, only that piece of the `outfit` counts. `toward` then moves the rest of the
    outfit to a style, by `amount`. `alike` runs from 0, the same style in varied pieces, to 1, the
    most similar look.
    """

    text: str = ""
    outfit: Outfit | None = None
    piece: str = ""  # a region
    toward: Style | None = None
    amount: float = 1.0
    alike: float = DEFAULT_ALIKE


@dataclass(frozen=True)
class Hit:
    """One result: an outfit, with what it `shares` with the query and what it `lacks`."""

    row: int
    tile: Tile = field(compare=False)  # its arrays have no single truth value
    shares: list[str]
    lacks: list[str]
    region: str = ""  # of the piece that it is offered for
    unchecked: list[str] = field(default_factory=list)  # numbers and negations not understood

    @property
    def fit(self) -> Literal["full", "partial"]:
        """Whether it meets all of the query or only a part."""
        return "partial" if self.lacks or self.unchecked else "full"

    @property
    def path(self) -> str:
        """The path of its first file, or ""."""
        return self.tile.files[0].path if self.tile.files else ""

    def to_json(self) -> dict[str, Any]:
        """Return the fields that `stylekit search --json` prints."""
        reasons = {"shares": self.shares, "lacks": self.lacks, "unchecked": self.unchecked}
        return {"path": self.path, "fit": self.fit, **reasons}


class Results(Sequence[Hit]):
    """The `Hit`s that meet every condition, and then those that meet some.

    None counts as `full` if the sentence has a number or a negation that could not be checked.
    The outfits that the text names, by a product's code or title or by a file, come first.
    A product or a burst is found by any of its shots, and is one hit.
    """

    def __init__(self, lookbook: Lookbook, query: Query) -> None:
        self.lookbook, self.query, outfit = lookbook, query, query.outfit
        if (query.piece and not outfit) or (query.toward and not query.piece):
            raise StylekitError("Give a photo and the piece of it that is meant.")
        self.piece = region_called(query.piece, outfit) if outfit and query.piece else ""
        about = [self.piece if self.piece in REGION_TITLES else "global"] if self.piece else CLOTHES
        self.sentence, (self.named, self._named_entries) = _read(query, lookbook, about)
        self._checked = self.sentence
        if outfit and query.toward:
            text = f"{query.text}; {_article_of(outfit, self.piece)}"
            self._checked = Sentence(text[:LONGEST_SENTENCE], lookbook, about)
        self._candidates = lookbook.others(outfit, True) if outfit else lookbook.photo_mask
        if self._checked.rules_out_words:  # a close-up lacks most words, though the outfit has them
            self._candidates = self._candidates.only(lookbook.shots.fullest(self._candidates.rows))
        if self.piece:
            has_piece = lookbook.snapshot.piece_search(self.piece).has_piece
            self._candidates = RowMask(self._candidates.flags & has_piece)
        elif query.text.strip() and not (self.sentence or outfit):
            self._candidates = self.named
        self._full = self._checked.meeting_all(self._candidates)  # of what was understood
        if len(self.named):
            self._full = RowMask(self._full.flags | self.named.flags)
        self.unchecked = self.sentence.parsed.unchecked
        self._full_groups = lookbook.shots.count(self._full)
        self.full = 0 if self.unchecked else self._full_groups

    @cached_property
    def partial(self) -> int:
        """How many results are not full matches."""
        if not self._checked.requirements:
            return self._full_groups - self.full
        found = RowMask(self._full.flags | (self._partial_scores > 0))
        return self.lookbook.shots.count(found) - self.full

    @property
    def notices(self) -> list[str]:
        """Sentences for the user on what was not understood or not found."""
        if self.full and (style := self.query.toward) and self.query.amount > 0.5:
            is_there = (self.lookbook.leading[self.rows(_FIRST_PAGE)] == style.column).any()
            seen = "worn" if self.lookbook.noun == "outfit" else "seen"
            leaning = f"Such a piece is seldom {seen} in {style.name} here. These lean that way."
            return self.sentence.notices if is_there else [*self.sentence.notices, leaning]
        if self.full or (self.unchecked and not (self.sentence or self.query.outfit)):
            return self.sentence.notices
        closest = f"No {self.lookbook.noun} here meets every condition. These meet some."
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
            place = operator.index(index)
            if not -len(self) <= place < len(self):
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
        """Yield the hits that meet every requirement, in the order of their files."""
        rows = self.lookbook.files.in_file_order(self.lookbook.shots.covers(self._full.rows))[
            :count
        ]
        for start in range(0, len(rows), _CHUNK):
            yield from self.hits(rows[start : start + _CHUNK])

    def listed(self, count: int) -> list[list[str]]:
        """Return the first `count` results as a table with a header.

        If the sentence has requirements, all the full matches are listed, up to `MOST_LISTED`.
        """
        if self.sentence.requirements:
            count = max(count, min(self.full, MOST_LISTED))
        rows, table = self.rows(count), [["path", "fit", "lacks"]]
        unchecked = [f"not checked: {text}" for text in self.unchecked]
        for row, path in zip(rows.tolist(), self.lookbook.files.first_paths(rows), strict=True):
            lacks = "; ".join(self._met_and_unmet(row)[1] + unchecked)
            table.append([path, "partial" if lacks else "full", lacks])
        return table

    def rows(self, count: int) -> Rows:
        """Return the lookbook's rows of the first `count` results, the best first."""
        shots, sentence, rows = self.lookbook.shots, self.sentence, np.empty(0, np.int64)
        # Where only conditions are given, every shot that meets them is as good a match.
        goes_by_look = self.query.outfit or sentence.like or sentence.unlike
        for tier in self._tiers() if count > 0 else ():
            if len(rows):
                tier = RowMask(tier.flags & ~shots.with_shots(rows))
            if not goes_by_look and shots.count(tier) < len(tier):
                tier = tier.only(shots.covers(tier.rows))
            wanted = min(count - len(rows), len(tier))
            rows = np.append(rows, shots.once_each(partial(self._ranked, tier), tier, wanted))
            if len(rows) == count:
                break
        return rows

    def hits(self, rows: Rows) -> list[Hit]:
        """Return a hit for each row, with what it shares and lacks."""
        hits, photo = [], self.query.outfit
        for row, tile in zip(rows.tolist(), self.lookbook.tiles(rows, self.records), strict=True):
            shares, lacks = self._met_and_unmet(row)
            if photo and self._checked is self.sentence:
                words = [w for w in photo.words if w.region == self.piece or not self.piece]
                shares = list(dict.fromkeys(shares + shared_phrases(words, tile.outfit.words)))
            hits.append(Hit(row, tile, shares, lacks, self.piece, self.unchecked))
        return hits

    @cached_property
    def records(self) -> Rows | None:
        """Each outfit's row of the table that the text names, or else that best meets it.

        It is None if the text asks nothing of the table.
        """
        if not len(self.named) or self._named_entries is None:
            return self._checked.records
        named = self.lookbook.files.best_records(self._named_entries.astype(np.int64))
        others = self._checked.records
        return named if others is None else np.where(self.named.flags, named, others)

    def _met_and_unmet(self, row: int) -> tuple[list[str], list[str]]:
        """Return what an outfit meets and lacks. One that was asked for by name lacks nothing."""
        met, unmet = self._checked.met_and_unmet(row)
        return met, [] if self.named.flags[row] else unmet

    def _tiers(self) -> Iterator[RowMask]:
        """Yield the outfits in groups, the best first. Each group is ranked by itself.

        A bottom that is in full view comes before one whose edge shows under a top, and what the
        table files under "summer" comes first for a summer dress.
        """
        tiers = _split([self._full], self.named.flags) if len(self.named) else [self._full]
        if self.piece == "lower" or any(r.wants_a_bottom for r in self._checked.requirements):
            edge = np.unpackbits(self.lookbook.snapshot.hem_only, count=len(self._full.flags))
            tiers = _split(tiers, ~edge.view(bool))
        if not self.query.outfit and (preferred := self.sentence.preferred) is not None:
            tiers = _split(tiers, preferred)
        yield from tiers
        if self._checked.requirements:
            for points in np.flatnonzero(np.bincount(self._partial_scores)[1:])[::-1]:
                yield RowMask(self._partial_scores == points + 1)

    @cached_property
    def _partial_scores(self) -> NDArray[np.uint8]:
        """Each outfit's points as a partial match. Full matches and non-candidates have 0."""
        return self._checked.partial_scores() * (self._candidates.flags & ~self._full.flags)

    def _ranked(self, mask: RowMask, count: int) -> Rows:
        """Return the best `count` rows of a tier, by the query's piece, photo or text."""
        query, book, sentence = self.query, self.lookbook, self.sentence
        if count <= 0 or not (query.outfit or sentence):
            return mask.rows[: max(0, count)]
        if query.outfit and self.piece:
            return self._by_piece(query.outfit, mask, count)
        if not query.outfit:
            return self._by_sentence(mask, count)
        look = query.outfit.analysis.look.astype(np.float32)
        if sentence.like or sentence.unlike:
            look += _PER_SPREAD * sentence.query_vector
        return book.matches(query.outfit.theta, look, count, query.alike, mask)

    def _by_sentence(self, mask: RowMask, count: int) -> Rows:
        """Rank by the sentence's look and the nets' confidence, and then rerank for variety."""
        book, sentence = self.lookbook, self.sentence
        nearest = partial(book.snapshot.look_search.nearest, sentence.query_vector, mask=mask)
        rows = nearest(CANDIDATES)
        looks = unpack_looks(book.looks[rows])
        has_text = sentence.like or sentence.unlike
        weight = _CONFIDENCE_WEIGHT_WITH_TEXT if has_text else _CONFIDENCE_WEIGHT
        scores = looks @ sentence.query_vector + weight * sentence.log_confidence(rows)
        theta = book.theta[rows[top_k(scores, 12)]].mean(0)
        same_style = np.sqrt(book.theta[rows]) @ np.sqrt(theta)
        alike = 0.5 + 0.5 * self.query.alike  # even at 0, what was asked for counts most
        order = rank_matches(same_style, (_PER_SPREAD * scores).astype("f4"), looks, alike, count)
        return extend_with_nearest(rows[order], count, nearest)

    def _by_piece(self, outfit: Outfit, mask: RowMask, count: int) -> Rows:
        """Rank by similarity to the query's piece, and by its style or free text if it has any."""
        book, query = self.lookbook, self.query
        search, vector = book.snapshot.piece_search(self.piece), piece_vector(outfit, self.piece)
        nearest = partial(search.nearest, vector, mask=mask)
        if not (query.toward or self.sentence.like or self.sentence.unlike):
            return nearest(count)
        rows = nearest(CANDIDATES)
        if query.toward:
            target = np.eye(len(outfit.theta), dtype=np.float32)[query.toward.column]
            rows = np.union1d(rows, book.snapshot.style_search.nearest(target, CANDIDATES, mask))
            scores = self._restyle_scores(outfit, rows, query.toward)
        else:
            scores = 2 * _PER_SPREAD * unpack_looks(book.looks[rows]) @ self.sentence.query_vector
        scores += _SAME_PIECE * search.vectors(rows) @ vector
        return extend_with_nearest(rows[top_k(scores, count)], count, nearest)

    def _restyle_scores(self, outfit: Outfit, rows: Rows, style: Style) -> Vector:
        """Score outfits by how their other pieces are in `style` and go with the kept one."""
        book, amount = self.lookbook, self.query.amount
        in_style, going = judge_the_rest(book, rows, outfit, self.piece, style)
        words = [w for w in outfit.words if w.region == self.piece and w.group in _KEPT_GROUPS]
        kept = sum(book.has_word(word)[rows] for word in words) / max(1, len(words))
        unchanged = (1 - amount) / 2 * np.sqrt(book.theta[rows]) @ np.sqrt(outfit.theta)
        scores = amount * np.sqrt(in_style) + unchanged + _GOING * going + _SAME_WORDS * kept
        return scores.astype(np.float32)


def _read(query: Query, lookbook: Lookbook, about: Sequence[str]) -> tuple[Sentence, Named]:
    """Return a query's sentence, and the outfits that its text names outright.

    A title such as "Red shirt" is a description too. Any other name leaves an empty sentence.
    """
    text = query.text
    if query.outfit or not text.strip():
        return Sentence(text, lookbook, about), Named.nothing(lookbook)
    named = named_exactly(lookbook, text)
    if not (named.outfits and is_like_a_name(text)):
        sentence = Sentence(text, lookbook, about)
        may_be_a_code = is_like_a_name(text) and sentence.parsed.unchecked
        if not named.outfits and (not sentence or may_be_a_code):
            named = named_loosely(lookbook, text)
        if not named.outfits or (sentence and not sentence.parsed.unchecked):
            return sentence, named
    return Sentence("", lookbook, about), named


def _split(tiers: list[RowMask], first: Flags) -> list[RowMask]:
    """Split each tier in two, with the outfits that are flagged `first` before the others."""
    return [RowMask(tier.flags & half) for tier in tiers for half in (first, ~first)]


def another_style_for(lookbook: Lookbook, outfit: Outfit, piece: str) -> Style:
    """Return the style in which such a piece is worn most, other than the outfit's."""
    rows = Results(lookbook, Query(outfit=outfit, piece=piece)).rows(2 * _FIRST_PAGE)
    shares = lookbook.theta[rows].sum(0)
    shares[outfit.theta.argmax()] = -1
    return lookbook.styles[int(shares.argmax())]


def piece_vector(outfit: Outfit, region: str) -> Vector:
    """Return the vector of an outfit's piece, scaled from int8 to about unit length."""
    return np.divide(outfit.analysis.pieces[region], 127, dtype=np.float32)


def _article_of(outfit: Outfit, region: str) -> str:
    """Return the name of the article that an outfit has in a region, or ""."""
    return next((w.name for w in outfit.words if w[:2] == (region, "article")), "")
