"""What sets two albums apart, and which of it is more than chance."""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.comparing.fixed import fixed_between
from stylekit.comparing.folding import Finding, main_findings
from stylekit.comparing.statistics import min_detectable_effect
from stylekit.comparing.survey import Difference, Feature, Survey
from stylekit.core.ranking import Flags, Rows, top_k
from stylekit.core.vocabulary import Word
from stylekit.core.wording import Noun, count
from stylekit.errors import StylekitError
from stylekit.filters.buckets import NO_GROUP
from stylekit.filters.conditions import FOLDER
from stylekit.filters.fields import FIELDS, field_called
from stylekit.filters.listing import is_within
from stylekit.filters.selection import WHOLE, Selection, Where
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped

MIN_GROUP_SIZE = 20  # a group with fewer outfits is too small to tell much from
PRODUCTS_ONLY = "Of a shop's photo, only the product's words and colours are counted."


class Comparison:
    """The differences between two albums, sides 0 and 1, which are under the same styles.

    No outfit counts on both sides, nor a near copy. An album that holds the other is taken without
    it, so the whole collection stands for the rest.
    """

    def __init__(self, a: Album, b: Album) -> None:
        if not (len(a) and len(b)):
            empty = b if len(a) else a
            hints = empty.stored.selection.missing_values(empty.stored) if empty.stored else []
            raise StylekitError(
                " ".join([f"{empty.title} has no {empty.noun}s to compare.", *hints])
            )
        a.lookbook.require_same_nets(b.lookbook.model.nets)
        self.albums, self.notices = (a, b), list[str]()
        self.noun: Noun = a.noun if a.noun == b.noun else "photo"
        in_b, in_a = _in_both(a, b)
        if in_b.all() and in_a.all():
            raise StylekitError(f"Both sides hold the same {self.noun}s. Narrow one of them.")
        self.is_rest = bool(in_a.all()), bool(in_b.all())
        # Shared outfits are dropped, but not from a side that has no others.
        dropped = in_b & ~in_b.all(), in_a & ~in_a.all()
        self.names = _names(a, b, self.is_rest)
        if in_b.any() and not any(self.is_rest):
            self.notices.append(
                f"Left out, for being on both sides: {count(int(in_b.sum()), self.noun)}."
            )
        group_of = np.concatenate([np.where(dropped[side], NO_GROUP, side) for side in (0, 1)])
        words, bits = shared_words(a, b)
        self.survey = Survey(
            a.lookbook.styles, np.vstack([a.theta, b.theta]), words, bits, group_of, 2
        )
        self.sizes: list[int] = self.survey.sizes.tolist()
        self.notices += size_notices(self.sizes, self.noun)
        if b.stored and b.stored.name != a.lookbook.name:
            self.notices.append(f"Both are read under the styles of {a.lookbook.name}.")
        if a.has_products or b.has_products:
            self.notices.append(PRODUCTS_ONLY)

    @classmethod
    def of(
        cls,
        collection: Collection,
        a: Where = WHOLE,
        b: Where = WHOLE,
        other: Collection | None = None,
    ) -> "Comparison":
        """Compare two selections. `b` is of the `other` collection, if one is given.

        With neither `b` nor `other`, `a` is compared with the rest of its collection.
        """
        first, other = Album.of(collection, collection.select(a)), other or collection
        under = collection.lookbook()
        return cls(first, Album.of(other, other.select(b), under))

    @cached_property
    def rows(self) -> list[Difference]:
        """The difference in every feature that no side's own filter fixes, the clearest first."""
        return self.survey.differences([0], [1], fixed_between(*self.albums).covers)

    @property
    def findings(self) -> list[Difference]:
        """The differences that are statistically significant."""
        return [row for row in self.rows if row.is_finding]

    @cached_property
    def main_findings(self) -> list[Finding]:
        """At most ten findings, the weightiest first, with those that say the same as one."""
        sides = [self.survey.group_of == side for side in (0, 1)]
        nets = self.albums[0].lookbook.model.nets
        return main_findings(self.findings, self.survey, sides, nets, self.noun == "piece")

    @property
    def verdict(self) -> str:
        """A sentence that says how many findings there are."""
        if min(self.sizes) < MIN_GROUP_SIZE and not self.findings:
            return "These groups are too small to tell."
        if not self.findings:
            return "No difference is clear of chance."
        return f"{count(len(self.main_findings), 'main difference')}."

    @property
    def how_to_read(self) -> str:
        """A paragraph on the method."""
        return how_to_read(self.rows, self.noun)

    @cached_property
    def printable_sides(self) -> list[int]:
        """The sides whose photos may go in a report: not one that could hold other clients'."""
        return [
            side
            for side in (0, 1)
            if not (self.is_rest[side] or _is_broader(self.albums[side], self.albums[1 - side]))
        ]

    def outfits_with(self, feature: Feature, side: int) -> Rows:
        """Return the indices in one side's album of the outfits with a feature, typical first."""
        start = len(self.albums[0]) if side else 0
        flags = self.survey.has(feature) & (self.survey.group_of == side)
        return typical_first(self.albums[side], feature, np.flatnonzero(flags) - start)

    def photos(self, feature: Feature, side: int, most: int = 6) -> list[Tile]:
        """Return the tiles of one side's most typical outfits with a feature."""
        return self.albums[side].tiles(self.outfits_with(feature, side)[:most])


