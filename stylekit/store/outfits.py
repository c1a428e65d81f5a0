"""The outfits that the user has saved, rejected or imported, as rows of `edits`.

An outfit is one `outfit` row. Each picture of this collection that some outfit names also has an
`outfit_photo` row, which makes it an edited picture, as a mark does. A picture that has taken the
place of one of those has an `outfit_heir` row.

An `outfit` row has its number in `style`, and as its value the JSON [verdict, folder, [[collection,
digest, region], ...]]. The folder is its album's, or "" for the whole collection. An `outfit_heir`
row's value is the digest that the outfits name. Outfits follow a renamed folder, and replace any
that a deleted folder of the new name had. A piece of another collection follows a photo that is
saved again there only if the outfit is used before the old photo is purged.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, get_args

from stylekit.core.items import ItemKey
from stylekit.errors import StylekitError, UnwritableError
from stylekit.store import backup
from stylekit.store.database import Database
from stylekit.store.layout import leads_to, saved_name

Verdict = Literal["saved", "rejected", "imported"]
MOST_PIECES = 10

_HERE = ""  # stands for this collection in a row, since it may be restored under another name
_INSERT = "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)"


class StoredOutfit(NamedTuple):
    """Some pieces, and what the user made of them together."""

    number: int  # no other outfit of the collection ever has it
    verdict: Verdict
    folder: str  # of the album that it belongs to, or "" for the whole collection
    keys: tuple[ItemKey, ...]  # their photos may since have gone


class StoredOutfits:
    """A collection's stored outfits. Each change updates the backup."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def state(self) -> str:
        """A token that changes whenever what `all` returns does."""
        with self._database.read_transaction():
            parts = self._database.setting("outfits"), self._heirs()
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    def all(self) -> list[StoredOutfit]:
        """Return every outfit, the oldest first. A photo that was saved again has its new key."""
        with self._database.read_transaction():
            stored, heirs = self._stored(), self._heirs()
        name = saved_name(self._database.folder)

        def current(key: ItemKey) -> ItemKey:
            if key.collection != _HERE:
                return key
            return ItemKey(name, heirs.get(key.digest, key.digest), key.region)

        return [o._replace(keys=tuple(dict.fromkeys(map(current, o.keys)))) for o in stored]

    def add(self, verdict: Verdict, folder: str, outfits: Iterable[Sequence[ItemKey]]) -> list[int]:
        """Store some outfits, all or none, and return the number of each.

        One that the folder already has, in any order, keeps its number and gets this verdict.
        """
        if verdict not in get_args(Verdict):
            raise StylekitError(f"An outfit is saved, rejected or imported, not {verdict!r}.")
        wanted, numbers = self._checked(outfits), []
        with self._editing() as stored:
            heirs = self._heirs()
            known = {_identity(o.keys, heirs): n for n, o in stored.items() if o.folder == folder}
            last = max([self._database.setting(backup.LAST_OUTFIT) or 0, *stored])
            for keys in wanted:
                number = known.setdefault(_identity(keys, heirs), last + 1)
                outfit = stored.get(number, StoredOutfit(number, verdict, folder, keys))
                stored[number], last = outfit._replace(verdict=verdict), max(last, number)
                numbers.append(number)
        return numbers

    def remove(self, numbers: Iterable[int]) -> None:
        """Delete the outfits of these numbers. One that has already gone is passed over."""
        with self._editing() as stored:
            for number in numbers:
                stored.pop(number, None)

    def folders(self) -> set[str]:
        """Return the folders that have outfits."""
        return {outfit.folder for outfit in self._stored()}

    def move(self, moves: Mapping[str, str]) -> None:
        """Rename the outfits' folders. `moves` maps old paths to new."""
        with self._editing() as stored:
            for number, outfit in list(stored.items()):
                if outfit.folder in moves:
                    stored[number] = outfit._replace(folder=moves[outfit.folder])
                elif outfit.folder in moves.values():
                    del stored[number]  # it is of a client who has gone, and had that name before

    def inherit(self, heir: str, picture: str) -> None:
        """Let a new picture stand in for one that it takes the place of, while that one is gone."""
        query = (
            "SELECT coalesce(value, picture) FROM edits "
            "WHERE picture = ?1 AND kind IN ('outfit_photo', 'outfit_heir') "
            "EXCEPT SELECT value FROM edits WHERE picture = ?2 AND kind = 'outfit_heir'"
        )
        if heir != picture and (named := self._database.rows(query, picture, heir)):
            with self._database.transaction():
                rows = [("outfit_heir", heir, None, digest) for (digest,) in named]
                self._database.run_many(_INSERT, rows)
                backup.keep_current(self._database)

    def follow(self, source: Database) -> None:
        """Point the pieces of another collection at the photos that were saved again there.

        That collection knows nothing of these outfits, so call this before looking pieces up in it.
        It writes only if there is something to follow, and leaves a read-only store as it is.
        """
        if not (heirs := _replaced_pictures(source)):
            return
        name = saved_name(source.folder)

        def current(key: ItemKey) -> ItemKey:
            is_replaced = key.collection == name and key.digest in heirs
            return key._replace(digest=heirs[key.digest]) if is_replaced else key

        if any(current(key) != key for outfit in self._stored() for key in outfit.keys):
            with suppress(UnwritableError), self._editing() as stored:
                for number, outfit in stored.items():
                    stored[number] = outfit._replace(keys=tuple(map(current, outfit.keys)))

    def _checked(self, outfits: Iterable[Sequence[ItemKey]]) -> list[tuple[ItemKey, ...]]:
        """Return the outfits' keys as rows hold them, or refuse if any cannot be stored."""
        outfits = list(outfits)
        names = {key.collection for keys in outfits for key in keys}
        if "" in names:
            raise StylekitError(
                "An outfit with a piece of an uploaded photo cannot be kept, since uploads are not "
                "stored. Add the photo to a collection first."
            )
        as_stored = {n: _HERE if leads_to(n, self._database.folder) else n for n in names}
        checked = [
            tuple(dict.fromkeys(ItemKey(as_stored[name], *rest) for name, *rest in keys))
            for keys in outfits
        ]
        if not all(1 <= len(keys) <= MOST_PIECES for keys in checked):
            raise StylekitError(f"An outfit has from 1 to {MOST_PIECES} pieces.")
        return checked

    def _stored(self) -> list[StoredOutfit]:
        """Return the outfits as their rows hold them, the oldest first."""
        query = "SELECT style, value FROM edits WHERE kind = 'outfit' ORDER BY style"
        outfits = []
        for number, value in self._database.rows(query):
            verdict, folder, keys = json.loads(value)
            outfits.append(StoredOutfit(number, verdict, folder, tuple(map(ItemKey._make, keys))))
        return outfits

    def _heirs(self) -> dict[str, str]:
        """Return the latest heir that is here for each named picture that has gone."""
        query = (
            "SELECT value, picture FROM edits CROSS JOIN pictures AS heir ON heir.digest = picture "
            "CROSS JOIN pictures AS named ON named.digest = value WHERE kind = 'outfit_heir' "
            "AND heir.gone_since IS NULL AND named.gone_since NOT NULL ORDER BY id"
        )
        return dict(self._database.rows(query))

    @contextmanager
    def _editing(self) -> Iterator[dict[int, StoredOutfit]]:
        """Provide the stored outfits by number, and write what is changed in one transaction."""
        database = self._database
        with database.transaction():
            before = {outfit.number: outfit for outfit in self._stored()}
            after = dict(before)
            yield after
            if after == before:
                return
            self._write(before, after)
            last = max([database.setting(backup.LAST_OUTFIT) or 0, *before, *after])
            database.set_setting(backup.LAST_OUTFIT, last)
            backup.note_changed_outfits(database)
            backup.keep_current(database)

    def _write(self, before: Mapping[int, StoredOutfit], after: Mapping[int, StoredOutfit]) -> None:
        """Write the rows of the outfits that differ, and of the pictures that they name."""
        run, run_many = self._database.rows, self._database.run_many
        outdated = [number for number, outfit in before.items() if after.get(number) != outfit]
        run(
            "DELETE FROM edits WHERE kind = 'outfit' AND style IN (SELECT value FROM json_each(?))",
            json.dumps(outdated),
        )
        changed = [outfit for number, outfit in after.items() if before.get(number) != outfit]
        run_many(_INSERT, [("outfit", None, o.number, json.dumps(o[1:])) for o in changed])

        had, has = _pictures_in(before.values()), _pictures_in(after.values())
        run_many(_INSERT, [("outfit_photo", digest, None, None) for digest in sorted(has - had)])
        run(
            "DELETE FROM edits WHERE kind IN ('outfit_photo', 'outfit_heir') "
            "AND coalesce(value, picture) IN (SELECT value FROM json_each(?))",
            json.dumps(sorted(had - has)),
        )


