"""What each page shows, as one value that the address holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

Strings = tuple[str, ...]
MixWeights = tuple[tuple[int, int], ...]  # (style id, weight from 0 to 100)
Corners = tuple[int, ...]  # x, y, x, y and so on
StartFrom = Literal["Photo", "Camera", "Sentence"]
AlikeStep = Literal[
    "Same style, varied pieces", "Varied", "A bit of both", "Alike", "Looks most alike"
]
PieceUse = Literal["Pieces like it", "Goes with", "Keep this, change the rest"]
RowKind = Literal["All", "Styles", "Words", "Colours"]
OutfitsTab = Literal["Make outfits", "Capsule", "Saved"]
AddingTab = Literal["Add a folder", "Drop in photos"]

# The albums that an address can name, besides folders.
WHOLE_COLLECTION, FAVOURITES, UPLOADS = "Whole collection", "Favourites", "Upload photos"
OTHER_SLICE, UNSTYLED_SLICE = "other", "none"

MOST_CORNERS = 48

ViewT = TypeVar("ViewT", bound="View")


@dataclass(frozen=True)
class View:
    """What every page's address holds.

    The fields up to `source_where` say what may be shown, on any page that is opened from it.
    """

    PATH: ClassVar[str] = ""

    collection: str = ""
    album: str = WHOLE_COLLECTION
    uploads: str = ""  # the token of a batch
    source: str = ""  # a collection
    source_folder: str = ""
    where: Strings = ()  # conditions
    source_where: Strings = ()
    outfit: str = ""  # the digest of the one in the dialog
    regions: Literal["on", "off"] = "off"  # drawn over a full photo

    @property
    def subject(self) -> object:
        """What the view is about. A view of another subject starts at the top of the page."""
        query = "like", "photo", "pick", "piece", "more"
        names = *query, "style", "unstyled", "word", "report", "tab", "locked"
        return self.PATH, self.collection, self.album, [getattr(self, n, None) for n in names]

    @property
    def supply(self) -> Strings:
        """Its source's collection, folder and conditions, as a report's draft keeps them."""
        return (self.source, self.source_folder, *self.source_where) if self.source else ()

    def with_source(self, source: str, folder: str, where: Strings = ()) -> Self:
        """Return the view with another source, or with none if `source` is empty."""
        return replace(self, source=source, source_folder=folder, source_where=where)

    def at_start(self, **changed: Any) -> Self:
        """Return the view with these fields changed, on its first page and with no dialog."""
        pages = {field.name: 1 for field in fields(self) if field.name.endswith("page")}
        return replace(self, **{"outfit": "", **pages, **changed})

    @classmethod
    def script(cls) -> str:
        """Return the path of the page's script."""
        return f"pages/{cls.PATH or 'styles'}.py"

    def moved(self, collection: str) -> Self:
        """Return this page in another collection, without what belongs to this one."""
        return type(self)(collection)

    def to(self, page: type[ViewT], **values: Any) -> ViewT:
        """Return a view of another page, within the same album and with the same source."""
        scope = self.collection, self.album, self.uploads, self.source, self.source_folder
        return page(*scope, self.where, self.source_where, **values)

    @classmethod
    def parse(cls, parameters: Mapping[str, Sequence[str]]) -> Self:
        """Return the view in an address's parameters. A senseless value counts as absent."""
        given = {
            field.name: _parse(field.type, values)
            for field in fields(cls)
            if (values := parameters.get(field.name))
        }
        return cls(**{name: value for name, value in given.items() if value is not None})

    def parameters(self) -> dict[str, list[str]]:
        """Return the address's parameters, without those that are at their default."""
        return {
            field.name: _format(field.type, value)
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }


@dataclass(frozen=True)
class StylesView(View):
    """The cards of all styles, or the gallery of one."""

    style: int | None = None
    unstyled: Literal["yes", "no"] = "no"  # the outfits that fit no style, in place of a gallery
    words: Strings = ()  # as "region:word", which narrow this gallery alone
    page: int = 1


@dataclass(frozen=True)
class MapView(View):
    """The map, and the outfits inside a lasso."""

    PATH = "map"

    area: Corners = ()  # of a lasso
    page: int = 1


@dataclass(frozen=True)
class TeachView(View):
    """The form that teaches, or the style or word that is being refined."""

    PATH = "teach"

    style: int | None = None
    word: str = ""
    page: int = 1


@dataclass(frozen=True)
class MatchView(View):
    """A search by a photo, a piece of it or a sentence."""

    PATH = "match"

    way: StartFrom = "Photo"
    like: str = ""  # a digest
    photo: str = ""  # the token of a batch of uploads
    pick: str = ""  # the digest of one of those, if there are several
    person: int = 0  # in that photo, the most prominent first
    text: str = ""
    alike: AlikeStep = "A bit of both"
    piece: str = ""  # a region
    use: PieceUse = "Pieces like it"
    toward: int | None = None  # a style's id
    amount: int = 70  # of the way to it
    more: int | None = None  # the id of the style that the outfit is changed toward
    changes: int = 0  # how many, or 0 for the fewest that do
    department: str = ""
    page: int = 1

    def moved(self, collection: str) -> Self:
        """Return the same search in another collection, unless it is by a stored photo."""
        query = () if self.like else ("photo", "pick", "person", "text", "piece", "use")
        kept = {name: getattr(self, name) for name in ("way", "alike", *query)}
        return type(self)(collection, **kept)


