"""The result of reading one photo file."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from stylekit.core.analysis import Analysis
from stylekit.core.dates import PhotoDate
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Theta


class Fingerprint(NamedTuple):
    """What identifies a photo even after a star rating or a keyword is written into its file."""

    pixels: str  # a hash of them, as they are coded
    rendering: str  # the metadata that changes how they look: orientation and colour profile


class Quality(NamedTuple):
    """The measures by which a file is ranked against other copies of its photo."""

    size: tuple[int, int]
    filled: float  # the share that is picture, as against padding or an app's screen
    bytes_per_pixel: float
    dated: bool  # sharing a photo strips its date


@dataclass(frozen=True)
class Reading:
    """The result of reading one file. With no analysis and no reason, it shows no outfit."""

    path: str = ""
    reason: str | None = None  # why the file could not be read
    is_transient: bool = False  # the file was out of reach, not bad, so a retry may work
    digest: str | None = None
    analysis: Analysis | None = None
    outfit: Outfit | None = None  # the analysis, once it has been given its styles
    copy_of: str | None = None  # in an export: the path that is shown in its place
    taken: PhotoDate | None = None  # from any source in an export, else from its metadata
    # These are known only where the file was at hand.
    fingerprint: Fingerprint | None = None
    image_size: tuple[int, int] | None = None
    quality: Quality | None = None
    thumbnail: bytes | None = None

    @property
    def status(self) -> str:
        """The outcome: "ok", "unreadable" or "no_outfit"."""
        return "ok" if self.outfit else "unreadable" if self.reason else "no_outfit"

    def to_json(self, every_word: bool = False) -> dict[str, Any]:
        """Return the file's line in an export. `every_word` adds the words not accepted."""
        line: dict[str, Any] = {"path": self.path, "status": self.status}
        if self.outfit:
            line["theta"] = _rounded(self.outfit.theta)
            line["pieces"] = [
                {"region": region, "theta": _rounded(theta)}
                for region, theta in self.outfit.piece_theta.items()
            ]
            line["attributes"] = self.outfit.attributes(every_word)
            if turn := self.outfit.analysis.turn:
                line["turned"] = 90 * turn
        return line | ({"reason": self.reason} if self.reason else {})


def _rounded(theta: Theta) -> list[float]:
    return theta.astype(float).round(6).tolist()
