"""The frame of a report: one HTML page that needs nothing else, and names no file."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from stylekit.core.draft import Draft
from stylekit.core.text import printable
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped


class Page:
    """It notes whose photos are put on it, to credit the sample's."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._collections = draft, set[str | None]()

    def row(self, tiles: Sequence[Tile], captions: Iterable[str] = (), columns: int = 6) -> str:
        """`captions` are HTML."""
        figures = []
        for tile, caption in zip(tiles, captions or [""] * len(tiles), strict=True):
            self._collections.add(tile.collection)
            about = escape(tile.description)
            caption = " · ".join(filter(None, [caption, "Sketch" * (not tile.photo)]))
            image = f'<img alt="{about}" src="{tile.data_url}">'
            figures.append(f"<figure>{image}<figcaption>{caption}</figcaption></figure>")
        return f'<div class="row" style="--columns:{columns}">{"".join(figures)}</div>'

    def html(
        self, title: str, kind: str, lead: str, sections: Mapping[str, str], credit: str = ""
    ) -> str:
        """`sections` are HTML by heading, and all else is text. An empty one is left out."""
        draft = self._draft
        name = draft.title or f"{title}: {kind}"
        logo = f'<img alt="" src="data:image/png;base64,{escape(draft.logo)}">' * bool(draft.logo)
        by = f"<p>Prepared by {escape(draft.author)}</p>" * bool(draft.author)
        notes = f'<p class="notes">{escape(draft.notes)}</p>' * bool(draft.notes)
        body = "".join(f"<h2>{heading}</h2>{own}" for heading, own in sections.items() if own)
        credit = credit or f"Photos: {shipped.CREDIT}." * (shipped.NAME in self._collections)
        css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
        return printable(
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            f"<title>{escape(name)}</title><style>{css}</style>"
            f"<header><div><h1>{escape(draft.title or title)}</h1>{by}"
            f'<p class="quiet">{escape(lead)}</p></div>{logo}</header>'
            f"{notes}{body}<footer>{escape(credit)}</footer></html>"
        )


def section(heading: str, content: str) -> str:
    """Both are HTML. It is kept on one sheet."""
    return f"<section><h3>{heading}</h3>{content}</section>"
