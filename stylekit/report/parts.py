"""What a report is made of: sections, entries, pictures, and lines that the user can rewrite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stylekit.core.draft import Draft
from stylekit.lookbook.items import Item
from stylekit.lookbook.tiles import Tile
from stylekit.store.images import Images


class Line(NamedTuple):
    """Some words of a report, with what its draft has decided about them."""

    key: str  # what the draft knows it by
    usual: str  # our wording, which is worked out anew each time
    wording: str  # the user's, if they have written any, and else ours
    is_struck: bool

    @classmethod
    def of(cls, draft: Draft, key: str, usual: str) -> "Line":
        """Return a line as a draft has it."""
        return cls(key, usual, dict(draft.wordings).get(key, usual), key in draft.struck)

    @property
    def text(self) -> str:
        """What the client reads, which may be nothing."""
        return "" if self.is_struck else self.wording.strip()


class ReportPhoto(NamedTuple):
    """One photo, shown whole or as one of its pieces."""

    tile: Tile
    images: Images | None  # where its original is read
    key: str = ""  # what a draft strikes it by, if another photo can take its place
    cut_out: Item | None = None  # the piece to show in its place


class Board(NamedTuple):
    """Cut-outs of some pieces, laid out together."""

    items: tuple[Item, ...]


class Offer(NamedTuple):
    """What a source's table says of a piece that is to be bought."""

    item: Item
    name: str
    price: str


@dataclass(frozen=True)
class Entry:
    """A style, a piece, an outfit or a swatch. Striking its title takes all of it out."""

    title: Line
    notes: Sequence[Line] = ()
    pictures: Sequence[ReportPhoto | Board] = ()
    offers: Sequence[Offer] = ()
    figure: str = ""  # a count, a hex code or an amount, which is not the user's to rewrite
    colour: str = ""
    group: str = ""  # such as "Accents"
    added: int = 0  # the number that `Client.remove` takes, if the user added it
    suggested: Tile | None = None


@dataclass(frozen=True)
class Section:
    """A heading with some sentences and entries."""

    name: str
    heading: Line
    lines: Sequence[Line] = ()
    entries: Sequence[Entry] = ()
    why_empty: str = ""  # for the user, if the reason depends on the album

    @property
    def kept(self) -> list[Entry]:
        """The entries that are not struck."""
        return [entry for entry in self.entries if not entry.title.is_struck]

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing to show. Sentences about entries do not stand without them."""
        return not (self.kept if self.entries else any(line.text for line in self.lines))
