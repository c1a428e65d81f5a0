"""What the user has decided about one report."""

from dataclasses import dataclass, replace
from typing import Any, Self

from stylekit.errors import StylekitError

LONGEST_TITLE, LONGEST_LINE, LONGEST_NOTES = 120, 600, 5000


@dataclass(frozen=True)
class Draft:
    """The user's choices for one report. Each method returns a changed copy."""

    title: str = ""
    author: str = ""
    logo: str = ""  # a PNG, in base64
    notes: str = ""
    hidden: tuple[str, ...] = ()  # sections
    sources: tuple[tuple[str, ...], ...] = ()  # each that was chosen, in order
    pins: tuple[str, ...] = ()  # digests
    changes: tuple[tuple[str, ...], ...] = ()  # "drop" or "swap", and a digest, in order
    struck: tuple[str, ...] = ()  # the keys of the lines and photos that are left out
    wordings: tuple[tuple[str, str], ...] = ()  # a line's key, and the user's words for it

    def __post_init__(self) -> None:
        if (
            max(len(self.title), len(self.author)) > LONGEST_TITLE
            or len(self.notes) > LONGEST_NOTES
        ):
            raise StylekitError(
                f"Keep a title or name to {LONGEST_TITLE} characters, and notes to {LONGEST_NOTES}."
            )

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        """Read a draft as the store keeps it."""

        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        # 0.2.0 kept each pin with the heading and the reason that it had then.
        pins = [pin if isinstance(pin, str) else pin[0] for pin in saved.get("pins", [])]
        return cls(**{name: frozen(value) for name, value in (saved | {"pins": pins}).items()})

    @property
    def source(self) -> tuple[str, ...]:
        """Where its suggestions come from: a collection, a folder and any conditions."""
        return self.sources[-1] if self.sources else ()

    def supplied_from(self, source: tuple[str, ...]) -> Self:
        """Choose a source. One that is come back to has the filter that it had."""
        if source[:2] != self.source[:2] and not source[2:]:
            source = next((past for past in self.sources[::-1] if past[:2] == source), source)
        return self if source == self.source else replace(self, sources=(*self.sources, source))

    def pin(self, digest: str) -> Self:
        """Keep a suggestion when the source is narrowed, or the album or its styles change."""
        return replace(self, pins=(*self.unpin(digest).pins, digest))

    def unpin(self, digest: str) -> Self:
        """Let a pinned suggestion come and go again."""
        return replace(self, pins=tuple(pin for pin in self.pins if pin != digest))

    def strike(self, key: str, on: bool = True) -> Self:
        """Leave one of a `Report`'s lines or photos out, or bring it back."""
        others = tuple(struck for struck in self.struck if struck != key)
        return replace(self, struck=(*others, key) if on else others)

    def reword(self, key: str, text: str | None) -> Self:
        """Put the user's words in place of one of a `Report`'s lines or, with None, undo that."""
        if text and len(text) > LONGEST_LINE:
            raise StylekitError(f"Keep a line to {LONGEST_LINE} characters.")
        others = tuple(wording for wording in self.wordings if wording[0] != key)
        return replace(self, wordings=others if text is None else (*others, (key, text)))

    def drop(self, digest: str) -> Self:
        """Take a suggestion out, and leave its place empty."""
        return replace(self.unpin(digest), changes=(*self.changes, ("drop", digest)))

    def swap(self, digest: str) -> Self:
        """Put the next best suggestion in the place of this one."""
        return replace(self.unpin(digest), changes=(*self.changes, ("swap", digest)))


BLANK = Draft()