@dataclass(frozen=True)
class MixView(View):
    """A blend of styles."""

    PATH = "mix"

    mix: MixWeights | None = None  # None for the lookbook's `best_pair`
    blends: Literal["best", "all"] = "best"
    page: int = 1  # of the blends after the best


@dataclass(frozen=True)
class OutfitsView(View):
    """Outfits that are put together from an album's pieces, a capsule of them, or the saved ones.

    Pieces and outfits are named as in `completing.names`.
    """

    PATH = "outfits"

    tab: OutfitsTab = "Make outfits"
    department: str = ""
    mix: MixWeights | None = None
    locked: Strings = ()  # the pieces that every outfit has
    first: str = ""  # the outfit that a piece was locked in, which leads the others
    edited: Strings = ()  # each "board:outfit", which is shown in place of that board
    swapping: str = ""  # "board:kind", whose alternatives are shown
    picking: str = ""  # the kind of the pieces that are shown to choose from
    size: int = 12  # of a capsule
    budget: int | None = None
    page: int = 1
    pieces_page: int = 1

    def afresh(self, **changed: Any) -> Self:
        """Return the view with these fields changed, and without what was done to its boards."""
        return self.at_start(**{"first": "", "edited": (), "swapping": "", **changed})

    def with_source(self, source: str, folder: str, where: Strings = ()) -> Self:
        """Return the view with another source, and so with other boards."""
        return super().with_source(source, folder, where).afresh()


@dataclass(frozen=True)
class AlbumsView(View):
    """An album's pie, with a second album beside it if `versus` names one."""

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
    """A comparison of the view's album with `versus`, which is empty until it is chosen."""

    PATH = "compare"

    other: str = ""  # the other side's collection, unless it is the same
    versus: str = ""
    versus_uploads: str = ""
    versus_where: Strings = ()
    rows: Literal["findings", "all"] = "findings"  # the main findings, or every row with its test
    kind: RowKind = "All"
    row: str = ""  # the key of the one whose photos are shown
    page: int = 1
    photos_page: int = 1
    report: Literal["yes", "no"] = "no"


@dataclass(frozen=True)
class TrendsView(View):
    """An album's styles, words and colours over time, or along a column."""

    PATH = "trends"

    along: str = ""  # a field
    by: Literal["", "month", "season", "year"] = ""
    lines: Strings = ()  # the keys of what is charted
    rows: Literal["findings", "all"] = "findings"  # the main findings, or every row with its test
    kind: RowKind = "All"
    row: str = ""
    page: int = 1
    photos_page: int = 1
    report: Literal["yes", "no"] = "no"


@dataclass(frozen=True)
class FindingsView(View):
    """An album's findings: its styles, pieces, combinations and unusual outfits."""

    PATH = "findings"

    row: str = ""  # the key of the piece or combination whose photos are shown
    page: int = 1  # of the styles
    photos_page: int = 1


@dataclass(frozen=True)
class ReportView(View):
    """The editor of an album's report."""

    PATH = "report"

    step: int = 0  # the sources that its draft had had when this view was made


@dataclass(frozen=True)
class CollectionsView(View):
    """The list of collections, and the forms that add one."""

    PATH = "collections"

    adding: AddingTab = "Add a folder"


def _parse(kind: Any, values: Sequence[str]) -> Any:
    """Return a parameter's value as a field of type `kind`, or None if it makes no sense."""
    last = values[-1]
    if kind == Strings:
        return tuple(dict.fromkeys(values))
    if kind == MixWeights | None:
        pairs = re.findall(r"(\d{1,9})-(\d{1,3})", last)
        return tuple({int(style): min(100, int(weight)) for style, weight in pairs}.items())
    if kind == Corners:
        pairs = re.findall(r"(\d{1,4})-(\d{1,4})", last)[:MOST_CORNERS]
        return tuple(int(number) for pair in pairs for number in pair)
    if kind in (int, int | None):
        return int(last) if re.fullmatch(r"\d{1,9}", last) else None
    return None if get_origin(kind) is Literal and last not in get_args(kind) else last


def _format(kind: Any, value: Any) -> list[str]:
    """Return the parameter's values for a field of type `kind`."""
    if kind == MixWeights | None:
        return ["_".join(f"{style}-{weight}" for style, weight in value) or "none"]
    if kind == Corners:
        return ["_".join(f"{x}-{y}" for x, y in zip(value[::2], value[1::2], strict=True))]
    return list(value) if kind == Strings else [str(value)]
