"""What the user has typed and marked. It holds on to pictures and styles, not to files or fits.

A `Mark` is a row with a `picture`, and a `joined` row also has a token that its group shares. A
`name` row has a style's id and its name, and a `source` row a folder. The value of a `Choice` is
JSON of what it is about and what was chosen. `lessons` and `outfits` describe their own rows.
"""

import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, get_args

from stylekit.core.lessons import FIRST_MADE_ID, styles_in
from stylekit.store import backup
from stylekit.store.database import Database
from stylekit.store.files import Pictures
from stylekit.store.lessons import Lessons
from stylekit.store.models import stored_model
from stylekit.store.outfits import StoredOutfits

Mark = Literal["favourite", "left_out", "not_copy", "parted"]
Choice = Literal["captions", "roles", "product_folders", "draft", "letterhead"]


@dataclass(frozen=True)
class EditState:
    """The edits that decide what a lookbook shows."""

    names: dict[int, str]
    favourites: list[str]
    left_out: list[str]
    not_copies: list[str]
    captions: list[str] | None  # columns of the table; None until the user has chosen
    roles: dict[str, str]  # the column that the user chose for a role, or "" for none
    parted: list[str]  # from the other shots of their product or burst
    joined: list[list[str]]  # each the photos that the user made one group
    product_folders: bool  # whether each folder holds the shots of one product
    for_visitors: bool = False


