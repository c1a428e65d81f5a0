"""Lessons as rows of `edits`: a row for the summary, and then one for each change.

Each row has the lesson's number in `style`. A change is one of `core/lessons.py`, as JSON whose
`is` names the type, with each array as its NumPy type and its bytes in base64. A verdict has its
`picture`, that photo's look vector and, if it also holds for looks within some cosine, that
`reach`.
"""

import base64
import itertools
import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from typing import Any, get_args

import numpy as np

from stylekit.core.lessons import (
    FIRST_MADE_ID,
    Change,
    Label,
    Lesson,
    LinearProbe,
    Scorer,
    styles_in,
)
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.store import backup
from stylekit.store.database import Database
from stylekit.store.models import stored_model

# The names in the store are fixed, whatever the code calls these types and fields.
_STORED_NAMES = {"LinearProbe": "Notion", "Label": "Verdict"}
_STORED_FIELDS = {"probe": "notion", "prior": "cue", "threshold": "bar"}
_FIELDS = {stored: name for name, stored in _STORED_FIELDS.items()}
_TYPES = {
    _STORED_NAMES.get(kind.__name__, kind.__name__): kind
    for kind in (*get_args(Change), LinearProbe, Scorer)
}
_ROWS = "FROM edits WHERE kind = 'lesson'"


class Lessons:
    """A collection's stored lessons. Each change updates the backup."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def state(self) -> str | None:
        """A token that changes whenever the lessons do."""
        return self._database.setting("lessons")

    def all(self) -> list[Lesson]:
        """Return every lesson, the earliest first."""
        rows = self._database.rows(f"SELECT style, picture, value {_ROWS} ORDER BY style, id")
        lessons = []
        for number, group in itertools.groupby(rows, lambda row: row[0]):
            summary, *changes = (_from_json(value, picture) for _, picture, value in group)
            lessons.append(Lesson(number, summary, changes))
        return lessons

    def add(self, summary: str, changes: Sequence[Change], after: str | None) -> Lesson:
        """Store a new lesson, unless the state is no longer `after`, which it was made from."""
        with self._editing():
            if after != self.state:
                raise StylekitError("The styles were changed elsewhere just now. Try again.")
            number = 1 + (self._database.value(f"SELECT max(style) {_ROWS}") or 0)
            lesson = Lesson(number, summary, changes)
            self._require_styles(lesson)
            self._put(lesson)
        return lesson

    def remove(self, number: int) -> None:
        """Delete the lesson of this number."""
        with self._editing():
            self._database.rows(f"DELETE {_ROWS} AND style = ?", number)

    def rewrite(self, changed: Callable[[Change], Change]) -> None:
        """Replace each change of every lesson with what `changed` makes of it."""
        with self._editing():
            lessons = self.all()
            self._database.rows(f"DELETE {_ROWS}")
            for lesson in lessons:
                self._put(replace(lesson, changes=list(map(changed, lesson.changes))))

    def inherit(self, heir: str, picture: str) -> None:
        """Give a new picture the labels of one that it takes the place of."""
        if self._database.value(f"SELECT 1 {_ROWS} AND picture = ?", picture):
            with self._editing():
                query = f"INSERT INTO edits SELECT NULL, kind, ?, style, value {_ROWS}"
                self._database.rows(f"{query} AND picture = ?", heir, picture)

    def _require_styles(self, lesson: Lesson) -> None:
        """Refuse a lesson about a found style that a new fit has just replaced."""
        ids = {id_ for id_ in styles_in([lesson]) if 0 <= id_ < FIRST_MADE_ID}
        model = stored_model(self._database) if ids else None
        if model and not ids <= {style.id for style in model.styles}:
            raise StylekitError(
                "Styles were found again just now, and that one is no longer among them. "
                "Nothing was changed."
            )

    def _put(self, lesson: Lesson) -> None:
        summary = json.dumps(lesson.summary)
        rows: list[tuple[str | None, int, str]] = [(None, lesson.number, summary)]
        for change in lesson.changes:
            picture = change.picture if isinstance(change, Label) else ""
            rows.append((picture or None, lesson.number, json.dumps(change, default=_to_json)))
        self._database.run_many("INSERT INTO edits VALUES (NULL, 'lesson', ?, ?, ?)", rows)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Make a change in one transaction with a new state and the update of the backup."""
        with self._database.transaction():
            yield
            self._database.set_setting("lessons", uuid.uuid4().hex)
            backup.keep_current(self._database)


def _to_json(value: Any) -> dict[str, Any]:
    """Return a dataclass or an array as a JSON object, with its type under "is"."""
    if is_dataclass(value):
        kind, fields = type(value).__name__, vars(value).items()
        stored = {_STORED_FIELDS.get(name, name): v for name, v in fields if name != "picture"}
        return {"is": _STORED_NAMES.get(kind, kind), **stored}
    return {"is": value.dtype.str, "base64": base64.b64encode(value.tobytes()).decode()}


def _from_json(text: str, picture: str | None) -> Any:
    """Parse a row's summary or change. A label gets its picture from the row."""

    def typed(fields: dict[str, Any]) -> Any:
        if (kind := fields.pop("is")) not in _TYPES:
            return np.frombuffer(base64.b64decode(fields["base64"]), kind)
        for name in ("word", "about"):
            if isinstance(fields.get(name), list):
                fields[name] = Word(*fields[name])
        if kind == "Verdict":
            fields["picture"] = picture or ""
        return _TYPES[kind](**{_FIELDS.get(name, name): v for name, v in fields.items()})

    return json.loads(text, object_hook=typed)
