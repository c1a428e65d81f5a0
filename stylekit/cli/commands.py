"""The Typer program and its basic commands. Only results go to standard output."""

import json
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from stylekit.cli import exporting
from stylekit.cli.findings import findings
from stylekit.cli.lessons import COMMANDS, NameArgument
from stylekit.cli.mixing import mix
from stylekit.cli.outfits import capsule, outfits, restyle
from stylekit.cli.printing import print_reading, print_style_table, print_styles
from stylekit.cli.reports import compare, report, trends
from stylekit.cli.search import JsonOption, WhereOption, search, table
from stylekit.cli.shots import shots
from stylekit.cli.terminal import progress_bar, say, show
from stylekit.collection import Collection
from stylekit.core.spreadsheets import TABLE_FORMATS
from stylekit.core.style import Settings
from stylekit.core.wording import FITS_NONE, NO_OUTFIT, count
from stylekit.errors import StylekitError
from stylekit.index.reranking import DEFAULT_ALIKE
from stylekit.locations import bundled
from stylekit.photos.walk import resolve_folder
from stylekit.sample import shipped
from stylekit.searching.captions import particulars

_SKIPPED_SHOWN = 50

# Typer takes an option's choices from an enum.
RecipeChoice = StrEnum("RecipeChoice", ["default", "paper"])
FormatChoice = StrEnum("FormatChoice", list(TABLE_FORMATS))  # type: ignore[misc]

StylesOption = Annotated[
    int | None, Option(help="How many styles to find; 0 lets the photos decide.")
]
SeedOption = Annotated[int | None, Option(help="The same seed gives the same styles.")]
RecipeOption = Annotated[RecipeChoice | None, Option(help="Ours, or the paper's as published.")]
DeviceOption = Annotated[str, Option(help="auto, cpu, cpu-fp32, cuda, cuda:N or mps.")]

