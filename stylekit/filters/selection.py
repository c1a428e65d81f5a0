"""Which outfits of a collection are meant."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from stylekit.filters.conditions import FAVOURITE, FOLDER, WORD, Condition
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
            is_choice = condition.operator == "=" and condition.field != WORD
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
        return [" or ".join(condition.label for condition in any_of) for any_of in self.filters]

    @property
    def goes_by_hearts(self) -> bool:
        """Whether a heart can change what it selects."""
        return self.favourites or any(c.field == FAVOURITE for c in self.conditions)

    @property
    def album(self) -> "Selection":
        """The same without its filters."""
        return Selection(self.folder, self.favourites)


Where = Selection | Condition | str | Iterable["Where"]

WHOLE = Selection()
