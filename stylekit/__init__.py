"""Latent Look finds the styles in a folder of outfit photos, with no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stylekit.albums import Album as Album
    from stylekit.albums.drafts import Drafts as Drafts
    from stylekit.collection import Collection as Collection
    from stylekit.comparing import Comparison as Comparison
    from stylekit.comparing.findings import Findings as Findings
    from stylekit.comparing.trends import Trends as Trends
    from stylekit.core.draft import Draft as Draft
    from stylekit.core.outfit import Outfit as Outfit
    from stylekit.core.style import Settings as Settings
    from stylekit.core.style import Style as Style
    from stylekit.core.vocabulary import Word as Word
    from stylekit.errors import DamagedError as DamagedError
    from stylekit.errors import StylekitError as StylekitError
    from stylekit.errors import UnwritableError as UnwritableError
    from stylekit.filters.selection import Selection as Selection
    from stylekit.lookbook import Lookbook as Lookbook
    from stylekit.lookbook.tiles import Tile as Tile
    from stylekit.searching import Query as Query
    from stylekit.searching import Results as Results
    from stylekit.teaching import Teacher as Teacher
    from stylekit.topics.polylda import PolyLDA as PolyLDA

_MODULES = {
    "Album": "albums",
    "Collection": "collection",
    "Comparison": "comparing",
    "DamagedError": "errors",
    "Draft": "core.draft",
    "Drafts": "albums.drafts",
    "Findings": "comparing.findings",
    "Lookbook": "lookbook",
    "Outfit": "core.outfit",
    "PolyLDA": "topics.polylda",
    "Query": "searching",
    "Results": "searching",
    "Selection": "filters.selection",
    "Settings": "core.style",
    "Style": "core.style",
    "StylekitError": "errors",
    "Teacher": "teaching",
    "Tile": "lookbook.tiles",
    "Trends": "comparing.trends",
    "UnwritableError": "errors",
    "Word": "core.vocabulary",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that browsing does not wait for Numba.
    if name not in _MODULES:
        raise AttributeError(f"module 'stylekit' has no attribute {name!r}")
    return getattr(import_module(f"stylekit.{_MODULES[name]}"), name)
