"""Where the program's own files, the user's collections and the public data sets are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_APP_NAME = "latent-look"


def bundled(*parts: str) -> Path:
    """Return a shipped file's path: inside the package in a wheel, beside it in a checkout."""
    root = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
    return root.joinpath(*parts)


def collections_folder() -> Path:
    """Return the folder that holds all collections."""
    chosen = os.environ.get("STYLEKIT_HOME") or platformdirs.user_data_dir(_APP_NAME, False)
    return Path(chosen).expanduser().resolve() / "collections"


def datasets() -> Path:
    """Return the folder in which public data sets are looked for."""
    if chosen := os.environ.get("STYLEKIT_DATASETS"):
        return Path(chosen).expanduser().resolve()
    beside_checkout = bundled().parent / "shared" / "data"
    if beside_checkout.is_dir():
        return beside_checkout
    return platformdirs.user_cache_path(_APP_NAME, False) / "datasets"
