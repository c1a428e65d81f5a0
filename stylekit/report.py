"""A client's report: an album's styles, wardrobe and suggestions, as one printable HTML page."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from stylekit.albums import Album
from stylekit.albums.wardrobe import Wardrobe
from stylekit.core.draft import BLANK, Draft
from stylekit.core.wording import FITS_NONE, count, fit_none, slice_count
from stylekit.filters.selection import WHOLE
from stylekit.handover.figures import file_name
from stylekit.handover.page import Page, section
from stylekit.lookbook.summary import Slice
from stylekit.lookbook.tiles import Tile

SECTIONS = {
    "pie": "Your styles",
    "palette": "Your palette",
    "signatures": "Signature pieces",
    "styles": "The styles",
    "gaps": "Typical of your styles",
    "suggestions": "Suggestions",
}

_PHOTOS_PER_SLICE = 6


def album_report(
    album: Album, suggestions: Mapping[str, Sequence[Tile]], source: str = "", draft: Draft = BLANK
) -> str:
    """Write the page. It shows no photos but the album's and the suggestions.

    `source` is a credit for the footer.
    """
    page, wardrobe = Page(draft), Wardrobe(album)
    lines = _lines(wardrobe, suggestions)
    kept = {key: line for key, line in lines.items() if key not in draft.struck}
    makers: dict[str, Callable[[], str]] = {
        "pie": lambda: _pie(album),
        "palette": lambda: _palette(wardrobe, kept),
        "signatures": lambda: _signatures(wardrobe, page, kept),
        "styles": lambda: _styles(album, page, kept),
        "gaps": lambda: _gaps(wardrobe, kept),
        "suggestions": lambda: _suggestions(suggestions, page, kept),
    }
    sections = {title: makers[key]() for key, title in SECTIONS.items() if key not in draft.hidden}
    lead = f"{_lead(album)} {kept.get('origin', '')}"
    return page.html(title_for(album), "style summary", lead, sections, source)


def lines_of(album: Album, suggestions: Mapping[str, Sequence[Tile]]) -> dict[str, str]:
    """Return what a report says, by the key with which `Draft.strike` leaves each line out."""
    return _lines(Wardrobe(album), suggestions)


def _lines(wardrobe: Wardrobe, suggestions: Mapping[str, Sequence[Tile]]) -> dict[str, str]:
    album = wardrobe.album
    named = ", ".join(f"{name} {share:.0%}" for name, share in wardrobe.colours[:8])
    lines = {
        "origin": album.lookbook.origin_notice or "",
        "colours": named and f"By area. Counted by outfit, you wear {named}.",
    }
    for signature in wardrobe.signatures():
        seen = count(signature.outfits, "outfit")
        lines[signature.key] = f"{signature.piece.name.capitalize()}: seen in {seen}."
    for part in album.slices:
        size = slice_count(part.leads, len(part.members))
        lines[_slice_key(album, part)] = f"{album.label(part)[0]}: {size}."
    if len(album.unstyled):
        lines["unstyled"] = f"{fit_none(len(album.unstyled))}."
    lines |= {gap.key: gap.sentence for gap in wardrobe.gaps}
    lines |= {reason_key(tile): tile.reason for tiles in suggestions.values() for tile in tiles}
    return {key: line for key, line in lines.items() if line}


def _lead(album: Album) -> str:
    lead = f"Style summary of {count(len(album), 'outfit')}"
    if album.stored and (filters := album.stored.selection.labels):
        return f"{lead}, chosen by this filter: {'; '.join(filters)}."
    return f"{lead}."


def _slice_key(album: Album, part: Slice) -> str:
    return "other styles" if part.style is None else f"style {album.lookbook.styles[part.style].id}"


def reason_key(tile: Tile) -> str:
    """Return the key of a suggestion's reason among the lines."""
    return f"reason {tile.outfit.digest}"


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


def _palette(wardrobe: Wardrobe, kept: Mapping[str, str]) -> str:
    bands = "".join(
        f'<span style="background:{c};flex:{share:.3f}"></span>' for c, share in wardrobe.palette
    )
    note = f'<p class="quiet">{escape(kept.get("colours", ""))}</p>'
    return bands and f'<section><div class="palette">{bands}</div>{note}</section>'


def _signatures(wardrobe: Wardrobe, page: Page, kept: Mapping[str, str]) -> str:
    found = [signature for signature in wardrobe.signatures() if signature.key in kept]
    captions = [
        f"<b>{escape(s.piece.name.capitalize())}</b>seen in {count(s.outfits, 'outfit')}"
        for s in found
    ]
    return page.row([signature.tile for signature in found], captions) if found else ""


def _styles(album: Album, page: Page, kept: Mapping[str, str]) -> str:
    sections = []
    for part in (part for part in album.slices if _slice_key(album, part) in kept):
        heading = (
            f"{_label(album, part)} <small>· {slice_count(part.leads, len(part.members))}</small>"
        )
        shown = album.tiles(part.members[:_PHOTOS_PER_SLICE])
        shares = [f"{share:.0%} of this outfit" for share in part.parts[: len(shown)]]
        sections.append(section(heading, page.row(shown, shares)))
    if "unstyled" in kept:
        unstyled = album.tiles(album.unstyled[:_PHOTOS_PER_SLICE])
        sections.append(section(FITS_NONE, page.row(unstyled)))
    return "".join(sections)


def _gaps(wardrobe: Wardrobe, kept: Mapping[str, str]) -> str:
    lines = "".join(
        f'<li><i style="background:{gap.style.colour}"></i>{escape(gap.sentence)}</li>'
        for gap in wardrobe.gaps
        if gap.key in kept
    )
    return lines and f"<section><ul>{lines}</ul></section>"


def _suggestions(
    suggestions: Mapping[str, Sequence[Tile]], page: Page, kept: Mapping[str, str]
) -> str:
    sections = []
    for title, tiles in suggestions.items():
        if captions := [_offer(tile) + escape(kept.get(reason_key(tile), "")) for tile in tiles]:
            sections.append(
                section(escape(title), page.row(tiles, captions, max(5, min(6, len(tiles)))))
            )
    return "".join(sections)


def _offer(tile: Tile) -> str:
    name, price, link = tile.about.name, tile.about.price, tile.about.link
    named = escape(name or "See it online" * bool(link))
    named = (
        f'<a href="{escape(link)}" target="_blank" rel="noopener noreferrer">{named}</a>'
        if link
        else named
    )
    return "".join(f"<b>{own}</b>" for own in (named, escape(price)) if own)
