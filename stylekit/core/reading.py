"""The result of reading one photo file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from stylekit.core.analysis import Analysis
from stylekit.core.dates import PhotoDate
from stylekit.core.lines import OutfitArrays, json_line, outfit_fields, status_of
from stylekit.core.outfit import Outfit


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
    shot_of: str | None = None  # in an export: the path that is shown for its product or burst
    taken: PhotoDate | None = None  # from any source in an export, else from its metadata
    # These are known only where the file was at hand.
    fingerprint: Fingerprint | None = None
    time: str | None = None  # of day, such as "14:03:59", if a camera wrote `taken`
    image_size: tuple[int, int] | None = None
    quality: Quality | None = None
    thumbnail: bytes | None = None

    @property
    def status(self) -> str:
        """The outcome: "ok", "unreadable" or "no_outfit"."""
        return status_of(bool(self.outfit), self.reason)

    def to_json(self, every_word: bool = False) -> dict[str, Any]:
        """Return the file's line in an export. `every_word` adds the words not accepted."""
        return json.loads(self.json_line({}, every_word))

    def json_line(self, more: Mapping[str, object], every_word: bool = False) -> str:
        """Return the file's line as text, with `more` fields at its end."""
        outfit = outfit_fields(OutfitArrays.of(self.outfit), every_word)[0] if self.outfit else ""
        return json_line(self.path, self.reason, outfit, more)
