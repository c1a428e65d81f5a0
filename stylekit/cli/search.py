"""The commands that attach a table and search."""

import json
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from stylekit.cli.lessons import NameArgument
from stylekit.cli.terminal import progress_bar, say, show
from stylekit.collection import Collection
from stylekit.completing import completions, how_it_is_worn
from stylekit.core.outfit import only_piece, phrase_for
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.searching import Hit, Query, Results
from stylekit.store.removed import KEPT_DAYS
from stylekit.tables.roles import ROLES

JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
WhereOption = Annotated[
    list[str] | None,
    Option(help="Such as folder=a/b, style=Edgy, word=lower:skirt, taken>=2023 or price<150."),
]

_UNPAIRED_SHOWN, _USUAL_COUNT = 50, 12


def table(
    name: NameArgument,
    file: Annotated[Path | None, Argument(help="Without it, the table that is attached.")] = None,
    key: Annotated[str | None, Option(help="The column that names the photos.")] = None,
    sheet: Annotated[str | None, Option(help="Of a workbook.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="As in 1.234.")] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Option(help="01/02/2024.")] = None,
    caption: Annotated[list[str] | None, Option(help="A column to show under tiles.")] = None,
    role: Annotated[
        list[str] | None, Option(help=f"ROLE=COLUMN, for {', '.join(ROLES)}. ROLE= is none.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take the table away.")] = False,
    undo: Annotated[bool, Option("--undo", help="Bring back the table before.")] = False,
) -> None:
    """Attach a CSV or Excel file with a row per photo, in place of any earlier one."""
    collection, roles = Collection(name), _roles_in(role or [])
    if remove:
        collection.detach_table()
        say(f"{collection.name} has no table now. --undo brings it back, for {KEPT_DAYS} days.")
        return
    if undo:
        collection.restore_table()
    key = roles.pop("photo", key)
    if key and not file:
        raise StylekitError("To pair the photos by another column, give the file again.")
    if roles and not file:
        collection.set_roles(roles)
    answers = {"key": key, "sheet": sheet, "decimal": decimal, "dates": dates}
    report = collection.attach_table(file, roles, **answers) if file else collection.table_report()
    if not report:
        raise StylekitError(f"{collection.name} has no table. Give a file to attach.")
    show(report)
    for column in report.table.columns:
        kind = "names the photo" if column.name == report.table.key else column.kind
        show(column.name, kind, *(f"the {r}" for r, c in report.table.roles.items() if c is column))
    if empty := [role for role in ROLES if not report.table.role(role)]:
        say(f"No column is the {', '.join(empty)}. Choose one with --role {empty[0]}=COLUMN.")
    rows = [
        f"Row {line} has no photo: {cell!r}, {why}" for line, cell, why in report.rows_without_photo
    ]
    for unpaired in (rows, [f"No row for {path}" for path in report.photos_without_row]):
        for line in unpaired[:_UNPAIRED_SHOWN]:
            say(line)
        if unpaired[_UNPAIRED_SHOWN:]:
            more = len(unpaired) - _UNPAIRED_SHOWN
            say(f"And {more:,} more. The app's Collections page lists them all.")
    for note in report.notes:
        say(note)
    if caption:
        collection.set_captions(caption)


def _roles_in(options: Iterable[str]) -> dict[str, str]:
    """Parse the --role options, and return each role's column."""
    roles = {}
    for option in options:
        role, sign, column = option.partition("=")
        if not sign:
            raise StylekitError(f"Write --role as ROLE=COLUMN, such as price=VK, not {option!r}.")
        roles[role.strip().casefold()] = column.strip()
    return roles


def search(
    name: NameArgument,
    text: Annotated[str, Option(help='Such as "black top, white skirt, no heels".')] = "",
    photo: Annotated[str | None, Option(help="A file, or a path as export gives it.")] = None,
    piece: Annotated[str, Option(help="outer, upper, lower, dress, shoes, bag and so on.")] = "",
    goes_with: Annotated[
        bool, Option("--goes-with", help="How it is worn, and with what.")
    ] = False,
    toward: Annotated[str, Option(help="Keep the piece, and change the rest to this style.")] = "",
    amount: Annotated[float, Option(min=0, max=1, help="How far toward it.")] = 1.0,
    where: WhereOption = None,
    count: Annotated[int | None, Option(min=1, help="12, or all for conditions alone.")] = None,
    as_json: JsonOption = False,
    device: Annotated[str, Option(help="As for index.")] = "auto",
) -> None:
    """Find outfits by a sentence, a photo, a piece of it and conditions."""
    collection = Collection(name)
    lookbook, outfit = collection.lookbook(collection.select(*where or [])), None
    if toward and not lookbook.style_called(toward):
        raise StylekitError(f"There is no style called {toward!r}.")
    if photo:
        with progress_bar() as progress:
            (outfit,) = collection.outfits_in([photo], device, progress)
    if goes_with and not piece:
        piece = only_piece(outfit)
    query = Query(text, outfit, piece, lookbook.style_called(toward) if toward else None, amount)
    results = Results(lookbook, query)
    for hint in lookbook.selection.missing_values(lookbook):
        say(hint)
    if understood := results.sentence.parsed.understood:
        say(f"Understood: {'; '.join(understood)}")
    hits: Iterable[Hit]
    if goes_with:
        hits = _going_with(lookbook, query, count or _USUAL_COUNT)
    elif text.strip() or outfit:
        hits = results[: count or _USUAL_COUNT]
    else:
        hits = results.by_path(count)
    for notice in results.sentence.notices if goes_with else results.notices:
        say(notice)
    if goes_with and not hits:
        say("Nothing here fits.")
    for hit in hits:
        if goes_with:
            role = "worn" if hit.region == results.piece else "completes"
            _print_completion(hit, role, as_json)
        elif as_json:
            print(json.dumps(hit.to_json()))
        else:
            lacks = f"lacks {', '.join(hit.lacks)}" if hit.lacks else ""
            show(hit.path, hit.fit, ", ".join(hit.shares), lacks, *hit.tile.about.caption)


def _print_completion(hit: Hit, role: str, as_json: bool) -> None:
    piece = phrase_for(hit.tile.outfit, hit.region)
    if as_json:
        print(json.dumps(hit.to_json() | {"role": role, "piece": piece, "region": hit.region}))
    else:
        show(hit.path, role, piece, *hit.tile.about.caption)


def _going_with(lookbook: Lookbook, query: Query, count: int) -> list[Hit]:
    """Return hits for a piece: half for how it is worn, and half for the other regions in turn."""
    by_turns = zip_longest(*completions(lookbook, query, count).values())
    others = [hit for turn in by_turns for hit in turn if hit]
    worn = how_it_is_worn(lookbook, query, count)[: max((count + 1) // 2, count - len(others))]
    by_row: dict[int, Hit] = {}
    for hit in (*worn, *others):
        by_row.setdefault(hit.row, hit)
    return list(by_row.values())[:count]
