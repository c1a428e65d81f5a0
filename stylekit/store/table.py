"""The user's table: one file beside the database, a copy in the backup, and its pairing."""

import hashlib
import json
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from stylekit.errors import StylekitError, UnwritableError
from stylekit.store.disk import write_atomic, writing_to
from stylekit.store.layout import BACKUP
from stylekit.store.removed import KEPT_DAYS
from stylekit.tables.pairing import RULES_VERSION, Pairing, PhotoNames
from stylekit.tables.table import Column, Table

_FILE, _SET_ASIDE, _PAIRING = "table.zlib", "table.previous.zlib", "table.pairing.zlib"


def put_table(folder: Path, table: Table) -> None:
    """Store a table. The one that it replaces is set aside."""
    columns = [[c.name, c.kind, c.values, c.unit, c.texts] for c in table.columns]
    about = [table.file_name, table.key, columns, table.shop, table.usual_roles]
    arrays: dict[str, NDArray[Any]] = {
        "about": _as_json(about),
        "codes": np.stack([column.codes for column in table.columns]),
        "lines": table.lines,
    }
    _replace(folder, zlib.compress(save(arrays), 1))  # whose checksum also shows any damage


def stored_table(folder: Path) -> Table | None:
    """Read the table, if there is one. A damaged copy is written again from the other."""
    for path, other in (_places(folder), _places(folder)[::-1]):
        with suppress(OSError, zlib.error):
            data = path.read_bytes()
            table = _parse(data)
            if not other.exists() or other.stat().st_size < len(data) or other.parent == folder:
                with suppress(UnwritableError):
                    write_atomic(other, data)
            return table
    return None


def pairing_of(folder: Path, table: Table, files: Sequence[tuple[str, str]]) -> Pairing:
    """Return how a table pairs with `files`: as stored, or worked out again if either changed."""
    with suppress(OSError, zlib.error):
        arrays = load(zlib.decompress((folder / _PAIRING).read_bytes()))
        fingerprint, unpaired = json.loads(arrays["about"].tobytes())
        if fingerprint == _fingerprint(table, files):
            return Pairing(arrays["files"], arrays["rows"], arrays["places"], unpaired)
    pairing = PhotoNames(files).pair(table)
    put_pairing(folder, table, files, pairing)
    return pairing


def put_pairing(
    folder: Path, table: Table, files: Sequence[tuple[str, str]], pairing: Pairing
) -> None:
    """Store a pairing, if the folder can be written to. It can always be worked out again."""
    about = _as_json([_fingerprint(table, files), pairing.unpaired])
    arrays: dict[str, NDArray[Any]] = {"about": about, "files": pairing.files, "rows": pairing.rows}
    arrays["places"] = pairing.places
    if (folder / _FILE).exists():  # so that a reader never brings back a removed folder
        with suppress(UnwritableError):
            write_atomic(folder / _PAIRING, zlib.compress(save(arrays), 1))


def set_table_aside(folder: Path) -> None:
    """Take the table away, and keep it for some days."""
    _replace(folder, None)


def table_set_aside(folder: Path) -> Table | None:
    """Read the table that was last taken away or replaced, unless it is attached again."""
    with suppress(OSError, zlib.error):
        data = (folder / _SET_ASIDE).read_bytes()
        return None if data == _attached_bytes(folder) else _parse(data)
    return None


def restore_table(folder: Path) -> None:
    """Bring back the table that was set aside, and set aside any that is there."""
    if table_set_aside(folder) is None:
        raise StylekitError(f"No table was taken away or replaced in the last {KEPT_DAYS} days.")
    _replace(folder, (folder / _SET_ASIDE).read_bytes())


def delete_overdue_table(folder: Path) -> None:
    """Delete the table that was set aside, once its days are up."""
    path = folder / _SET_ASIDE
    if path.exists() and time.time() > path.stat().st_mtime + KEPT_DAYS * 24 * 3600:
        path.unlink()


def delete_table(folder: Path) -> None:
    """Delete both copies of the table, and its pairing."""
    with writing_to(folder):
        for path in (folder / _PAIRING, *_places(folder)[::-1]):
            path.unlink(missing_ok=True)


def table_state(folder: Path) -> object:
    """Return a value that changes with the table's file."""
    with suppress(OSError):
        status = _places(folder)[0].stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def _replace(folder: Path, data: bytes | None) -> None:
    """Set aside any table, and write `data` to both copies, or delete them if it is None."""
    if (attached := _attached_bytes(folder)) and attached != data:
        write_atomic(folder / _SET_ASIDE, attached)
    if data is None:
        delete_table(folder)
        return
    for path in _places(folder)[::-1]:
        write_atomic(path, data)


def _attached_bytes(folder: Path) -> bytes | None:
    """Return the file of the attached table, if there is a sound one."""
    return None if stored_table(folder) is None else (folder / _FILE).read_bytes()


def _parse(data: bytes) -> Table:
    arrays = load(zlib.decompress(data))
    file_name, key, described, *shop = json.loads(arrays["about"].tobytes())  # 0.2.0 had no shop
    columns = []
    for (name, kind, values, unit, *texts), codes in zip(described, arrays["codes"], strict=True):
        if not texts:  # 0.2.0 kept a template such as "${}", and took an accountant's dash for one
            unit = unit.replace("{}", "").strip(" -")
        columns.append(Column(name, kind, values, codes, unit, *texts))
    return Table(file_name, columns, key, arrays["lines"], *shop)


def _as_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _fingerprint(table: Table, files: Sequence[tuple[str, str]]) -> str:
    """Return a hash of all that a pairing depends on."""
    key = table.key_column
    names = json.dumps([RULES_VERSION, key.values, files]).encode()
    return hashlib.sha256(names + key.codes.tobytes()).hexdigest()


def _places(folder: Path) -> tuple[Path, Path]:
    """Return the paths of the table and of its copy in the backup."""
    return folder / _FILE, folder / BACKUP / _FILE
