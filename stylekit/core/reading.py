"""What came of one photo file."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from stylekit.core.analysis import Analysis
from stylekit.core.dates import PhotoDate
from stylekit.core.outfit import Outfit


class Fingerprint(NamedTuple):
    """What stays of a photo when a star rating or a keyword is written into its file."""

    pixels: str  # a hash of them, as they are coded
    rendering: str  # the metadata that changes how they look: orientation and colour profile


class Quality(NamedTuple):
    """What a file tells of its own worth, beside other copies of its picture."""

    size: tuple[int, int]
    filled: float  # the share that is picture, as against padding or an app's screen
    bytes_per_pixel: float
    dated: bool  # sharing a photo strips its date


@dataclass(frozen=True)
class Reading:
    """With neither an analysis nor a reason, the photo shows no outfit."""

    path: str = ""
    reason: str | None = None  # why the file could not be read
    may_pass: bool = False  # the reason lay in getting at the file, not in its content
    digest: str | None = None
    analysis: Analysis | None = None
    outfit: Outfit | None = None  # the analysis, once it has been given its styles
    copy_of: str | None = None  # in an export: the path that is shown in its place
    taken: PhotoDate | None = None  # in an export by any means, and otherwise by its own metadata
    # These are known only where the file was at hand.
    fingerprint: Fingerprint | None = None
    image_size: tuple[int, int] | None = None
    quality: Quality | None = None
    thumbnail: bytes | None = None

    @property
    def status(self) -> str:
        return "ok" if self.outfit else "unreadable" if self.reason else "no_outfit"

    def to_json(self, every_word: bool = False) -> dict[str, Any]:
        line: dict[str, Any] = {"path": self.path, "status": self.status}
        if self.outfit:
            line["theta"] = [round(share, 6) for share in self.outfit.theta.tolist()]
            line["attributes"] = self.outfit.attributes(every_word)
            if turn := self.outfit.analysis.turn:
                line["turned"] = 90 * turn
        return line | ({"reason": self.reason} if self.reason else {})
