"""One outfit, whether stored or just uploaded, as pages and commands describe it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from stylekit.copies.quality import Condition
from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.looks import pack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.style import StyleSet
from stylekit.errors import StylekitError
from stylekit.store.analyses import Features
from stylekit.vision.card import nets_version


@dataclass(frozen=True)
class Description:
    """What came of a photo file. With neither an outfit nor a reason, it shows no outfit."""

    path: str
    outfit: Outfit | None = None
    reason: str | None = None
    # These four are set by `describe`, which has the file at hand.
    image_size: tuple[int, int] | None = None
    taken: date | None = None
    thumbnail: bytes | None = None
    condition: Condition | None = None
    copy_of: str | None = None  # set by `export`: the path that is shown in its place

    @property
    def status(self) -> str:
        return "ok" if self.outfit else "unreadable" if self.reason else "no_outfit"

    def to_json(self, every_word: bool = False) -> dict[str, Any]:
        line: dict[str, Any] = {"path": self.path, "status": self.status}
        if self.outfit:
            line["theta"] = [round(share, 6) for share in self.outfit.theta.tolist()]
            line["attributes"] = self.outfit.attributes(every_word)
        return line | ({"reason": self.reason} if self.reason else {})


def require_current_nets(style_set: StyleSet) -> None:
    if style_set.nets != nets_version():
        raise StylekitError(
            "This collection was analysed by other nets than this version's. Rescan it to match "
            "new photos against it; its names and favourites will be kept."
        )


def read_under(style_set: StyleSet, analyses: dict[str, Analysis]) -> dict[str, Outfit]:
    """Analyses, by digest, as outfits with a mixture of these styles."""
    from stylekit.core.evidence import Evidence  # browsing starts without Numba
    from stylekit.styles.recipes import StyleModel

    if not analyses:
        return {}
    features = Features.of(list(analyses.values()))
    said = np.packbits(features.probabilities >= ACCEPTED, axis=1)
    model = StyleModel.from_arrays(style_set.words, style_set.model)
    thetas = model.theta(Evidence(said, pack_looks(features.looks)))
    return {
        digest: Outfit(digest, analysis, theta, style_set.words)
        for (digest, analysis), theta in zip(analyses.items(), thetas, strict=True)
    }
