"""Lessons as rows of `edits`: a row for the summary, and then one for each change."""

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
_OWN = "FROM edits WHERE kind = 'lesson'"


class Lessons:
    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def state(self) -> str | None:
        """It changes whenever they do."""
        return self._database.setting("lessons")

    def all(self) -> list[Lesson]:
        """The earliest first."""
        rows = self._database.rows(f"SELECT style, picture, value {_OWN} ORDER BY style, id")
        found = []
        for number, own in itertools.groupby(rows, lambda row: row[0]):
            summary, *changes = (_loaded(value, picture) for _, picture, value in own)
            found.append(Lesson(number, summary, changes))
        return found

    def add(self, summary: str, changes: Sequence[Change], after: str | None) -> Lesson:
        """`after` is the state that the changes were worked out from."""
        with self._editing():
            if after != self.state:
                raise StylekitError("The styles were changed elsewhere just now. Try again.")
            number = 1 + (self._database.value(f"SELECT max(style) {_OWN}") or 0)
            lesson = Lesson(number, summary, changes)
            self._require_styles(lesson)
            self._put(lesson)
        return lesson

    def remove(self, number: int) -> None:
        with self._editing():
            self._database.rows(f"DELETE {_OWN} AND style = ?", number)

    def rewrite(self, changed: Callable[[Change], Change]) -> None:
        with self._editing():
            lessons = self.all()
            self._database.rows(f"DELETE {_OWN}")
            for lesson in lessons:
                self._put(replace(lesson, changes=list(map(changed, lesson.changes))))

    def inherit(self, heir: str, picture: str) -> None:
        """Give a new picture the verdicts on one that it takes the place of."""
        if self._database.value(f"SELECT 1 {_OWN} AND picture = ?", picture):
            with self._editing():
                query = (
                    f"INSERT INTO edits SELECT NULL, kind, ?, style, value {_OWN} AND picture = ?"
                )
                self._database.rows(query, heir, picture)

    def _require_styles(self, lesson: Lesson) -> None:
        """Refuse a lesson about a found style that a new fit has just replaced."""
        found = {id_ for id_ in styles_in([lesson]) if 0 <= id_ < FIRST_MADE_ID}
        model = stored_model(self._database) if found else None
        if model and not found <= {style.id for style in model.styles}:
            raise StylekitError(
                "Styles were found again just now, and that one is no longer among them. "
                "Nothing was changed."
            )

    def _put(self, lesson: Lesson) -> None:
        rows: list[tuple[str | None, int, str]] = [
            (None, lesson.number, json.dumps(lesson.summary))
        ]
        for change in lesson.changes:
            picture = change.picture if isinstance(change, Label) else ""
            rows.append((picture or None, lesson.number, json.dumps(change, default=_plain)))
        self._database.run_many("INSERT INTO edits VALUES (NULL, 'lesson', ?, ?, ?)", rows)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._database.transaction():
            yield
            self._database.set_setting("lessons", uuid.uuid4().hex)
            backup.keep_current(self._database)


def _plain(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        kind, fields = type(value).__name__, vars(value).items()
        stored = {_STORED_FIELDS.get(name, name): v for name, v in fields if name != "picture"}
        return {"is": _STORED_NAMES.get(kind, kind), **stored}
    return {"is": value.dtype.str, "base64": base64.b64encode(value.tobytes()).decode()}


def _loaded(text: str, picture: str | None) -> Any:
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
