"""A client's report: an album's styles, wardrobe and suggestions, as one printable HTML page."""

import textwrap
from collections.abc import Mapping, Sequence

from stylekit.albums import Album
from stylekit.albums.wardrobe import Wardrobe
from stylekit.core.draft import BLANK, Draft
from stylekit.core.lessons import Merge, Split, changes_of
from stylekit.core.wording import FITS_NONE, count, unstyled_count
from stylekit.handover.charts import pie_chart
from stylekit.handover.figures import file_name
from stylekit.handover.page import render_page
from stylekit.handover.pie import Wedge, wedges_of
from stylekit.handover.titles import filter_phrase, filters_of
from stylekit.lookbook.tiles import Tile

SECTIONS = {
    "pie": "Your styles",
    "palette": "Your palette",
    "signatures": "Signature pieces",
    "styles": "The styles",
    "gaps": "Typical of your styles",
    "suggestions": "Suggestions",
}

_PHOTOS_PER_ROW, _COLOURS_NAMED = 6, 8
_LONGEST_PHRASE = 35  # in a file's name


def album_report(
    album: Album, suggestions: Mapping[str, Sequence[Tile]], draft: Draft = BLANK
) -> str:
    """Return the report as one HTML page, with no photos but the album's and the suggestions."""
    wardrobe, wedges = Wardrobe(album), wedges_of(album)
    lines = _lines(wardrobe, wedges, suggestions)
    kept = {key: line for key, line in lines.items() if key not in draft.struck}
    return render_page(
        "album.html",
        draft,
        SECTIONS,
        title=album.name,
        kind="style summary",
        lead=f"{_lead(album)} {kept.get('origin', '')}",
        lines=kept,
        noun=album.noun,
        wardrobe=wardrobe,
        wedges=wedges,
        pie=pie_chart(album, legend=False),
        illustrated=[
            (wedge, album.tiles(wedge.examples[:_PHOTOS_PER_ROW]))
            for wedge in wedges
            if _wedge_key(album, wedge) in kept
        ],
        unstyled=album.tiles(album.unstyled[:_PHOTOS_PER_ROW]),
        unstyled_count=unstyled_count(len(album.unstyled), album.noun),
        unstyled_heading=FITS_NONE,
        suggestions=suggestions,
        reason_key=reason_key,
    )


def lines_of(album: Album, suggestions: Mapping[str, Sequence[Tile]]) -> dict[str, str]:
    """Return the lines of a report that can be left out, by the key that `Draft.strike` takes."""
    return _lines(Wardrobe(album), wedges_of(album), suggestions)


def reason_key(tile: Tile) -> str:
    """Return the key of a suggestion's reason among the lines."""
    return f"reason {tile.outfit.digest}"


def report_file_name(album: Album, draft: Draft = BLANK) -> str:
    """Return the name to save a report under. A filtered one's differs from the full one's."""
    title = draft.title or f"{album.name} style summary"
    if filters := filters_of(album):
        phrase = textwrap.shorten(filter_phrase(album, filters), _LONGEST_PHRASE, placeholder="")
        title += f" ({phrase.rstrip(',') or 'a selection'})"
    return file_name(title, "html")


def _lines(
    wardrobe: Wardrobe, wedges: Sequence[Wedge], suggestions: Mapping[str, Sequence[Tile]]
) -> dict[str, str]:
    """Return every line that can be struck. One that takes photos with it says so."""
    album = wardrobe.album
    lines = {"origin": album.lookbook.origin_notice or "", "colours": _colours_line(wardrobe)}
    for signature in wardrobe.signatures():
        name, seen = signature.piece.name.capitalize(), count(signature.outfits, album.noun)
        lines[signature.key] = f"{name}: seen in {seen} (with its photo)."
    for wedge in wedges:
        if len(wedge.examples):
            line = f"{wedge.name}: {wedge.size} (with its row of photos)."
            lines[_wedge_key(album, wedge)] = line
    if len(album.unstyled):
        unstyled = unstyled_count(len(album.unstyled), album.noun)
        lines["unstyled"] = f"{unstyled} (with its row of photos)."
    lines |= {gap.key: gap.sentence for gap in wardrobe.gaps}
    lines |= {reason_key(tile): tile.reason for tiles in suggestions.values() for tile in tiles}
    return {key: line for key, line in lines.items() if line}


def _colours_line(wardrobe: Wardrobe) -> str:
    """Return the palette's caption, which names only the commonest colours."""
    if not wardrobe.colours:
        return ""
    (first, first_share), *others = wardrobe.colours[:_COLOURS_NAMED]
    noun = wardrobe.album.noun
    named = [f"{first} (in {first_share:.0%} of {noun}s)"]
    named += [f"{name} ({share:.0%})" for name, share in others]
    commonest = "Most often you wear" if noun == "outfit" else "Most often you have"
    return f"The band shows your colours by area. {commonest} {', '.join(named)}."


def _lead(album: Album) -> str:
    """Return the sentence under the title, which says what the report covers."""
    outfits = count(len(album), album.noun)
    if filters := filters_of(album):
        outfits = f"a selection of {outfits} {filter_phrase(album, filters)}".strip()
    return f"Style summary of {outfits}."


def _wedge_key(album: Album, wedge: Wedge) -> str:
    """Return the key of a wedge's row of photos among the lines.

    A merged or split style reuses the id of the one that it came from. The key names each merge
    and split, so that striking the old style's row does not strike the new one's.
    """
    if wedge.style is None:
        return "other styles"
    key = f"style {wedge.style.id}"
    for change in changes_of(album.lookbook.scheme.lessons):
        if isinstance(change, Merge) and wedge.style.id in change.styles:
            key += f" merged {sorted(change.styles)}"
        elif isinstance(change, Split) and wedge.style.id == change.style:
            key += f" split {change.new}"
    return key
