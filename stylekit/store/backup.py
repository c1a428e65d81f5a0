"""A small copy of all that cannot be made again: the edits, and the styles that names belong to."""

import json
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from stylekit.store.database import Database
from stylekit.store.disk import write_atomic
from stylekit.store.layout import BACKUP
from stylekit.store.models import parse_model, put_model, stored_model
from stylekit.store.schema import FORMAT_VERSION

EDITS, OUTFITS, MODEL = "edits.json", "outfits.json", "styles.safetensors"
LAST_OUTFIT = "last_outfit_number"  # a setting

# There may be thousands of stored outfits, so they have a file that other edits leave alone.
_KINDS_OF_OUTFITS = "('outfit', 'outfit_photo')"
_ROWS = "SELECT kind, picture, style, value FROM edits"
EDITS_QUERY = f"{_ROWS} WHERE kind NOT IN {_KINDS_OF_OUTFITS} ORDER BY id"
OUTFITS_QUERY = f"{_ROWS} WHERE kind IN {_KINDS_OF_OUTFITS} ORDER BY id"

_SETTINGS = ("folder", "edition", LAST_OUTFIT)


def keep_current(database: Database) -> None:
    """Update the backup. Call it within a change's transaction, so that it is never behind."""
    if _stale(database) or _outfits_are_stale(database):
        with database.transaction():
            for name, data in _stale(database).items():
                write_atomic(database.folder / BACKUP / name, data)
            if _outfits_are_stale(database):
                outfits = _with_pictures(database, OUTFITS_QUERY) | {"stamp": _stamp(database)}
                write_atomic(database.folder / BACKUP / OUTFITS, json.dumps(outfits).encode())


def note_changed_outfits(database: Database) -> None:
    """Give the stored outfits a new token, by which their backup is known to be behind."""
    database.set_setting("outfits", uuid.uuid4().hex)


def read_backup(folder: Path, name: str = EDITS) -> dict[str, Any]:
    """Return the backed-up settings, edits and pictures, or {} if they are missing or damaged."""
    with suppress(OSError, ValueError):
        return json.loads((folder / BACKUP / name).read_bytes())
    return {}


def restore(database: Database) -> None:
    """Write the backup into an empty database."""
    saved, outfits = read_backup(database.folder), read_backup(database.folder, OUTFITS)
    for key, value in saved.get("settings", {}).items():
        database.set_setting(key, value)
    for part in (saved, outfits):
        database.run_many("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", part.get("edits", []))
        database.run_many(
            "INSERT OR IGNORE INTO pictures (digest, size, taken, pixels, rendering) "
            "VALUES (?, ?, ?, ?, ?)",
            part.get("pictures", []),
        )
    if outfits:
        note_changed_outfits(database)
    if model := parse_model(_read(database.folder / BACKUP / MODEL)):
        put_model(database, model)


def _stale(database: Database) -> dict[str, bytes]:
    """Return what each out-of-date file of the backup should hold, by name."""
    with database.read_transaction():
        edits = {
            "format": FORMAT_VERSION,
            "settings": {key: database.setting(key) for key in _SETTINGS},
            **_with_pictures(database, EDITS_QUERY),
        }
        files = {EDITS: json.dumps(edits).encode()}
        if stored_model(database):  # which refuses a damaged one
            files[MODEL] = database.value("SELECT safetensors FROM model")
    return {
        name: data for name, data in files.items() if _read(database.folder / BACKUP / name) != data
    }


def _with_pictures(database: Database, query: str) -> dict[str, Any]:
    """Return the edits that a query selects, and the pictures that they are on."""
    edits = database.rows(query)
    pictures = database.rows(
        "SELECT digest, size, taken, pixels, rendering FROM pictures "
        "WHERE digest IN (SELECT value FROM json_each(?))",
        json.dumps([picture for _, picture, _, _ in edits if picture]),
    )
    return {"edits": edits, "pictures": pictures}


def _stamp(database: Database) -> str | None:
    """Return what the backup of the outfits ends with, or None if there have never been any.

    It counts the scans too, since one may give a picture its fingerprint.
    """
    token = database.setting("outfits")
    return f"{token} {database.setting('scans')}" if token else None


def _outfits_are_stale(database: Database) -> bool:
    """Tell whether the backup of the outfits is missing, cut off or behind, without parsing it."""
    stamp, path = _stamp(database), database.folder / BACKUP / OUTFITS
    return bool(stamp) and not _read(path).endswith(f'"{stamp}"}}'.encode())


def _read(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""