def how_to_read(rows: Sequence[Difference], noun: Noun) -> str:
    """Explain how differences are counted, tested and folded."""
    clear = sum(row.is_finding for row in rows)
    return (
        f"Each figure is the share of a group's {noun}s in which a style leads or a word is read. "
        "Near copies count once, and what the photos were chosen for is left out. Intervals are "
        "95%. A difference is clear at q below 0.05, by "
        f"Fisher's exact test with the false discovery rate held over all {len(rows)} rows: about "
        f"one in twenty of the clear ones may be chance. Clear rows, {clear} here, are folded into "
        "at most ten findings where they are seen in the same photos or one follows from another. "
        f"{noun.capitalize()}s are taken as independent, so many photos of one shoot overstate it."
    )


def shared_words(a: Album, b: Album) -> tuple[list[Word], NDArray[np.uint8]]:
    """Return the words that two albums both have, and their bits for a's outfits and then b's."""
    # Taught words follow the nets' own, and two collections may have different ones.
    pairs = zip(a.vocabulary, b.vocabulary, strict=False)
    words = [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return words, np.vstack([album.word_bits()[:, : -(-len(words) // 8)] for album in (a, b)])


def typical_first(album: Album, feature: Feature, indices: Rows) -> Rows:
    """Sort some of an album's outfits by how strongly they show a feature."""
    if feature.word:
        return album.surest_first([feature.word], indices)
    return indices[top_k(album.theta[indices, feature.column], len(indices))]


def size_notices(group_sizes: Sequence[int], noun: Noun) -> list[str]:
    """Return a warning if groups of these sizes may hide a difference, or else none."""
    first, second = group_sizes
    sizes, least = f"With {first:,} and {second:,} {noun}s", min_detectable_effect(first, second)
    if min(first, second) < MIN_GROUP_SIZE:
        return [f"{sizes}, the groups are too small to tell anything but a glaring difference."]
    missed = f"{sizes}, a difference of under about {100 * least:.0f} points may well be missed."
    return [missed] if least >= 0.05 else []


def _in_both(a: Album, b: Album) -> tuple[Flags, Flags]:
    """Return, for each album, whether the other has each of its outfits too."""
    if a.stored and b.stored and a.stored.name == b.stored.name:
        one, two = (a.stored.shots.group[book.shown] for book in (a.stored, b.stored))
        return np.isin(one, two), np.isin(two, one)
    return a.held_by(b), b.held_by(a)


def _is_broader(album: Album, other: Album) -> bool:
    """Tell whether `other` is picked out, as a client is, by something that `album` leaves open."""
    if not album.stored or album.stored.name == shipped.NAME:
        return False
    selection = album.stored.selection.with_album(album.stored)
    if not other.stored:
        return not selection.folder
    others = other.stored.selection.with_album(other.stored)
    if other.stored.name != album.stored.name:
        # A client may have a collection of their own, and a folder in this one too.
        holds_other = other.held_by(Album.shown_by(album.stored.whole)).any()
        return not selection.folder and bool(others.folder or holds_other)
    if others.folder != selection.folder and is_within(f"{others.folder}/", selection.folder):
        return True
    return not _names_picked(other.stored, others) <= _names_picked(album.stored, selection)


def _names_picked(lookbook: Lookbook, selection: Selection) -> set[str]:
    """Return the fields in which a selection picks names: the folder, and columns of text."""
    fields = {c.field for c in selection.conditions if c.operator == "="} - set(FIELDS)
    picked = {field for field in fields if not field_called(field).is_ordered(lookbook)}
    if selection.folder or any(c[:2] == (FOLDER, "=") for c in selection.conditions):
        picked.add(FOLDER)
    return picked


def _names(a: Album, b: Album, is_rest: tuple[bool, bool]) -> list[str]:
    """Return two different names for the sides, without a collection's name that they share."""
    names = []
    for album, rest in zip((a, b), is_rest, strict=True):
        short = album.title.removeprefix(f"{album.name}, ") if a.name == b.name else album.title
        names.append(f"the rest of {album.title}" if rest else short)
    return names if names[0] != names[1] else [f"{names[0]} (A)", f"{names[1]} (B)"]
