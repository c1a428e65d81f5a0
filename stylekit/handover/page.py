"""Filling a report's template, to make one HTML page that needs nothing else and names no file."""

import base64
from collections.abc import Iterable, Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from stylekit.core.draft import Draft
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.handover.figures import Chart
from stylekit.handover.photos import uncropped
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped


def _chart_url(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(chart.file('svg', titled=False)).decode()}"


_TEMPLATES = Environment(
    loader=PackageLoader("stylekit.handover"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(chart_url=_chart_url, percent="{:.0%}".format, counted=count)


def fill(template: str, **values: object) -> str:
    """Fill a template, in which every value stays text."""
    return printable(_TEMPLATES.get_template(template).render(values)).lstrip()


def credit_for(collections: Iterable[str | None]) -> str:
    """Return the credit that is due for showing photos of these collections, or ""."""
    return f"Photos: {shipped.CREDIT}." if shipped.NAME in collections else ""


def render_page(template: str, draft: Draft, sections: Mapping[str, str], **values: object) -> str:
    """Fill a template of findings, which is given its photos as `photo_url(tile)`.

    `sections` are headings by the name of the template's block. Those that the draft hides are
    dropped. The sample is credited if its photos show.
    """
    collections = set[str | None]()

    def photo_url(tile: Tile) -> str:
        collections.add(tile.collection)
        return uncropped(tile).data_url

    shown = {name: heading for name, heading in sections.items() if name not in draft.hidden}
    return fill(
        template,
        **values,
        draft=draft,
        sections=shown,
        photo_url=photo_url,
        footer=lambda: credit_for(collections),
    )
