"""A palette as HTML. Its rules are in sheets/palettes.css."""

from collections.abc import Sequence

from stylekit.lookbook.palettes import Palette, Swatch


def compact(palette: Palette) -> str:
    """Return a strip for a card: the neutrals, a gap, and the accents, as wide as they are worn."""
    strips = (
        f'<span style="flex:{100 * sum(s.share for s in swatches):.1f} 1 {8 * len(swatches)}px">'
        f"{''.join(map(_band, swatches))}</span>"
        for swatches in (palette.neutrals, palette.accents)
        if swatches
    )
    label = f"Colours: {palette.summary}" if palette else "No colours"
    return f'<div class="palette-strip" role="img" aria-label="{label}">{"".join(strips)}</div>'


def full(palette: Palette) -> str:
    """Return the swatches with their names and hex codes, or "" if there are none."""
    kinds = _kind("Neutrals", palette.neutrals) + _kind("Accents", palette.accents)
    return kinds and f'<div class="palette-chart">{kinds}</div>'


def _band(swatch: Swatch) -> str:
    style = f"background:{swatch.hex};flex-grow:{100 * swatch.share:.1f}"
    return f'<i style="{style}" title="{swatch.name.capitalize()} {swatch.hex}"></i>'


def _kind(title: str, swatches: Sequence[Swatch]) -> str:
    chips = "".join(
        f'<div title="In {swatch.share:.0%} of them"><i style="background:{swatch.hex}"></i>'
        f"<b>{swatch.name.capitalize()}</b><span>{swatch.hex}</span></div>"
        for swatch in swatches
    )
    return chips and f"<section><small>{title}</small><div>{chips}</div></section>"
