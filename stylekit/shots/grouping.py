"""Groups a collection's shots, from products, bursts and what the user has said."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Copies
from stylekit.core.ranking import Rows
from stylekit.core.shots import Shots, linked
from stylekit.filters.listing import FileIndex
from stylekit.index.ivf import load_index, save_index
from stylekit.shots.bursts import find_bursts
from stylekit.shots.products import find_products, part_listed_shots
from stylekit.shots.views import Framing, framing_of, is_named_as_lesser, whole_figures
from stylekit.store.analyses import Analyses
from stylekit.store.edits import EditState
from stylekit.tables.table import Table

_RULES_VERSION = 2  # raise it when the rules change, so that saved groups are found again
_WORTH_SAVING = 5000  # outfits
_UNREAD = -1

# For each outfit: its "group", its "view" or _UNREAD, its "place" in the shop's own order, and
# whether a table "lists" it.
Found = dict[str, NDArray[Any]]


@dataclass
class ShotFinder:
    """The groups of one snapshot. Those of a large collection are saved beside its fit."""

    index: FileIndex
    analyses: Analyses
    table_state: object  # changes with the table's file
    _latest: dict[str, tuple[str, Found]] = field(default_factory=dict)

    def copies(self, table: Table | None, copies: Copies) -> Copies:
        """Return the near copies, less those that the table lists as shots of one product."""
        if not table or (copies.original == np.arange(len(copies.original))).all():
            return copies
        found = self._kept(
            "listed",
            table.product_codes and table.product_codes.name,
            copies,
            lambda: {"original": part_listed_shots(self.index, table, copies)},
        )
        return Copies(found["original"], copies.rank)

    def shots(self, table: Table | None, copies: Copies, edits: EditState) -> Shots:
        """Return the groups, given the table and the copies as the user has set them."""
        found, rows_of = self._found(table, copies, edits), self.index.fit.index.rows_of
        group, view, place = found["group"], found["view"], found["place"]
        if edits.parted or edits.joined:
            joined = [rows_of(digests) for digests in edits.joined]
            group = _as_edited(group, copies, rows_of(edits.parted), joined)
            grouped = _grouped(group, copies)
            if len(unread := grouped[view[grouped] == _UNREAD]):
                view, place = view.copy(), place if place.any() else self._places(copies)
                view[unread] = self._views(unread)
        view, count = view.clip(min=0), len(group)
        # A shop's own first photo gives way only if it is a close-up, a back or the like.
        demerit = np.where(found["lists"] & (view == Framing.CUT), Framing.FULL, view)
        rank = (demerit.astype(np.int64) * (place.max(initial=0) + 1) + place) * count
        return Shots(group, view, rank + np.arange(count))

    def _found(self, table: Table | None, copies: Copies, edits: EditState) -> Found:
        """Return the groups before the user's partings and joinings."""
        roles = {role: column.name for role, column in table.roles.items()} if table else {}
        chosen = roles.get("product"), "price" in roles, edits.product_folders
        return self._kept(
            "shots", chosen, copies, lambda: self._find(table, copies, edits.product_folders)
        )

    def _kept(self, name: str, chosen: object, copies: Copies, find: Callable[[], Found]) -> Found:
        """Return what `find` does, calling it only if what it depends on has changed."""
        fit, facts = self.index.fit, (_RULES_VERSION, self._files_state, self.table_state, chosen)
        key = hashlib.sha256(repr(facts).encode() + copies.original.tobytes()).hexdigest()
        if (latest := self._latest.get(name)) and latest[0] == key:
            return latest[1]
        path = fit.folder / name if fit.folder and len(fit.digests) >= _WORTH_SAVING else None
        found = load_index(path) if path else None
        if not found or found["key"].tobytes() != key.encode():
            found = find()
            if path:
                save_index(path, found | {"key": np.frombuffer(key.encode(), np.uint8)})
        self._latest[name] = key, found
        return found

    @cached_property
    def _files_state(self) -> object:
        return self.index.store.state()

    def _find(self, table: Table | None, copies: Copies, by_folder: bool) -> Found:
        fit, group = self.index.fit, copies.original.astype(np.int64)
        is_product = np.zeros(len(group), bool)
        if table or by_folder:
            group, is_product = find_products(self.index, table, by_folder, group)
        times = self.index.store.capture_times()
        rows, seconds = fit.index.find(list(times)), np.array(list(times.values()), np.int64)
        # Two products stay two, however alike they are and however quickly they were shot.
        is_free = (rows >= 0) & ~np.append(is_product, False)[rows]
        if is_free.any():
            bursts = find_bursts(
                fit.features,
                lambda rows: self.analyses.swatches(fit.digests[rows]),
                rows[is_free],
                seconds[is_free],
            )
            group = linked(group, np.arange(len(group)), bursts)
        view, place = np.full(len(group), _UNREAD, np.int8), np.zeros(len(group), np.int64)
        if len(grouped := _grouped(group, copies)):
            view[grouped], place = self._views(grouped), self._places(copies)
        lists = is_product if table and not by_folder else np.zeros_like(is_product)
        return {"group": group, "view": view, "place": place, "lists": lists}

    def _views(self, rows: Rows) -> NDArray[np.int8]:
        """Return each outfit's `Framing`, made worse if its file is called such as "back"."""
        index, views = self.index, np.full(len(rows), Framing.FULL, np.int8)
        is_open = ~whole_figures(index.fit.features.pieces.worn[rows])
        views[is_open] = framing_of(self.analyses.wearers(index.fit.digests[rows[is_open]]))
        files = np.flatnonzero(np.isin(index.rows, rows))
        lesser = files[[is_named_as_lesser(path) for path in index.paths(files)]]
        views[np.isin(rows, index.rows[lesser])] += len(Framing)
        return views

    def _places(self, copies: Copies) -> Rows:
        """Return each outfit's place in the table's order, or after that in its files' order."""
        index, files = self.index, np.flatnonzero(self.index.rows >= 0)
        lengths = np.array(list(map(len, index.paths(files))))  # so that "2" comes before "10"
        in_order = index.rows[files[np.lexsort((lengths, index.places_in_table[files]))]]
        places = np.full(len(copies.original), len(files))
        np.minimum.at(places, copies.original[in_order], np.arange(len(files)))
        return places[copies.original]


def _grouped(group: Rows, copies: Copies) -> Rows:
    """Return the rows whose group has more than one picture."""
    pictures = np.flatnonzero(copies.original == np.arange(len(group)))
    return np.flatnonzero(np.bincount(group[pictures], minlength=len(group))[group] > 1)


def _as_edited(group: Rows, copies: Copies, parted: Rows, joined: list[Rows]) -> Rows:
    """Take the `parted` photos out of their groups, and then merge those of each of `joined`."""
    labels = np.where(copies.with_copies(parted), len(group) + copies.original, group)
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    pairs = [(rows[0], row) for rows in joined for row in rows[1:]]
    return linked(firsts[inverse], *np.array(pairs, np.int64).reshape(-1, 2).T)
