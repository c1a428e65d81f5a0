"""The commands that compare, follow trends and write reports."""

import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from stylekit.advice import advise, departments_of
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts, logo_of
from stylekit.albums.sources import source_called
from stylekit.cli.lessons import NameArgument
from stylekit.cli.search import WhereOption
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.comparing import Comparison
from stylekit.comparing.findings import Findings
from stylekit.comparing.trends import Trends
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.handover.figures import CHART_FORMATS
from stylekit.handover.findings import findings_report, main_chart, order_of
from stylekit.handover.slide_layout import deck
from stylekit.handover.slides import slides_of
from stylekit.report import SECTIONS, Report, page_of
from stylekit.scope import Scope

JsonRowsOption = Annotated[bool, Option("--json", help="Print every row as JSON.")]
OutOption = Annotated[
    Path | None, Option(help="A report (.html), slides (.pdf), a chart (.png, .svg) or its .csv.")
]

_UNCLEAR_SHOWN = 5


def compare(
    name: NameArgument,
    a: Annotated[list[str] | None, Option("--a", help="A condition of one side.")] = None,
    b: Annotated[
        list[str] | None, Option("--b", help="Of the other. Without it, the rest.")
    ] = None,
    other: Annotated[str | None, Option(help="The collection that --b is of.")] = None,
    where: WhereOption = None,
    as_json: JsonRowsOption = False,
    out: OutOption = None,
) -> None:
    """List the styles, words and colours that differ between two selections, the clearest first."""
    both, second = where or [], Collection(other) if other else None
    comparison = Comparison.of(Collection(name), [both, a or []], [both, b or []], second)
    _deliver(comparison, Drafts(*comparison.albums, kind="comparison").load(), as_json, out)


def trends(
    name: NameArgument,
    along: Annotated[str, Option(help="A column with an order. Without it, the date.")] = "",
    by: Annotated[Literal["month", "season", "year"] | None, Option(help="For dates.")] = None,
    where: WhereOption = None,
    as_json: JsonRowsOption = False,
    out: OutOption = None,
) -> None:
    """List what is rising and falling."""
    result = Trends.of(Collection(name), where or [], along, by)
    _deliver(result, Drafts(result.album, kind="trends").load(), as_json, out)


def report(
    name: NameArgument,
    out: Annotated[Path, Option(help="The HTML file to write.")],
    where: WhereOption = None,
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
    selection = collection.select(where or [])
    album = Album.of(collection, selection)
    if not len(album):
        raise StylekitError(f"No {album.noun} meets those conditions, so no report was written.")
    if unknown := set(without or ()) - set(SECTIONS):
        raise StylekitError(f"There is no section {min(unknown)!r}: only {', '.join(SECTIONS)}.")
    given: dict[str, Any] = {
        "title": title,
        "author": author,
        "notes": notes,
        "hidden": tuple(without) if without else None,
        "logo": logo_of(logo.read_bytes()) if logo else None,
    }
    draft = replace(Drafts(album).load(), **{k: v for k, v in given.items() if v is not None})
    source: Album | None
    if notice := collection.lookbook().nets_notice:
        source = None
        say(f"The report has no suggestions. {notice}")
    elif suggest_from:
        other, stock = source_called(suggest_from, collection, selection)
        source = Album.of(other, stock.where(*suggest_where or []), collection.lookbook())
    else:
        source = Scope(collection, selection).supplied_as(draft, *suggest_where or []).source
        if suggest_where and source is None:
            raise StylekitError("--suggest-where narrows a source. Name one with --suggest-from.")
    if departments := departments_of(source) if source else {}:
        options = " or ".join(
            f"--suggest-where {shlex.quote(str(c))}" for c in departments.values()
        )
        raise StylekitError(f"The source has several departments. Choose one, with {options}.")
    written = Report(album, advise(album, source, draft) if source else {}, draft)
    if written.notice:
        say(written.notice)
    _write_page(out, page_of(written))


def _deliver(result: Comparison | Trends, draft: Draft, as_json: bool, out: Path | None) -> None:
    """Print a comparison's or a trend's rows, and write its report, slides or chart to `out`."""
    sides = order_of(result)
    say(" against ".join(f"{result.names[side]} ({result.sizes[side]:,})" for side in sides) + ".")
    less = f"Differences are {result.names[0]} less {result.names[1]}, in points."
    for notice in (result.verdict, *result.notices, less):
        say(notice)
    if out and out.suffix.casefold()[1:] in CHART_FORMATS:
        _write(out, main_chart(result).file(out.suffix.casefold()[1:]))
    elif out and out.suffix.casefold() == ".pdf":
        write_slides(out, result)
    elif out:
        _write_page(out, findings_report(result, draft))
    leads = [finding.lead for finding in result.main_findings]
    if not as_json and len(result.findings) > len(leads):
        say(f"In all, {len(result.findings)} rows are clear of chance. --json lists every row.")
    for row in result.rows if as_json else leads or result.rows[:_UNCLEAR_SHOWN]:
        if not as_json:
            shares = (f"{row.share(side):.0%} ({row.tally(side)})" for side in sides)
            show(f"{row.feature.title} {row.among}".strip(), *shares, row.gap, row.certainty)
        elif isinstance(result, Trends):
            periods = [point._asdict() for point in result.series(row.feature)]
            print(json.dumps(row.to_json() | {"periods": periods}))
        else:
            print(json.dumps(row.to_json()))


def write_slides(out: Path, result: Findings | Comparison | Trends) -> None:
    """Write the slides of some findings as one PDF."""
    if out.suffix.casefold() != ".pdf":
        raise StylekitError("Slides are written to a file whose name ends in .pdf.")
    if not (slides := slides_of(result)):
        raise StylekitError("There is no finding to put on a slide, so none was written.")
    _write(out, deck(slides))


def _write_page(out: Path, page: str) -> None:
    if out.suffix.casefold() not in ("", ".html", ".htm"):
        raise StylekitError("A report's name ends in .html. For a PDF, print it from a browser.")
    _write(out, page.encode())


def _write(out: Path, data: bytes) -> None:
    """Write a file, but never over a photo or a table, which may be the user's own."""
    out = out.expanduser()
    is_page = out.suffix.casefold() in (".html", ".htm", ".svg")
    if out.is_file() and not is_page and out.stat().st_size:
        raise StylekitError(f"{out} is there already. Delete it, or choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    say(f"Wrote {out}.")
