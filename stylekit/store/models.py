"""A collection's style model. It is in the database, since the user's names depend on it.

Its safetensors hold `phi.<language>`, `alpha` and `beta`, the look words as `look.*`, and what
reads pieces as `piece.*`, `piece_look.*` and `mark.*`.
"""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, load_file, save

from stylekit.core.style import StyleModel
from stylekit.store.database import Database
from stylekit.store.layout import damaged_error

UNPARSABLE = (SafetensorError, OSError, ValueError, KeyError, EOFError)


def stored_model(database: Database) -> StyleModel | None:
    """Read the style model, if there is one. Raises `DamagedError` if it cannot be parsed."""
    saved = database.value("SELECT safetensors FROM model")
    if saved and not (model := parse_model(saved)):
        raise damaged_error(database.folder)
    return model if saved else None


def has_model(database: Database) -> bool:
    """Return whether a model is stored, without parsing it."""
    return bool(database.value("SELECT 1 FROM model"))


def put_model(database: Database, model: StyleModel) -> None:
    """Replace the stored style model."""
    description = np.frombuffer(json.dumps(model.to_json()).encode(), np.uint8)
    saved = save(model.arrays | {"description": description})
    database.rows("INSERT OR REPLACE INTO model VALUES (1, ?)", saved)


def parse_model(saved: bytes) -> StyleModel | None:
    """Parse a model's safetensors bytes, or return None if they are damaged."""
    with suppress(*UNPARSABLE):
        arrays = load(saved)
        return StyleModel.from_parts(arrays.pop("description").tobytes().decode(), arrays)
    return None


def read_model_folder(folder: Path) -> StyleModel:
    """Read a model from a folder, as the sample ships it and as format 1 kept it."""
    description = (folder / "styles.json").read_text(encoding="utf-8")
    return StyleModel.from_parts(description, load_file(folder / "model.safetensors"))
