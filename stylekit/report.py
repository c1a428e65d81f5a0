"""An album's summary and suggestions as one self-contained, printable HTML page."""

import math
import re
from collections.abc import Mapping, Sequence
from html import escape

from stylekit.albums import Album
from stylekit.browse.tiles import Tile
from stylekit.core.wording import FITS_NONE, count, fit_none, pieces, slice_count

_PHOTOS_PER_SLICE = 6
_CSS = """
body { font: 15px/1.5 Georgia, serif; color: #26221f; max-width: 52rem; margin: 2rem auto;
       padding: 0 1rem; print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1, h2, h3 { font-weight: normal; break-after: avoid } h1 { font-size: 2.4rem; margin: 0 }
h2 { border-top: 1px solid #ddd6cc; padding-top: 1rem; margin-top: 2rem }
header { display: flex; flex-wrap: wrap; gap: 2.5rem; align-items: center }
ul { list-style: none; padding: 0 } section { break-inside: avoid } small { color: #6f675f }
i { display: inline-block; width: .7em; height: .7em; border-radius: 50%; margin-right: .5em }
.row { display: grid; grid-template-columns: repeat(6, 1fr); gap: .5rem }
figure { margin: 0 } img { width: 100%; background: #f1ede6; border-radius: 4px }
"""


def album_report(album: Album, suggestions: Mapping[str, Sequence[Tile]], source: str = "") -> str:
    """It shows the album's photos and the suggestions, and names no file."""
    legend, sections = [], []
    for part in album.slices:
        name, colour = album.label(part)
        label = f'<i style="background:{colour}"></i>{escape(name)} <small>{part.percent}%</small>'
        legend.append(f"<li>{label}</li>")
        heading = f"{label} <small>· {slice_count(part.leads, len(part.members))}</small>"
        shown = album.tiles(part.members[:_PHOTOS_PER_SLICE])
        sections.append(
            _section(heading, shown, [f"{p:.0%} of this outfit" for p in part.parts[: len(shown)]])
        )
    ideas = "".join(_section(escape(title), tiles) for title, tiles in suggestions.items())
    title, notice = escape(album.name), escape(album.lookbook.origin_notice or "")
    size = count(len(album), "outfit")
    sections.append(_section(FITS_NONE, album.tiles(album.unstyled[:_PHOTOS_PER_SLICE])))
    if len(album.unstyled):
        size += f". The pie leaves out {fit_none(len(album.unstyled))}"
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{title}: style summary</title><style>{_CSS}</style>"
        f"<h1>{title}</h1><p><small>Style summary of {size}. {notice}</small></p>"
        f"<header>{_pie(album)}<ul>{''.join(legend)}</ul></header>"
        f"<h2>The styles</h2>{''.join(sections)}"
        + (f"<h2>Suggestions</h2><p><small>{escape(source)}</small></p>{ideas}" if ideas else "")
        + "</html>"
    )


def report_file_name(album: Album) -> str:
    """One that every system takes."""
    stem = re.sub(r'[\\/:*?"<>|\s.]+', " ", album.name).strip()[-60:]
    return f"{stem} style summary.html".strip()


def _section(heading: str, tiles: Sequence[Tile], notes: Sequence[str] = ()) -> str:
    figures = "".join(map(_figure, tiles, notes or [""] * len(tiles)))
    return f'<section><h3>{heading}</h3><div class="row">{figures}</div></section>' * bool(tiles)


def _figure(tile: Tile, note: str) -> str:
    about = escape(", ".join(pieces(tile.outfit.words)) or "outfit")
    caption = " · ".join(filter(None, ["Sketch" * (not tile.photo), note]))
    return f'<figure><img alt="{about}" src="{tile.data_url}"><small>{caption}</small></figure>'


def _pie(album: Album) -> str:
    around, start, arcs = 2 * math.pi * 25, 0.0, []
    for part in album.slices:
        arcs.append(
            f'<circle r="25" fill="none" stroke="{album.label(part)[1]}" stroke-width="50" '
            f'stroke-dasharray="{part.share * around:.2f} {around:.2f}" '
            f'transform="scale(-1 1) rotate({start * 360 - 90:.2f})"/>'
        )
        start += part.share
    return f'<svg width="220" viewBox="-50 -50 100 100" role="img">{"".join(arcs)}</svg>'
