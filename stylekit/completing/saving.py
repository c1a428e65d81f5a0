"""An album's saved outfits: keeping, rejecting and importing them, and finding them again."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from stylekit.compatibility.stored import folder_of
from stylekit.completing.ensembles import Ensemble
from stylekit.completing.importing import ImportedOutfits, read_outfits
from stylekit.completing.stylist import Stylist
from stylekit.core.items import ItemKey
from stylekit.errors import StylekitError
from stylekit.lookbook.items import Item
from stylekit.store.outfits import StoredOutfit, StoredOutfits, Verdict


class SavedOutfit(NamedTuple):
    """An outfit that the user kept, as far as its pieces can be shown now."""

    number: int
    ensemble: Ensemble | None  # None if none of them can
    missing: tuple[ItemKey, ...]  # gone, left out, or of another source than the stylist's


class Saved:
    """The outfits that were kept for a stylist's wardrobe. No other album's are among them."""

    def __init__(self, stylist: Stylist) -> None:
        self._stylist, self._folder = stylist, folder_of(stylist.lookbook)
        self._store = StoredOutfits(stylist.lookbook.snapshot.database)

    def all(self) -> list[SavedOutfit]:
        """Return the saved outfits, the latest first."""
        if source := self._stylist.source:
            self._store.follow(source.snapshot.database)
        kept = [o for o in self._store.all() if (o.verdict, o.folder) == ("saved", self._folder)]
        outfits = []
        for outfit in reversed(kept):
            found = {key: self._stylist.find(key) for key in outfit.keys}
            items = [item for item in found.values() if item]
            missing = tuple(key for key, item in found.items() if not item)
            ensemble = self._stylist.ensemble(items) if items else None
            outfits.append(SavedOutfit(outfit.number, ensemble, missing))
        return outfits

    def add(self, items: Sequence[Item]) -> int:
        """Save an outfit, and return its number. The scorer favours such pairs from now on."""
        return self._store_as("saved", items)

    def reject(self, items: Sequence[Item]) -> int:
        """Have an outfit never offered again, and those like it less often. Return its number."""
        return self._store_as("rejected", items)

    def remove(self, number: int) -> None:
        """Forget one of this album's outfits, whether it was saved or rejected."""
        self._store.remove(o.number for o in self._of_album() if o.number == number)

    def learn(self, file: str | os.PathLike[str] | tuple[str, bytes]) -> ImportedOutfits:
        """Learn from a table with the columns outfit and file, as a path or (name, content)."""
        imported = read_outfits(file, self._stylist.lookbook)
        known = {frozenset(o.keys) for o in self._of_album() if o.verdict == "saved"}
        new = [keys for keys in imported.outfits if frozenset(keys) not in known]
        self._store.add("imported", self._folder, new)
        return imported

    def counts(self) -> dict[Verdict, int]:
        """Count this album's outfits that were saved, rejected and imported."""
        verdicts = [outfit.verdict for outfit in self._of_album()]
        return {verdict: verdicts.count(verdict) for verdict in dict.fromkeys(verdicts)}

    def forget(self, verdict: Verdict) -> None:
        """Forget all this album's outfits that were "saved", "rejected" or "imported"."""
        self._store.remove(o.number for o in self._of_album() if o.verdict == verdict)

    def _of_album(self) -> list[StoredOutfit]:
        return [outfit for outfit in self._store.all() if outfit.folder == self._folder]

    def _store_as(self, verdict: Verdict, items: Sequence[Item]) -> int:
        for item in items:
            if item.key.collection and not self._stylist.find(item.key):
                raise StylekitError(f"The {item.phrase} is in neither this album nor its source.")
        return self._store.add(verdict, self._folder, [[item.key for item in items]])[0]