program = typer.Typer(
    help="Find the styles in a folder of outfit photos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@program.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def app(context: typer.Context) -> None:
    """Open the app. Other options, such as --server.port, go to Streamlit."""
    from streamlit.web import cli as streamlit

    streamlit.main(["run", str(bundled("app.py")), *context.args], prog_name="streamlit")


@program.command()
def index(
    folder: str,
    name: Annotated[str | None, Option(help="The folder's own name unless given.")] = None,
    styles: StylesOption = None,
    seed: SeedOption = None,
    recipe: RecipeOption = None,
    device: DeviceOption = "auto",
    scheduler: Annotated[str | None, Option(help="A Dask scheduler's address.")] = None,
) -> None:
    """Analyse a folder's new photos, and discover its styles the first time."""
    path = resolve_folder(folder)
    _with_options(Settings(), styles, seed, recipe)  # refuse bad options before anything is made
    collection = Collection(name or Collection.name_for(path), create=True)
    as_before = (styles, seed, recipe) == (None, None, None)
    settings = None if as_before else _with_options(collection.settings, styles, seed, recipe)
    with progress_bar() as progress:
        report = collection.index(path, settings, progress, device, scheduler)
    skipped = collection.skipped()
    unreadable = [file for file in skipped if file[1] != NO_OUTFIT]
    empty = [file for file in skipped if file[1] == NO_OUTFIT]
    for sentence in report.notices:
        say(sentence)
    for file, why in unreadable + empty[:_SKIPPED_SHOWN]:
        say(f"Skipped {file}: {why}")
    say(
        f"{collection.name}: {count(report.files, 'file')}, {report.analysed:,} newly analysed, "
        f"{len(empty):,} with no clothes, {len(unreadable):,} unreadable."
    )
    print_styles(collection.lookbook())


@program.command()
def fit(
    name: NameArgument,
    styles: StylesOption = None,
    seed: SeedOption = None,
    recipe: RecipeOption = None,
) -> None:
    """Discover styles again from the stored analyses. Options left out stay as they were."""
    collection = Collection(name)
    with progress_bar() as progress:
        collection.fit(_with_options(collection.settings, styles, seed, recipe), progress)
    print_styles(collection.lookbook())


@program.command("styles")
def list_styles(name: NameArgument, as_json: JsonOption = False) -> None:
    """List a collection's styles, in the order of theta."""
    lookbook = Collection(name).lookbook()
    if as_json:
        exporting.write_styles(lookbook, sys.stdout)
    else:
        print_style_table(lookbook)


@program.command()
def repair(name: NameArgument, device: DeviceOption = "auto") -> None:
    """Make a damaged collection whole again, with its names, hearts and left-out marks."""
    collection = Collection(name)
    with progress_bar() as progress:
        lost = collection.repair(progress, device)
    say(" ".join([f"Repaired {collection.name}: {collection.tally()}.", *lost]))


@program.command()
def describe(
    photos: list[str],
    collection: Annotated[str | None, Option(help="The collection whose styles are used.")] = None,
    as_json: JsonOption = False,
    every_word: Annotated[bool, Option("--all", help="Every word of each visible region.")] = False,
    masks: Annotated[Path | None, Option(help="A folder to write each photo's mask to.")] = None,
    device: DeviceOption = "auto",
) -> None:
    """Print the words and the style mixture of each photo."""
    source = Collection(shipped.NAME if collection is None else collection)
    mask_paths = exporting.mask_paths(photos, masks) if masks else {}
    lookbook, readable = source.lookbook(), False
    with progress_bar() as progress:
        for reading in source.describe(photos, device, progress, afresh=collection is None):
            readable |= not reading.reason
            if masks:
                exporting.write_mask(reading, mask_paths[reading.path])
            if as_json:
                exporting.write_json_line(reading, lookbook, sys.stdout, every_word)
            else:
                print_reading(reading, lookbook, every_word)
    if not readable:
        raise StylekitError(f"Could not read {reading.path}: {reading.reason}")


@program.command()
def similar(
    photo: str,
    collection: Annotated[str, Option(help="The collection to search.")] = shipped.NAME,
    count: Annotated[int, Option(min=1, max=1000, help="How many outfits to list.")] = 10,
    alike: Annotated[
        float, Option(min=0, max=1, help="0: same style, varied pieces. 1: looks most alike.")
    ] = DEFAULT_ALIKE,
    device: DeviceOption = "auto",
) -> None:
    """List outfits in the style of a photo: path, leading style and what sets each apart."""
    source = Collection(collection)
    with progress_bar() as progress:
        (outfit,) = source.outfits_in([photo], device, progress)
    lookbook = source.lookbook()
    rows = lookbook.similar(outfit, count, alike)
    others = [lookbook.outfit(row) for row in rows]
    captions = particulars(outfit.words, [other.words for other in others])
    for row, other, caption in zip(rows, others, captions, strict=True):
        for path in lookbook.paths(row)[:1]:
            style = lookbook.style_of(other.theta)
            show(path, style.name if style else FITS_NONE, caption)


@program.command()
def export(
    name: NameArgument,
    form: Annotated[
        FormatChoice | None, Option("--format", help="jsonl, or csv with --tidy.")
    ] = None,
    where: WhereOption = None,
    tidy: Annotated[Literal["outfits", "words"] | None, Option(help="A row for each.")] = None,
) -> None:
    """Print a line for every photo file of a collection, or a tidy table of its outfits."""
    collection = Collection(name)
    lookbook = collection.lookbook(collection.select(where or []))
    ending = form.value if form else "csv" if tidy else "jsonl"
    exporting.write_export(lookbook, ending, tidy, sys.stdout.buffer)


@program.command()
def evaluate(
    folder: str,
    styles: Annotated[int | None, Option(min=2, help="The number of labels unless given.")] = None,
    as_json: JsonOption = False,
    out: Annotated[Path | None, Option(help="A folder for the JSON and the figures.")] = None,
    device: DeviceOption = "auto",
) -> None:
    """Run the paper's evaluation on a folder with a subfolder per style label."""
    from stylekit.evaluation import presentation
    from stylekit.evaluation.figures import write_figures
    from stylekit.evaluation.labelled import read_labelled
    from stylekit.evaluation.protocol import evaluate as run_protocol

    with progress_bar() as progress:
        data = read_labelled(resolve_folder(folder), device, progress)
        results = run_protocol(data, styles, progress)
    print(json.dumps(results, indent=2) if as_json else presentation.format_results(results))
    out = presentation.save(results, out)
    with progress_bar() as progress:
        caveats = write_figures(data, results["styles"], out, progress)
    for caveat in caveats:
        say(caveat)
    say(f"The JSON, the retrieval plot, and figures 3, 7, 9, 10 and 11 are in {out}")


@program.command("list")
def list_collections() -> None:
    """List the collections: name, outfits, styles and folder."""
    for name in Collection.names():
        try:
            collection = Collection(name)
            lookbook = collection.lookbook()
            size = count(len(lookbook.shown), lookbook.noun)
            show(name, size, count(len(lookbook.by_share), "style"), collection.folder)
        except StylekitError as error:
            show(name, error)


@program.command()
def share(
    name: NameArgument, stop: Annotated[bool, Option("--stop", help="Hide it again.")] = False
) -> None:
    """Let visitors to the app see a collection, with all its photos."""
    Collection(name).set_shared(not stop)
    say(f"Visitors can see: {', '.join(Collection.names(shared_only=True)) or 'nothing'}.")


@program.command()
def remove(
    name: NameArgument, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False
) -> None:
    """Delete a collection's analyses, names and favourites. Its photos are not touched."""
    collection = Collection(name)
    if sys.stdin.isatty() and not yes:
        typer.confirm(
            f"Remove {collection.name}, with its names and favourites?", abort=True, err=True
        )
    collection.remove()
    say(f"Removed {collection.name}.")


_STYLING = search, mix, restyle, outfits, capsule
for command in (*COMMANDS, table, shots, *_STYLING, findings, compare, trends, report):
    program.command()(command)


def _with_options(
    old: Settings, styles: int | None, seed: int | None, recipe: RecipeChoice | None
) -> Settings:
    """Return the settings with the options that were given. 0 styles lets the photos decide."""
    return replace(
        old,
        n_styles=old.n_styles if styles is None else styles or None,
        seed=old.seed if seed is None else seed,
        recipe=recipe.value if recipe else old.recipe,
    )
