"""What an album's own filters fix, and so is no finding: outfits chosen for jeans all have them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stylekit.albums import Album
from stylekit.comparing.survey import Feature
from stylekit.core.vocabulary import Word
from stylekit.core.wording import is_called
from stylekit.filters.conditions import STYLE, WORD, Condition
from stylekit.filters.selection import AnyOf


class Fixed(NamedTuple):
    """The features whose shares follow from some filters."""

    words: frozenset[Word] = frozenset()
    styles: bool = False  # all of them: where one style leads, no other does

    def covers(self, feature: Feature) -> bool:
        """Tell whether a feature is fixed, or a word of it is."""
        return not self.words.isdisjoint(feature.words) if feature.word else self.styles


def fixed_in(album: Album) -> Fixed:
    """Return what an album's filters fix. A choice of styles leaves their shares open."""
    fixed = _fixed_by(album, _filters_of(album))
    only_one = any(
        len(any_of) == 1 and any_of[0][:2] == (STYLE, "=") for any_of in _filters_of(album)
    )
    return fixed._replace(styles=fixed.styles and only_one)


def fixed_between(a: Album, b: Album) -> Fixed:
    """Return what is fixed by the filters that one album has and the other lacks."""
    shared = set(map(frozenset, _filters_of(a))) & set(map(frozenset, _filters_of(b)))
    if a.stored and b.stored and a.stored.name != b.stored.name:
        shared = set()  # two collections' styles differ, even where their names do not
    first, second = (
        _fixed_by(one, (any_of for any_of in _filters_of(one) if set(any_of) not in shared))
        for one in (a, b)
    )
    words = _with_rivals(first.words | second.words, a.vocabulary)
    return Fixed(words, first.styles or second.styles)


def _with_rivals(words: frozenset[Word], vocabulary: Iterable[Word]) -> frozenset[Word]:
    """Add the words that these rule out, as jeans do skirts. Black in any region rules out none."""
    regional = [word for word in words if word.region != "global"]
    regions = Counter((word.group, word.name) for word in regional)
    taken = {w[:2] for w in regional if w.group == "article" or regions[w.group, w.name] == 1}
    return words | {word for word in vocabulary if word[:2] in taken}


def _filters_of(album: Album) -> tuple[AnyOf, ...]:
    return album.stored.selection.filters if album.stored else ()


def _fixed_by(album: Album, filters: Iterable[AnyOf]) -> Fixed:
    conditions = [condition for any_of in filters for condition in any_of]
    on_words = [condition for condition in conditions if condition.field == WORD]
    words = frozenset(w for w in album.vocabulary if any(_fixes(c, w) for c in on_words))
    # A filter goes by its own collection's styles, and the album may be read under another's.
    has_own_styles = bool(album.stored and album.stored.name == album.lookbook.name)
    return Fixed(words, has_own_styles and any(c.field == STYLE for c in conditions))


def _fixes(condition: Condition, word: Word) -> bool:
    """Tell whether a condition names a word. A global word repeats those of every region."""
    region, _, name = (part.strip().casefold() for part in condition.value.rpartition(":"))
    is_there = region in ("", "global", word.region) or word.region == "global"
    is_named = name == word.name.casefold() or is_called(word, name)
    return is_named and (is_there or word.group == "article")  # a dress is in two regions
