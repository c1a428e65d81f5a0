"""Latent Look finds the styles in a folder of outfit photos, with no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stylekit.collection import Collection
    from stylekit.comparing import Comparison
    from stylekit.comparing.trends import Trends
    from stylekit.core.style import Settings
    from stylekit.errors import StylekitError
    from stylekit.filters.selection import Selection
    from stylekit.teaching import Teacher
    from stylekit.topics.polylda import PolyLDA

__all__ = [
    "Collection",
    "Comparison",
    "PolyLDA",
    "Selection",
    "Settings",
    "StylekitError",
    "Teacher",
    "Trends",
]

_MODULES = {
    "Collection": "collection",
    "Comparison": "comparing",
    "Trends": "comparing.trends",
    "PolyLDA": "topics.polylda",
    "Selection": "filters.selection",
    "Settings": "core.style",
    "StylekitError": "errors",
    "Teacher": "teaching",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that browsing does not wait for Numba.
    if name not in _MODULES:
        raise AttributeError(f"module 'stylekit' has no attribute {name!r}")
    return getattr(import_module(f"stylekit.{_MODULES[name]}"), name)
