"""A client's report: an album's styles, wardrobe and suggestions, as one printable HTML page."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from stylekit.albums import Album
from stylekit.browse.selection import WHOLE
from stylekit.browse.summary import Slice
from stylekit.browse.tiles import Tile
from stylekit.core.draft import BLANK, Draft
from stylekit.core.wording import FITS_NONE, count, fit_none, slice_count
from stylekit.handover.page import Page, section
from stylekit.handover.pictures import file_name
from stylekit.wardrobe import Wardrobe

SECTIONS = {
    "pie": "Your styles",
    "palette": "Your palette",
    "signatures": "Signature pieces",
    "styles": "The styles",
    "gaps": "What is missing",
    "suggestions": "Suggestions",
}

_PHOTOS_PER_SLICE = 6


def album_report(
    album: Album, suggestions: Mapping[str, Sequence[Tile]], source: str = "", draft: Draft = BLANK
) -> str:
    """It shows the album's photos and the suggestions, and no others. `source` is a credit."""
    page, wardrobe = Page(draft), Wardrobe(album)
    makers: dict[str, Callable[[], str]] = {
        "pie": lambda: _pie(album),
        "palette": lambda: _palette(wardrobe),
        "signatures": lambda: _signatures(wardrobe, page),
        "styles": lambda: _styles(album, page),
        "gaps": lambda: _gaps(wardrobe),
        "suggestions": lambda: _suggestions(suggestions, page),
    }
    sections = {title: makers[key]() for key, title in SECTIONS.items() if key not in draft.hidden}
    lead = f"Style summary of {count(len(album), 'outfit')}. {album.lookbook.origin_notice or ''}"
    return page.html(title_for(album), "style summary", lead, sections, source)


def title_for(album: Album) -> str:
    """A client's own name, without the filter that it was looked at through."""
    return album.name if album.stored and album.stored.selection.album != WHOLE else album.title


def report_file_name(album: Album, draft: Draft = BLANK) -> str:
    return file_name(draft.title or f"{title_for(album)} style summary", "html")


def _label(album: Album, part: Slice) -> str:
    name, colour = album.label(part)
    return f'<i style="background:{colour}"></i>{escape(name)} <small>{part.percent}%</small>'


def _pie(album: Album) -> str:
    around, start, arcs = 2 * math.pi * 25, 0.0, []
    for part in album.slices:
        arcs.append(
            f'<circle r="25" fill="none" stroke="{album.label(part)[1]}" stroke-width="50" '
            f'stroke-dasharray="{part.share * around:.2f} {around:.2f}" '
            f'transform="scale(-1 1) rotate({start * 360 - 90:.2f})"/>'
        )
        start += part.share
    pie = f'<svg width="190" viewBox="-50 -50 100 100" role="img">{"".join(arcs)}</svg>'
    legend = "".join(f"<li>{_label(album, part)}</li>" for part in album.slices)
    rest = f"The pie leaves out {fit_none(len(album.unstyled))}." * bool(len(album.unstyled))
    return f'<div class="pie">{pie * bool(arcs)}<ul>{legend}</ul></div><p class="quiet">{rest}</p>'


def _palette(wardrobe: Wardrobe) -> str:
    bands = "".join(
        f'<span style="background:{c};flex:{share:.3f}"></span>' for c, share in wardrobe.palette
    )
    named = ", ".join(f"{name} {share:.0%}" for name, share in wardrobe.colours[:8])
    note = f'<p class="quiet">By area. Counted by outfit, you wear {named}.</p>'
    return f'<section><div class="palette">{bands}</div>{note}</section>' * bool(bands)


def _signatures(wardrobe: Wardrobe, page: Page) -> str:
    found = wardrobe.signatures()
    captions = [
        f"<b>{escape(s.piece.name.capitalize())}</b>in {count(s.outfits, 'outfit')}" for s in found
    ]
    return page.row([own.tile for own in found], captions) * bool(found)


def _styles(album: Album, page: Page) -> str:
    sections = []
    for part in album.slices:
        heading = (
            f"{_label(album, part)} <small>· {slice_count(part.leads, len(part.members))}</small>"
        )
        shown = album.tiles(part.members[:_PHOTOS_PER_SLICE])
        shares = [f"{share:.0%} of this outfit" for share in part.parts[: len(shown)]]
        sections.append(section(heading, page.row(shown, shares)))
    if unstyled := album.tiles(album.unstyled[:_PHOTOS_PER_SLICE]):
        sections.append(section(FITS_NONE, page.row(unstyled)))
    return "".join(sections)


def _gaps(wardrobe: Wardrobe) -> str:
    lines = "".join(
        f'<li><i style="background:{gap.style.colour}"></i>'
        f"<b>{escape(gap.piece.name.capitalize())}</b>: {escape(gap.why)}.</li>"
        for gap in wardrobe.gaps
    )
    none = "<li>No piece that is telling of these styles was found to be missing.</li>"
    return f"<section><ul>{lines or none}</ul></section>"


def _suggestions(suggestions: Mapping[str, Sequence[Tile]], page: Page) -> str:
    return "".join(
        section(
            escape(title), page.row(tiles, list(map(_offer, tiles)), max(5, min(6, len(tiles))))
        )
        for title, tiles in suggestions.items()
        if tiles
    )


def _offer(tile: Tile) -> str:
    name, price, link = tile.about.name, tile.about.price, tile.about.link
    named = escape(name or "See it online" * bool(link))
    named = (
        f'<a href="{escape(link)}" target="_blank" rel="noopener noreferrer">{named}</a>'
        if link
        else named
    )
    return "".join(f"<b>{own}</b>" for own in (named, escape(price)) if own) + escape(tile.reason)
