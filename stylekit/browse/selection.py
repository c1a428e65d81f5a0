"""Which outfits of a collection are meant."""

from dataclasses import dataclass

from stylekit.browse.conditions import FAVOURITE, Condition
from stylekit.browse.folders import EVERYTHING


@dataclass(frozen=True)
class Selection:
    """All of it must hold. With nothing, it is the whole collection.

    `folder` or `favourites` is the album, and `conditions` narrow it.
    """

    folder: str = EVERYTHING  # and the folders below it
    favourites: bool = False
    conditions: tuple[Condition, ...] = ()

    def where(self, *conditions: str | Condition) -> "Selection":
        """Narrowed further, such as by "price<1500"."""
        new = (Condition.parse(own) if isinstance(own, str) else own for own in conditions)
        every = tuple(dict.fromkeys([*self.conditions, *new]))
        return Selection(self.folder, self.favourites, every)

    @property
    def goes_by_hearts(self) -> bool:
        return self.favourites or any(own.field == FAVOURITE for own in self.conditions)

    @property
    def album(self) -> "Selection":
        return Selection(self.folder, self.favourites)


WHOLE = Selection()
