"""The commands that compare, follow trends and write reports."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts, logo_of
from stylekit.albums.sources import source_called
from stylekit.cli.lessons import Name
from stylekit.cli.search import Where
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.comparing import Comparison
from stylekit.comparing.trends import Trends
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.handover.charts import comparison_chart, trend_chart
from stylekit.handover.figures import FORMS
from stylekit.handover.findings import findings_report, order_of
from stylekit.report import SECTIONS, album_report
from stylekit.scope import Scope

AsJson = Annotated[bool, Option("--json", help="Print every row as JSON.")]
Out = Annotated[Path | None, Option(help="A report (.html), a chart (.png, .svg) or its .csv.")]

_UNCLEAR_SHOWN = 5


def compare(
    name: Name,
    a: Annotated[list[str] | None, Option("--a", help="A condition of one side.")] = None,
    b: Annotated[
        list[str] | None, Option("--b", help="Of the other. Without it, the rest.")
    ] = None,
    other: Annotated[str | None, Option(help="The collection that --b is of.")] = None,
    where: Where = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the styles, words and colours that differ between two selections, the clearest first."""
    both, second = where or [], Collection(other) if other else None
    found = Comparison.of(Collection(name), [both, a or []], [both, b or []], second)
    _deliver(found, Drafts(*found.albums, kind="comparison").load(), as_json, out)


def trends(
    name: Name,
    along: Annotated[str, Option(help="A column with an order. Without it, the date.")] = "",
    by: Annotated[Literal["month", "season", "year"] | None, Option(help="For dates.")] = None,
    where: Where = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List what is rising and falling."""
    found = Trends.of(Collection(name), where or [], along, by)
    _deliver(found, Drafts(found.album, kind="trends").load(), as_json, out)


def report(
    name: Name,
    out: Annotated[Path, Option(help="The HTML file to write.")],
    where: Where = None,
    suggest_from: Annotated[str | None, Option(help="A collection.")] = None,
    suggest_where: Annotated[list[str] | None, Option(help="A condition on it.")] = None,
    title: str | None = None,
    author: Annotated[str | None, Option(help="Your name.")] = None,
    logo: Path | None = None,
    notes: str | None = None,
    without: Annotated[list[str] | None, Option(help=f"One of {', '.join(SECTIONS)}.")] = None,
) -> None:
    """Write a client's report. Options that are left out are as in its draft in the app."""
    collection = Collection(name)
    album = Album.of(collection, selection := collection.select(where or []))
    if not len(album):
        raise StylekitError("No outfit meets those conditions, so no report was written.")
    if unknown := set(without or ()) - set(SECTIONS):
        raise StylekitError(f"There is no section {min(unknown)!r}: only {', '.join(SECTIONS)}.")
    given: dict[str, Any] = {
        "title": title,
        "author": author,
        "notes": notes,
        "hidden": without and tuple(without),
    }
    given["logo"] = logo and logo_of(logo.read_bytes())
    draft = replace(Drafts(album).load(), **{k: v for k, v in given.items() if v is not None})
    source: Album | None
    if suggest_from:
        other, stock = source_called(suggest_from, collection, selection)
        source = Album.of(other, stock.where(*suggest_where or []), collection.lookbook())
    else:
        source = Scope(collection, selection).supplied_as(draft, *suggest_where or []).source
        if suggest_where and source is None:
            raise StylekitError("--suggest-where narrows a source. Name one with --suggest-from.")
    _write_page(
        out, album_report(album, advise(album, source, draft) if source else {}, draft=draft)
    )


def _deliver(found: Comparison | Trends, draft: Draft, as_json: bool, out: Path | None) -> None:
    sides = order_of(found)
    say(" against ".join(f"{found.names[side]} ({found.sizes[side]:,})" for side in sides) + ".")
    less = f"Differences are {found.names[0]} less {found.names[1]}, in points."
    for notice in (found.verdict, *found.notices, less):
        say(notice)
    if out and (form := out.suffix.casefold()[1:]) in FORMS:
        _write(
            out,
            (trend_chart(found) if isinstance(found, Trends) else comparison_chart(found)).file(
                form
            ),
        )
    elif out:
        _write_page(out, findings_report(found, draft))
    for row in found.rows if as_json else found.findings or found.rows[:_UNCLEAR_SHOWN]:
        if not as_json:
            shares = (f"{row.share(side):.0%} ({row.tally(side)})" for side in sides)
            show(f"{row.feature.title} {row.among}".strip(), *shares, row.gap, row.certainty)
        elif isinstance(found, Trends):
            periods = [point._asdict() for point in found.series(row.feature)]
            print(json.dumps(row.to_json() | {"periods": periods}))
        else:
            print(json.dumps(row.to_json()))


def _write_page(out: Path, page: str) -> None:
    if out.suffix.casefold() not in ("", ".html", ".htm"):
        raise StylekitError("A report's name ends in .html. For a PDF, print it from a browser.")
    _write(out, page.encode())


def _write(out: Path, data: bytes) -> None:
    """Never over a photo or a table, which may be the user's own."""
    out = out.expanduser()
    is_page = out.suffix.casefold() in (".html", ".htm", ".svg")
    if out.is_file() and not is_page and out.stat().st_size:
        raise StylekitError(f"{out} is there already. Delete it, or choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    say(f"Wrote {out}.")
