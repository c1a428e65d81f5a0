"""The command that lists a collection's findings."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from stylekit.cli.lessons import NameArgument
from stylekit.cli.reports import write_slides
from stylekit.cli.search import JsonOption, WhereOption
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.comparing.findings import Findings


def findings(
    name: NameArgument,
    where: WhereOption = None,
    as_json: JsonOption = False,
    out: Annotated[Path | None, Option(help="A .pdf file to write them to, as slides.")] = None,
) -> None:
    """List a collection's styles, its most worn and distinctive pieces, and unusual outfits."""
    found = Findings.of(Collection(name), where or [])
    for notice in (f"{found.headline}.", *found.notices):
        say(notice)
    if out:
        write_slides(out, found)
    if as_json:
        for line in found.to_json():
            print(json.dumps(line))
        return
    for style in map(found.of_style, found.sizes):
        pieces = ", ".join(fact.feature.phrase for fact in style.key_pieces)
        show("Style", style.style.name, style.tally, style.palette.summary, pieces)
    for ranking in found.rankings:
        for fact in ranking.facts:
            share, usual = fact.figures
            against = usual and f"{usual} {ranking.against}"
            show(ranking.title, fact.feature.title, share, fact.footnote, against)
    for tile, caption in found.unusual:
        show("Most unusual outfits", caption, tile.files[0].path)
