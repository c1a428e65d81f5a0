"""Keeping drafts, outfits and source marks with a folder's photos when it is renamed or moved."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from stylekit.core.text import printable
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.files import loaded_path, stored_path
from stylekit.store.layout import saved_name
from stylekit.store.outfits import StoredOutfits

Landmarks = list[tuple[str, int]]  # some of a folder's pictures, each with its depth below it

_LANDMARKS = 50
_IN_FOLDER = "FROM files WHERE path > ? AND path < ? AND picture NOT NULL"


@contextmanager
def following_folder_moves(database: Database) -> Iterator[None]:
    """Wrap a scan. What refers to a folder whose photos turn up elsewhere then refers to that."""
    # They are kept, since a folder may be away for a scan before it returns under another name.
    known, scan = database.setting("landmarks") or {}, (database.setting("scans") or 0) + 1
    landmarks = {
        folder: _landmarks(database, folder) or known.get(folder, [])
        for folder in _folders_referred_to(database)
    }
    if landmarks or known:
        database.set_setting("landmarks", landmarks)
    yield
    homes = {old: _new_home(database, old, pictures, scan) for old, pictures in landmarks.items()}
    if moves := {old: new for old, new in homes.items() if new}:
        with database.transaction():
            _rewrite(database, moves)
            database.set_setting("landmarks", {moves.get(f, f): landmarks[f] for f in landmarks})


def _folders_referred_to(database: Database) -> set[str]:
    """Return the folders that a source mark, a stored outfit or a draft refers to."""
    edits, name = Edits(database), saved_name(database.folder)
    folders = set(edits.sources()) | StoredOutfits(database).folders()
    for key in edits.choices("draft"):
        folders |= {subject[1] for subject in _subjects(json.loads(key), name)}
    return folders - {""}


def _subjects(key: list[Any], name: str) -> list[list[Any]]:
    """Return the albums in a draft's key that are of this collection."""
    _, first, *_ = key
    name = first[0] if isinstance(first, list) else name
    return [subject for subject in key[1:] if isinstance(subject, list) and subject[0] == name]


def _landmarks(database: Database, folder: str) -> Landmarks:
    """Return some of a folder's pictures, by which to know it again."""
    query = f"SELECT picture, path {_IN_FOLDER} ORDER BY picture LIMIT ?"
    rows = database.rows(query, *_path_range(folder), _LANDMARKS)
    return [(digest, path.count(b"/") - folder.count("/")) for digest, path in rows]


def _new_home(database: Database, folder: str, landmarks: Landmarks, scan: int) -> str | None:
    """Return the folder that this scan found most of the landmarks in, if they have left theirs."""
    stayed, arrived = 0, Counter[str]()
    for digest, depth in landmarks:
        for path, seen in database.rows("SELECT path, scan FROM files WHERE picture = ?", digest):
            if loaded_path(path).startswith(f"{folder}/"):
                stayed += 1
            elif seen == scan and path.count(b"/") >= depth:
                arrived[loaded_path(path).rsplit("/", depth)[0]] += 1
    for new, votes in arrived.most_common(1):
        # A folder that had photos before is someone else's, and must not get these notes.
        had_photos = database.value(f"SELECT 1 {_IN_FOLDER} AND scan < ?", *_path_range(new), scan)
        if 2 * votes > len(landmarks) and votes > stayed and not had_photos:
            return new
    return None


def _path_range(folder: str) -> tuple[bytes, bytes]:
    """Return the bounds between which every stored path below a folder sorts."""
    return stored_path(f"{folder}/"), stored_path(f"{folder}0")  # "0" follows "/"


def _rewrite(database: Database, moves: Mapping[str, str]) -> None:
    """Rename folders in the source marks, outfits and drafts. `moves` maps old paths to new."""
    edits, name = Edits(database), saved_name(database.folder)
    edits.set_sources([moves.get(folder, folder) for folder in edits.sources()])
    StoredOutfits(database).move(moves)
    shown_as = {printable(old): printable(new) for old, new in moves.items()}
    stayed, moved = dict[str, Any](), dict[str, Any]()
    for text, draft in edits.choices("draft").items():
        for source in draft.get("sources", []):
            if source[:1] == [name]:
                source[1] = shown_as.get(source[1], source[1])
                source[2:] = [_condition_moved(c, shown_as) for c in source[2:]]
        key = json.loads(text)
        for subject in _subjects(key, name):
            subject[1] = moves.get(subject[1], subject[1])
            subject[3] = sorted(_condition_moved(c, shown_as).casefold() for c in subject[3])
        drafts = stayed if json.dumps(key) == text else moved
        drafts[json.dumps(key)] = draft
    edits.forget("draft")
    edits.choose_each("draft", stayed | moved)


def _condition_moved(condition: str, moves: Mapping[str, str]) -> str:
    """Return a condition on a moved folder, or on one below it, with the new name."""
    field, sign, folder = condition.partition("=")
    for old, new in moves.items():
        if field in ("folder", "folder!") and f"{folder}/".lower().startswith(f"{old}/".lower()):
            return f"{field}{sign}{new}{folder[len(old) :]}"
    return condition