class Edits:
    """The user's names, marks and choices, as rows of `edits`. Each change updates the backup."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> EditState:
        """Return the edits that decide what a lookbook shows."""
        marks = self.marked("favourite"), self.marked("left_out"), self.marked("not_copy")
        captions = self.choices("captions").get("")
        by_folder = self.choices("product_folders").get("", False)
        shots = self.marked("parted"), self._joined(), by_folder
        return EditState(self.style_names(), *marks, captions, self.choices("roles"), *shots)

    def choices(self, kind: Choice) -> dict[str, Any]:
        """Return the choices of one kind, by what each is about, the latest last."""
        rows = self._database.rows("SELECT value FROM edits WHERE kind = ? ORDER BY id", kind)
        return dict(json.loads(pair) for (pair,) in rows)

    def choose(self, kind: Choice, about: str, value: object) -> None:
        """Store a choice, in place of any earlier one of its kind about the same thing."""
        with self._editing():
            query = "DELETE FROM edits WHERE kind = ? AND json_extract(value, '$[0]') = ?"
            self._database.rows(query, kind, about)
            self._add(kind, value=json.dumps([about, value]))

    def forget(self, kind: Choice) -> None:
        """Delete every choice of one kind."""
        with self._editing():
            self._database.rows("DELETE FROM edits WHERE kind = ?", kind)

    def choose_each(self, kind: Choice, values: Mapping[str, object]) -> None:
        """Keep several choices of one kind, all or none."""
        with self._database.transaction():
            for about, value in values.items():
                self.choose(kind, about, value)

    def style_names(self) -> dict[int, str]:
        """Return the names that the user typed, by style id."""
        query = "SELECT style, value FROM edits WHERE kind = 'name' ORDER BY style"
        return dict(self._database.rows(query))

    def name_style(self, style: int, name: str | None) -> None:
        """Name a style, or clear its name. A name is on one style, so giving it anew moves it."""
        with self._editing():
            query = "DELETE FROM edits WHERE kind = 'name' AND (style = ? OR value = ?)"
            self._database.rows(query, style, name)
            if name:
                self._add("name", style=style, value=name)

    def marked(self, mark: Mark) -> list[str]:
        """Return the digests that have a mark, the latest first.

        The mark of a picture that has gone is left out until it returns.
        """
        query = (
            "SELECT picture FROM edits JOIN pictures ON digest = picture "
            "WHERE kind = ? AND gone_since IS NULL ORDER BY id DESC"
        )
        return [digest for (digest,) in self._database.rows(query, mark)]

    def set_mark(self, mark: Mark, digests: Iterable[str], on: bool) -> None:
        """Put a mark on some pictures, or take it off."""
        with self._editing():
            for digest in digests:
                matching = "FROM edits WHERE kind = ? AND picture = ?"
                if not on:
                    self._database.rows(f"DELETE {matching}", mark, digest)
                elif not self._database.value(f"SELECT 1 {matching}", mark, digest):
                    self._add(mark, digest)

    def set_joined(self, digests: Iterable[str]) -> None:
        """Make some pictures one group. Each leaves any group that it was joined to before."""
        digests, token = list(digests), uuid.uuid4().hex
        with self._editing():
            self._delete("joined", digests)
            for digest in digests:
                self._add("joined", digest, value=token)

    def set_parted(self, digests: Iterable[str], on: bool) -> None:
        """Undo any joining of some pictures, and part them from their groups or put them back."""
        digests = list(digests)
        with self._editing():
            self._delete("joined", digests)
            self.set_mark("parted", digests, on)

    def inherit(self, heir: str, pictures: Iterable[str]) -> None:
        """Give a new picture the marks of those that it takes the place of."""
        query = "SELECT kind, value FROM edits WHERE picture = ? ORDER BY id"
        for picture in map(str, pictures):
            for kind, value in self._database.rows(query, picture):
                if kind in get_args(Mark):
                    self.set_mark(kind, [heir], True)
                elif kind == "joined":
                    with self._editing():
                        self._delete(kind, [heir])
                        self._add(kind, heir, value=value)
            Lessons(self._database).inherit(heir, picture)
            StoredOutfits(self._database).inherit(heir, picture)

    def edited_pictures(self) -> list[str]:
        """Return the digests of the pictures that have any edit, even those that have gone."""
        query = "SELECT DISTINCT picture FROM edits WHERE picture NOT NULL"
        return [digest for (digest,) in self._database.rows(query)]

    def edited_and_gone(self) -> list[str]:
        """Return the digests of the edited pictures that no file holds any longer."""
        return sorted(set(self.edited_pictures()) & set(Pictures(self._database).gone()))

    def marked_and_gone(self) -> list[str]:
        """Return those of `edited_and_gone` that have more than a place in a stored outfit."""
        query = "SELECT 1 FROM edits WHERE picture = ? AND kind NOT GLOB 'outfit*'"
        return [digest for digest in self.edited_and_gone() if self._database.value(query, digest)]

    def sources(self) -> list[str]:
        """Return the folders that are offered as sources."""
        query = "SELECT value FROM edits WHERE kind = 'source' ORDER BY id"
        return [json.loads(folder) for (folder,) in self._database.rows(query)]

    def set_sources(self, folders: list[str]) -> None:
        """Replace the folders that are offered as sources."""
        with self._editing():
            self._database.rows("DELETE FROM edits WHERE kind = 'source'")
            for folder in folders:
                self._add("source", value=json.dumps(folder))  # as which any path is valid text

    def _joined(self) -> list[list[str]]:
        """Return the digests of each group that the user joined."""
        by_token: dict[str, list[str]] = {}
        query = "SELECT value, picture FROM edits WHERE kind = 'joined' ORDER BY id"
        for token, digest in self._database.rows(query):
            by_token.setdefault(token, []).append(digest)
        return list(by_token.values())

    def _delete(self, kind: str, digests: Iterable[str]) -> None:
        rows = [(kind, digest) for digest in digests]
        self._database.run_many("DELETE FROM edits WHERE kind = ? AND picture = ?", rows)

    def _add(
        self, kind: str, picture: str | None = None, style: int | None = None, value: str = ""
    ) -> None:
        query = "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)"
        self._database.rows(query, kind, picture, style, value or None)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Make a change in one transaction with the update of the backup."""
        with self._database.transaction():
            yield
            backup.keep_current(self._database)


def first_free_id(database: Database) -> int:
    """Return the lowest id that a newly found style may have.

    What the user did to a style must not pass to another, even if that style has been lost.
    """
    model = stored_model(database)
    known = {*Edits(database).style_names(), *styles_in(Lessons(database).all())}
    return max([model.next_id if model else 0, *(1 + id_ for id_ in known if id_ < FIRST_MADE_ID)])
