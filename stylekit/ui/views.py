"""What each page shows, as one value that the address holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

Strings = tuple[str, ...]
Weights = tuple[tuple[int, int], ...]  # (style id, weight from 0 to 100)
Corners = tuple[int, ...]  # x, y, x, y and so on
Way = Literal["Photo", "Camera", "Sentence"]
Alike = Literal["Same style, varied pieces", "Varied", "A bit of both", "Alike", "Looks most alike"]
Use = Literal["Pieces like it", "Goes with", "Keep this, change the rest"]
Kinds = Literal["All", "Styles", "Words", "Colours"]
Adding = Literal["Add a folder", "Drop in photos"]

WHOLE_COLLECTION, UPLOADS = "Whole collection", "Upload photos"
OTHER_SLICE, UNSTYLED_SLICE = "other", "none"

MOST_CORNERS = 48

Other = TypeVar("Other", bound="View")


@dataclass(frozen=True)
class View:
    """The fields up to `source_where` say what may be shown, on any page opened from it."""

    PATH: ClassVar[str] = ""

    collection: str = ""
    album: str = WHOLE_COLLECTION
    uploads: str = ""  # the token of a batch
    source: str = ""  # a collection
    source_folder: str = ""
    where: Strings = ()  # conditions
    source_where: Strings = ()
    outfit: str = ""  # the digest of the one in the dialog
    regions: Literal["on", "off"] = "on"  # drawn over a full photo

    @property
    def subject(self) -> object:
        """A view of another subject starts at the top of the page."""
        query = [
            getattr(self, name, None)
            for name in ("style", "unstyled", "word", "like", "photo", "piece", "report")
        ]
        return self.PATH, self.collection, self.album, query

    @property
    def supply(self) -> Strings:
        """As a report's draft keeps it."""
        return (self.source, self.source_folder, *self.source_where) if self.source else ()

    def at_start(self, **changed: Any) -> Self:
        """With other outfits, which begin on their first page."""
        pages = {field.name: 1 for field in fields(self) if field.name.endswith("page")}
        return replace(self, **{"outfit": "", **pages, **changed})

    @classmethod
    def script(cls) -> str:
        return f"pages/{cls.PATH or 'styles'}.py"

    def moved(self, collection: str) -> Self:
        """This page in another collection, without what belongs to this one."""
        return type(self)(collection)

    def to(self, page: type[Other], **own: Any) -> Other:
        """A view of another page, within the same album."""
        scope = self.collection, self.album, self.uploads, self.source, self.source_folder
        return page(*scope, self.where, self.source_where, **own)

    @classmethod
    def parse(cls, parameters: Mapping[str, Sequence[str]]) -> Self:
        """A value that makes no sense counts as absent."""
        given = {
            field.name: _parse(field.type, values)
            for field in fields(cls)
            if (values := parameters.get(field.name))
        }
        return cls(**{name: value for name, value in given.items() if value is not None})

    def parameters(self) -> dict[str, list[str]]:
        """Without what is at its default."""
        return {
            field.name: _format(field.type, value)
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }


@dataclass(frozen=True)
class StylesView(View):
    style: int | None = None
    unstyled: Literal["yes", "no"] = "no"  # the outfits that fit no style, in place of a gallery
    words: Strings = ()  # as "region:word", which narrow this gallery alone
    page: int = 1


@dataclass(frozen=True)
class MapView(View):
    PATH = "map"

    area: Corners = ()  # of a lasso
    page: int = 1


@dataclass(frozen=True)
class TeachView(View):
    PATH = "teach"

    style: int | None = None
    word: str = ""
    page: int = 1


@dataclass(frozen=True)
class MatchView(View):
    PATH = "match"

    way: Way = "Photo"
    like: str = ""  # a digest
    photo: str = ""  # the token of an upload
    person: int = 0  # in that photo, the most prominent first
    text: str = ""
    alike: Alike = "A bit of both"
    piece: str = ""  # a region
    use: Use = "Pieces like it"
    toward: int | None = None  # a style's id
    amount: int = 70  # of the way to it
    page: int = 1

    def moved(self, collection: str) -> Self:
        asked = () if self.like else ("photo", "person", "text", "piece", "use")
        own = {name: getattr(self, name) for name in ("way", "alike", *asked)}
        return type(self)(collection, **own)


@dataclass(frozen=True)
class MixView(View):
    PATH = "mix"

    mix: Weights | None = None  # None for the pair that blends best


@dataclass(frozen=True)
class AlbumsView(View):
    PATH = "albums"

    slice: str = ""  # a style's id, OTHER_SLICE or UNSTYLED_SLICE
    page: int = 1
    versus: str = ""
    versus_uploads: str = ""
    versus_slice: str = ""
    versus_page: int = 1
    dated_by: str = ""  # a field


@dataclass(frozen=True)
class CompareView(View):
    """The view's own album is one side. With no `versus`, the other is yet to be chosen."""

    PATH = "compare"

    other: str = ""  # the other side's collection, unless it is the same
    versus: str = ""
    versus_uploads: str = ""
    versus_where: Strings = ()
    kind: Kinds = "All"
    row: str = ""  # the key of the one whose photos are shown
    page: int = 1
    photos_page: int = 1
    report: Literal["yes", "no"] = "no"


@dataclass(frozen=True)
class TrendsView(View):
    PATH = "trends"

    along: str = ""  # a field
    by: Literal["", "month", "season", "year"] = ""
    lines: Strings = ()  # the keys of what is charted
    kind: Kinds = "All"
    row: str = ""
    page: int = 1
    photos_page: int = 1
    report: Literal["yes", "no"] = "no"


@dataclass(frozen=True)
class ReportView(View):
    PATH = "report"

    step: int = 0  # the sources that its draft had had when this view was made


@dataclass(frozen=True)
class CollectionsView(View):
    PATH = "collections"

    adding: Adding = "Add a folder"


def _parse(kind: Any, values: Sequence[str]) -> Any:
    last = values[-1]
    if kind == Strings:
        return tuple(dict.fromkeys(values))
    if kind == Weights | None:
        pairs = re.findall(r"(\d{1,9})-(\d{1,3})", last)
        return tuple({int(style): min(100, int(weight)) for style, weight in pairs}.items())
    if kind == Corners:
        pairs = re.findall(r"(\d{1,4})-(\d{1,4})", last)[:MOST_CORNERS]
        return tuple(int(number) for pair in pairs for number in pair)
    if kind in (int, int | None):
        return int(last) if re.fullmatch(r"\d{1,9}", last) else None
    return None if get_origin(kind) is Literal and last not in get_args(kind) else last


def _format(kind: Any, value: Any) -> list[str]:
    if kind == Weights | None:
        return ["_".join(f"{style}-{weight}" for style, weight in value) or "none"]
    if kind == Corners:
        return ["_".join(f"{x}-{y}" for x, y in zip(value[::2], value[1::2], strict=True))]
    return list(value) if kind == Strings else [str(value)]
