"""One piece of one photo, as it goes into an outfit that is put together."""

from dataclasses import dataclass, field
from typing import Any

from stylekit.core.items import ItemKey
from stylekit.core.outfit import phrase_for
from stylekit.core.ranking import Theta
from stylekit.lookbook.tiles import Tile
from stylekit.store.images import Images


@dataclass(frozen=True, eq=False)
class Item:
    """A garment, a pair of shoes or a bag, with the photo that shows it."""

    tile: Tile
    region: str  # its key in the analysis; a dress is under "lower"
    kind: str  # of `core.pieces.KINDS`: its place in an outfit
    theta: Theta  # (styles,)
    owned: bool = True  # or else it is from a source
    price: float | None = None
    code: str = ""  # the table's product code
    images: Images | None = field(default=None, repr=False)  # of its collection

    @property
    def key(self) -> ItemKey:
        """What names it for good."""
        return ItemKey(self.tile.collection or "", self.tile.outfit.digest, self.region)

    @property
    def path(self) -> str:
        """Its photo's path within its collection, or "" for an upload."""
        return self.tile.files[0].path if self.tile.files else ""

    @property
    def phrase(self) -> str:
        """What the nets see, such as "red leather jacket"."""
        return phrase_for(self.tile.outfit, self.region)

    def to_json(self) -> dict[str, Any]:
        """Return it as the commands print it."""
        line: dict[str, Any] = {"path": self.path, "region": self.region, "owned": self.owned}
        line |= {"kind": self.kind, "piece": self.phrase, "collection": self.tile.collection}
        if self.owned:
            return line
        about = self.tile.about
        return line | {
            "title": about.name,
            "price": self.price,
            "code": self.code,
            "link": about.link,
        }
