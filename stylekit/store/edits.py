"""What the user has typed and marked. It lives apart from fits, and outlasts them."""

import json
from dataclasses import dataclass
from typing import Literal

from stylekit.store.database import Database

Mark = Literal["favourite", "left_out", "not_copy"]


@dataclass(frozen=True)
class EditState:
    """The edits that decide what a lookbook shows."""

    names: dict[int, str]
    left_out: list[str]
    not_copies: list[str]


class Edits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> EditState:
        return EditState(self.style_names(), self.marked("left_out"), self.marked("not_copy"))

    def style_names(self) -> dict[int, str]:
        return dict(self._database.rows("SELECT style, name FROM style_names"))

    def name_style(self, style: int, name: str | None) -> None:
        """A name is on one style at a time, so giving it anew moves it."""
        with self._database.transaction():
            self._database.rows("DELETE FROM style_names WHERE style = ? OR name = ?", style, name)
            if name:
                self._database.rows("INSERT INTO style_names VALUES (?, ?)", style, name)

    def marked(self, mark: Mark) -> list[str]:
        """Digests, the latest first. The mark of a photo that has gone waits for its return."""
        query = (
            "SELECT digest FROM marks WHERE mark = ? "
            "AND EXISTS (SELECT 1 FROM files WHERE files.digest = marks.digest) ORDER BY rowid DESC"
        )
        return [digest for (digest,) in self._database.rows(query, mark)]

    def set_mark(self, mark: Mark, digest: str, on: bool) -> None:
        add = "INSERT OR IGNORE INTO marks VALUES (?, ?)"
        remove = "DELETE FROM marks WHERE mark = ? AND digest = ?"
        with self._database.transaction():
            self._database.rows(add if on else remove, mark, digest)

    def sources(self) -> list[str]:
        return json.loads(self._database.setting("sources") or "[]")

    def set_sources(self, folders: list[str]) -> None:
        with self._database.transaction():
            self._database.set_setting("sources", json.dumps(folders))
