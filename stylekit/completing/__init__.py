"""Puts pieces together: what goes with one, outfits, restyling, capsules and shopping lists."""

from stylekit.completing.ensembles import Ensemble
from stylekit.completing.goes_with import completions, how_it_is_worn
from stylekit.completing.restyling import Restyling
from stylekit.completing.saving import Saved
from stylekit.completing.shopping import Capsule
from stylekit.completing.stylist import Stylist

__all__ = ["Capsule", "Ensemble", "Restyling", "Saved", "Stylist", "completions", "how_it_is_worn"]