def _pictures_in(outfits: Iterable[StoredOutfit]) -> set[str]:
    """Return the digests of this collection's pictures that some stored outfits name."""
    return {key.digest for outfit in outfits for key in outfit.keys if key.collection == _HERE}


def _identity(keys: Iterable[ItemKey], heirs: Mapping[str, str]) -> frozenset[tuple[str, str, str]]:
    """Return what is equal for the same pieces, in any order and under their old or new keys."""
    return frozenset(
        (name, heirs.get(digest, digest) if name == _HERE else digest, region)
        for name, digest, region in keys
    )


def _replaced_pictures(database: Database) -> dict[str, str]:
    """Return a near copy or a turned twin that is still here, for each gone picture with one."""
    twins = (
        "SELECT old.digest, new.digest FROM pictures AS old JOIN pictures AS new USING (pixels) "
        "WHERE old.gone_since NOT NULL AND new.gone_since IS NULL"
    )
    near_copies = (
        "SELECT old.digest, new.digest FROM pictures AS old "
        "CROSS JOIN copies AS was ON was.picture = old.digest "
        "JOIN copies AS copy ON copy.original = was.original "
        "CROSS JOIN pictures AS new ON new.digest = copy.picture "
        "WHERE old.gone_since NOT NULL AND new.gone_since IS NULL AND NOT EXISTS (SELECT 1 FROM "
        "edits WHERE kind = 'not_copy' AND edits.picture IN (old.digest, new.digest)) "
        "ORDER BY copy.rank DESC"  # so that the best copy comes last, and stays
    )
    return dict(database.rows(near_copies)) | dict(database.rows(twins))
