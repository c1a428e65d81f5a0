"""A small copy of all that cannot be made again: the edits, and the styles that names belong to."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from stylekit.store.database import Database
from stylekit.store.disk import write_atomic
from stylekit.store.layout import BACKUP
from stylekit.store.models import parse_model, put_model, stored_model
from stylekit.store.schema import FORMAT_VERSION

EDITS, MODEL = "edits.json", "styles.safetensors"
EDITS_QUERY = "SELECT kind, picture, style, value FROM edits ORDER BY id"

_SETTINGS = ("folder", "edition")


def keep_current(database: Database) -> None:
    """Update the backup. Call it within a change's transaction, so that it is never behind."""
    if _stale(database):
        with database.transaction():
            for name, data in _stale(database).items():
                write_atomic(database.folder / BACKUP / name, data)


def read_backup(folder: Path) -> dict[str, Any]:
    """Return the backed-up settings, edits and pictures, or {} if they are missing or damaged."""
    with suppress(OSError, ValueError):
        return json.loads((folder / BACKUP / EDITS).read_bytes())
    return {}


def restore(database: Database) -> None:
    """Write the backup into an empty database."""
    saved = read_backup(database.folder)
    for key, value in saved.get("settings", {}).items():
        database.set_setting(key, value)
    database.run_many("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", saved.get("edits", []))
    database.run_many(
        "INSERT INTO pictures (digest, size, taken, pixels, rendering) VALUES (?, ?, ?, ?, ?)",
        saved.get("pictures", []),
    )
    if model := parse_model(_read(database.folder / BACKUP / MODEL)):
        put_model(database, model)


def _stale(database: Database) -> dict[str, bytes]:
    """Return what each out-of-date file of the backup should hold, by name."""
    with database.read_transaction():
        edits = {
            "format": FORMAT_VERSION,
            "settings": {key: database.setting(key) for key in _SETTINGS},
            "edits": database.rows(EDITS_QUERY),
            "pictures": database.rows(
                "SELECT digest, size, taken, pixels, rendering FROM pictures "
                "WHERE digest IN (SELECT picture FROM edits)"
            ),
        }
        files = {EDITS: json.dumps(edits).encode()}
        if stored_model(database):  # which refuses a damaged one
            files[MODEL] = database.value("SELECT safetensors FROM model")
    return {
        name: data for name, data in files.items() if _read(database.folder / BACKUP / name) != data
    }


def _read(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""
