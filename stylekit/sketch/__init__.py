"""Draws an outfit from its words and colours as a flat fashion figure in SVG."""

from stylekit.sketch.drawing import draw_outfit

__all__ = ["draw_outfit"]
