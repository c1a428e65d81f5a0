"""The commands that attach a table and search."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from stylekit.cli.lessons import Name
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.errors import StylekitError

Where = Annotated[
    list[str] | None,
    Option(help="Such as folder=a/b, style=Rocker, word=lower:skirt, taken>=2023 or price<150."),
]

_LONE_SHOWN = 50


def table(
    name: Name,
    file: Annotated[Path | None, Argument(help="Without it, the table that is attached.")] = None,
    key: Annotated[str | None, Option(help="The column that names the photos.")] = None,
    sheet: Annotated[str | None, Option(help="Of a workbook.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="As in 1.234.")] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, Option(help="01/02/2024.")] = None,
    caption: Annotated[list[str] | None, Option(help="A column to show under tiles.")] = None,
    remove: Annotated[bool, Option("--remove", help="Take the table away.")] = False,
) -> None:
    """Attach a CSV or Excel file with a row per photo, in place of any earlier one."""
    collection = Collection(name)
    if remove:
        collection.detach_table()
        say(f"{collection.name} has no table now.")
        return
    answers = {"key": key, "sheet": sheet, "decimal": decimal, "dates": dates}
    if not (
        report := collection.attach_table(file, **answers) if file else collection.table_report()
    ):
        raise StylekitError(f"{collection.name} has no table. Give a file to attach.")
    show(report)
    for column in report.table.columns:
        show(column.name, "names the photo" if column.name == report.table.key else column.kind)
    rows = [
        f"Row {line} has no photo: {cell!r}, {why}" for line, cell, why in report.rows_without_photo
    ]
    for lone in (rows, [f"No row for {path}" for path in report.photos_without_row]):
        for line in lone[:_LONE_SHOWN]:
            say(line)
        if lone[_LONE_SHOWN:]:
            say(f"And {len(lone) - _LONE_SHOWN:,} more. The app's Collections page lists them all.")
    for note in report.notes:
        say(note)
    if caption:
        collection.set_captions(caption)
