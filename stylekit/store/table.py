"""The user's table: one file beside the database, and a copy of it in the backup."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from stylekit.core.table import Column, Table
from stylekit.errors import UnwritableError
from stylekit.store.disk import write_whole, writing_to
from stylekit.store.shelf import BACKUP

_FILE = "table.zlib"


def put_table(folder: Path, table: Table) -> None:
    columns = [[c.name, c.kind, c.values, c.unit] for c in table.columns]
    about = json.dumps([table.file_name, table.key, columns]).encode()
    arrays: dict[str, NDArray[Any]] = {
        "about": np.frombuffer(about, np.uint8),
        "codes": np.stack([column.codes for column in table.columns]),
        "lines": table.lines,
    }
    data = zlib.compress(save(arrays), 1)  # whose checksum also shows any damage
    for path in _places(folder)[::-1]:
        write_whole(path, data)


def stored_table(folder: Path) -> Table | None:
    """A damaged copy is written again from the other."""
    for path, other in (_places(folder), _places(folder)[::-1]):
        with suppress(OSError, zlib.error):
            arrays = load(zlib.decompress(data := path.read_bytes()))
            if not other.exists() or other.stat().st_size < len(data) or other.parent == folder:
                with suppress(UnwritableError):
                    write_whole(other, data)
            file_name, key, described = json.loads(arrays["about"].tobytes())
            columns = [
                Column(name, kind, values, codes, unit)
                for (name, kind, values, unit), codes in zip(
                    described, arrays["codes"], strict=True
                )
            ]
            return Table(file_name, columns, key, arrays["lines"])
    return None


def delete_table(folder: Path) -> None:
    with writing_to(folder):
        for path in _places(folder)[::-1]:
            path.unlink(missing_ok=True)


def table_state(folder: Path) -> object:
    """Changes with the table."""
    with suppress(OSError):
        found = _places(folder)[0].stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return None


def _places(folder: Path) -> tuple[Path, Path]:
    return folder / _FILE, folder / BACKUP / _FILE
