"""The secret from which the owner's browser gets its pass."""

import os
import secrets
from contextlib import suppress
from functools import cache

from stylekit.locations import shelf


@cache
def owner_key() -> str:
    """It is kept, so that an open tab outlasts a restart. A read-only store gets one for a run."""
    path, key = shelf().parent / "owner.key", secrets.token_hex(16)
    with suppress(OSError, ValueError):
        if len(saved := path.read_text(encoding="ascii")) == len(key):
            return saved
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key)
    return key
