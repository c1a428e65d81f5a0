"""The canvas, which collects shapes from back to front and writes them as SVG."""

import hashlib
from collections.abc import Iterable, Sequence

from stylekit.sketch.colours import brightness
from stylekit.sketch.curves import Shape, path, position, tapered
from stylekit.sketch.fabrics import PRINTS, SHEENS, WEAVES, Fabric, PatternTile

# Stands in every id until the drawing is finished and can be named after its content.
ID_MARK = "@"
SHADOW_WIDTH = 2.6


def _outline(shapes: Iterable[Shape]) -> str:
    return "".join(path(points, True) for points in shapes)


def _stroke(lines: Iterable[Shape], colour: str, width: float, extra: str = "") -> str:
    data = "".join(path(points, False) for points in lines)
    return f'<path d="{data}" stroke="{colour}" stroke-width="{width:g}"{extra}/>' if data else ""


class Canvas:
    """A drawing in progress. Each call paints over what is already there."""

    def __init__(self) -> None:
        self._definitions: list[str] = []
        self._rims: list[str] = []
        self._layers: list[str] = []
        self._tiles: dict[str, str] = {}

    def fill(self, colour: str, *shapes: Shape) -> None:
        """Paint shapes in a flat colour, with no outline."""
        paths = "".join(f'<path d="{path(points, True)}"/>' for points in shapes)
        self._layers.append(f'<g fill="{colour}">{paths}</g>')

    def trim(self, fabric: Fabric, *shapes: Shape) -> None:
        """Draw small outlined parts with no print, which keeps collars and pockets legible."""
        data = _outline(shapes)
        self._layers.append(f'<path d="{data}" fill="{fabric.colour}" stroke="{fabric.line}"/>')

    def lines(self, colour: str, *lines: Shape, width: float = 0.5) -> None:
        """Draw solid open curves."""
        self._layers.append(_stroke(lines, colour, width))

    def stitches(self, colour: str, *lines: Shape, width: float = 0.5) -> None:
        """Draw dashed open curves."""
        dashes = ' stroke-dasharray="1 .8" stroke-linecap="butt"'
        self._layers.append(_stroke(lines, colour, width, dashes))

    def dots(self, colour: str, points: Shape, size: float = 1.6) -> None:
        """Draw a round dot of diameter `size` at each point."""
        data = "".join(f"M{position(point)}h0" for point in points)
        self._layers.append(f'<path d="{data}" stroke="{colour}" stroke-width="{size:g}"/>')

    def cloth(
        self,
        fabric: Fabric,
        *shapes: Shape,
        seams: Sequence[Shape] = (),
        lights: Sequence[Shape] = (),
    ) -> None:
        """Draw shaded and printed panels. Seams and streaks of light are cut off at their edge."""
        name = f"{ID_MARK}{len(self._definitions)}"
        self._definitions.append(
            f'<clipPath id="{name}c"><path id="{name}" d="{_outline(shapes)}"/></clipPath>'
        )
        use = f'<use href="#{name}"'
        if not fabric.seen:
            self._layers.append(
                f'{use} fill="{fabric.colour}" stroke="#7f7b74" stroke-dasharray="1.5 2"/>'
            )
            return
        if brightness(fabric.colour) < 0.25:
            self._rims.append(f"{use}/>")
        inside = ""
        if fabric.pattern != "fishnet":
            # The panel, slid sideways over its own shadow, leaves a shade that follows its form.
            inside = f'{use} fill="{fabric.shadow}"/>'
            inside += f'{use} x="-{SHADOW_WIDTH}" fill="{fabric.colour}"/>'
        if tile := PRINTS.get(fabric.pattern) or WEAVES.get(fabric.material):
            inside += f'{use} fill="url(#{self._tile_name(tile, fabric)})"/>'
        if fabric.material in SHEENS and lights:
            opacity, width = SHEENS[fabric.material]
            streaks = _outline(tapered(line, width) for line in lights)
            inside += f'<path d="{streaks}" fill="#fff" opacity="{opacity}"/>'
        inside += _stroke(seams, fabric.line, 0.45)
        edge = f'{use} stroke="{fabric.line}"/>'
        if fabric.material == "fur":
            # Round dashes of no length are beads, which merge into a fluffy edge.
            beads = f'{use} stroke-dasharray="0 2.6 0 3.4"'
            self._layers.append(f'{beads} stroke="{fabric.line}" stroke-width="5"/>')
            edge = f'{beads} stroke="{fabric.colour}" stroke-width="4"/>'
        sheer = ' opacity=".66"' if fabric.material == "translucent" else ""
        self._layers.append(f'<g clip-path="url(#{name}c)"{sheer}>{inside}</g>{edge}')

    def _tile_name(self, tile: PatternTile, fabric: Fabric) -> str:
        """Return the id of the tile in this fabric's colours, defining it on first use."""
        ink, second = fabric.inks
        markup = tile.markup.format(ink=ink, second=second, cloth=fabric.colour, line=fabric.line)
        if markup not in self._tiles:
            self._tiles[markup] = name = f"{ID_MARK}{len(self._definitions)}"
            self._definitions.append(
                f'<pattern id="{name}" width="{tile.width}" height="{tile.height}" '
                f'patternUnits="userSpaceOnUse" patternTransform="rotate({tile.angle})" '
                f'stroke-linecap="round">{markup}</pattern>'
            )
        return self._tiles[markup]

    def svg(self) -> str:
        """Return the finished SVG. Its ids come from its content, so drawings can share a page."""
        # The pale rim vanishes on a light page, and lifts dark clothes off a dark one.
        content = (
            f"<defs>{''.join(self._definitions)}</defs>"
            '<g transform="translate(100)" fill="none" stroke-width=".6" '
            'stroke-linecap="round" stroke-linejoin="round">'
            f'<g stroke="#f1ede6" stroke-width="2.8" opacity=".44">{"".join(self._rims)}</g>'
            f"{''.join(self._layers)}</g>"
        )
        prefix = "s" + hashlib.blake2s(content.encode(), digest_size=5).hexdigest()
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 300">'
            f"{content.replace(ID_MARK, prefix)}</svg>"
        )
