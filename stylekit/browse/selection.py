"""Which outfits of a collection are meant."""

from dataclasses import dataclass

from stylekit.browse.folders import EVERYTHING


@dataclass(frozen=True)
class Selection:
    """Conditions that must all hold. With none, it is the whole collection."""

    folder: str = EVERYTHING  # and the folders below it
    favourites: bool = False


WHOLE = Selection()
