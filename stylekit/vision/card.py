"""The model card: all that decides what the nets make of a photo."""

import hashlib
from functools import cache

from stylekit.locations import bundled
from stylekit.vision.backbones import DINO, SIGLIP

_PIPELINE = 1  # raise it when a change to the code changes what an analysis holds


@cache
def nets_version() -> str:
    """Changes with the heads, the vocabulary or the backbones. Versions are never mixed."""
    digest = hashlib.sha256(f"{_PIPELINE} {DINO.revision} {SIGLIP.revision}".encode())
    for file in sorted(bundled("assets", "nets").glob("*.safetensors")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
