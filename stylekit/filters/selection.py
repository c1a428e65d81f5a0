"""Which outfits of a collection are meant."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from stylekit.core.ranking import Flags
from stylekit.filters.conditions import FAVOURITE, FOLDER, WORD, Condition
from stylekit.filters.fields import ColumnField, Facet, Filterable, field_called, label_of
from stylekit.filters.listing import EVERYTHING, is_within

AnyOf = tuple[Condition, ...]  # of which one must hold


@dataclass(frozen=True)
class Selection:
    """Some outfits of a collection: an album, and the filters that narrow it.

    The album is a `folder`, the `favourites` or both. With nothing, it is the whole collection.
    """

    folder: str = EVERYTHING  # and the folders below it
    favourites: bool = False
    filters: tuple[AnyOf, ...] = ()  # all must hold

    @classmethod
    def of(cls, *parts: "Where") -> "Selection":
        """Return what all the parts select. The plain conditions of one list are one `where`."""
        selection = cls().where(*(part for part in parts if isinstance(part, str | Condition)))
        for part in parts:
            if not isinstance(part, str | Condition):
                selection &= part if isinstance(part, Selection) else cls.of(*part)
        return selection

    def where(self, *conditions: str | Condition) -> "Selection":
        """Narrow it further, such as by "price<1500". The result never holds more.

        Within one call, two values for one field mean either, since an outfit has one brand.
        Two words mean both.
        """
        choices: dict[object, list[Condition]] = {}
        parsed = (Condition.parse(c) if isinstance(c, str) else c for c in conditions)
        for condition in dict.fromkeys(parsed):
            is_choice = condition.operator == "=" and field_called(condition.field).has_one_value
            choices.setdefault(condition.field if is_choice else condition, []).append(condition)
        filters = [*self.filters, *map(tuple, choices.values())]
        return replace(self, filters=tuple(dict.fromkeys(filters)))

    def __and__(self, other: "Selection") -> "Selection":
        """Return the outfits that both select."""
        outer, inner = sorted([self.folder, other.folder], key=len)
        filters = tuple(dict.fromkeys([*self.filters, *other.filters]))
        both = Selection(inner, self.favourites or other.favourites, filters)
        return both if is_within(f"{inner}/", outer) else both.where(Condition(FOLDER, "=", outer))

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Every condition of its filters, in order."""
        return tuple(condition for any_of in self.filters for condition in any_of)

    @property
    def labels(self) -> list[str]:
        """Each filter, for people."""
        return [" or ".join(map(label_of, any_of)) for any_of in self.filters]

    @property
    def goes_by_hearts(self) -> bool:
        """Whether a heart can change what it selects."""
        return self.favourites or any(c.field == FAVOURITE for c in self.conditions)

    @property
    def album(self) -> "Selection":
        """The same without its filters."""
        return Selection(self.folder, self.favourites)

    def with_album(self, book: Filterable) -> "Selection":
        """Make the deepest folder that a filter names alone the album, as a client's folder is."""
        if self.folder:
            return self
        named = {
            any_of: book.files.index.folders.called(any_of[0].value)
            for any_of in self.filters
            if len(any_of) == 1 and any_of[0][:2] == (FOLDER, "=")
        }
        album = max(named.values(), key=len, default=EVERYTHING)
        implied = [any_of for any_of, folder in named.items() if is_within(f"{album}/", folder)]
        return Selection(album, self.favourites, tuple(f for f in self.filters if f not in implied))

    def for_facets(self, field: str) -> "Selection":
        """Return what a field's facets are counted in, since a second brand adds to the first."""
        if not field_called(field).has_one_value:
            return self
        return replace(self, filters=tuple(f for f in self.filters if f[0].field != field))

    def toggled(self, facet: Facet) -> "Selection":
        """Return the Filter's selection with a facet or, if it is there, without.

        A range takes the place of any other choice for its field.
        """
        chosen, new = self.conditions, facet.conditions
        if set(new) <= set(chosen):
            return self.album.where(*(c for c in chosen if c not in new))
        kept = (c for c in chosen if c.field != new[0].field or not (c.is_limit or new[0].is_limit))
        return self.album.where(*kept, *new)

    def with_limits(self, field: str, low: str, high: str) -> "Selection":
        """Return the Filter's selection with new limits on a field. An empty one stays as it is."""
        new = [Condition(field, *limit) for limit in ((">=", low), ("<=", high)) if limit[1]]
        replaced = {(field, condition.operator[0]) for condition in new}
        kept = (c for c in self.conditions if (c.field, c.operator[0]) not in replaced)
        return self.album.where(*kept, *new)

    def missing_values(self, book: Filterable) -> list[str]:
        """Return a sentence for each condition that names a value which its column lacks."""
        fields = ((field_called(condition.field), condition) for condition in self.conditions)
        hints = (f.missing_value(book, c) for f, c in fields if isinstance(f, ColumnField))
        return [hint for hint in hints if hint]

    def evaluate(self, whole: Filterable, present: Flags) -> tuple[Flags, Flags | None]:
        """Return flags for the outfits and the entries that it selects. All narrowing is here.

        `present` flags the outfits that have a file. The entries are None if it selects them all.
        """
        met: dict[str, Flags] = {}
        for any_of in (self.where("favourite=yes") if self.favourites else self).filters:
            field = field_called(any_of[0].field)
            flags = np.any([field.meets(whole, condition, self.folder) for condition in any_of], 0)
            met[field.level] = flags & met.get(field.level, True)
        index, copies, shots = whole.files.index, whole.files.copies, whole.files.shots
        selected, entries = present & met.get("outfit", True), None
        if self.folder or "entry" in met:
            entries = index.in_folder(self.folder) & met.get("entry", True)
            selected &= np.bincount(index.entries.rows[entries], minlength=len(present)) > 0
        if "best copy" in met:
            best = copies.best_of(np.flatnonzero(selected))
            if any(condition[:2] == (WORD, "!=") for condition in self.conditions):
                # A close-up lacks most words, though the outfit has them.
                best = shots.fullest(best[whole.files.wanted[best]])
            selected &= copies.with_copies(best[met["best copy"][best]])
        if "cover" in met:
            covers = shots.covers(copies.best_of(np.flatnonzero(selected & whole.files.wanted)))
            selected &= shots.with_shots(covers[met["cover"][covers]])
        return selected, entries


Where = Selection | Condition | str | Iterable["Where"]

WHOLE = Selection()
