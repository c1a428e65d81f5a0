"""The commands that restyle an outfit, put outfits together and choose a capsule."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from stylekit.cli.lessons import NameArgument
from stylekit.cli.mixing import weights_in
from stylekit.cli.search import JsonOption, WhereOption
from stylekit.cli.terminal import say, show
from stylekit.cli.wardrobes import stylist_for, tile_of
from stylekit.collection import Collection
from stylekit.completing import Capsule, Ensemble, Saved, Stylist
from stylekit.completing.shopping import NOTHING_TO_BUY
from stylekit.completing.stylist import FEWEST_IN_CAPSULE, MOST_IN_CAPSULE, MOST_OUTFITS
from stylekit.core.style import Style
from stylekit.errors import StylekitError
from stylekit.lookbook.items import Item

SourceOption = Annotated[str | None, Option("--from", help="A collection to take new pieces from.")]
StylesOption = Annotated[
    list[str] | None, Option("--style", help="STYLE or STYLE=WEIGHT. Repeat it for a mix.")
]
DepartmentOption = Annotated[str, Option(help="Such as Women, where the table has several.")]
DeviceOption = Annotated[str, Option(help="As for index.")]

_UNUSED_SHOWN, _USUAL_COUNT = 50, 12
_NEEDED = "a dress, or a top and a bottom, and shoes if there are any, that all go together"


def restyle(
    name: NameArgument,
    photo: Annotated[str, Option(help="A file, or a path as export gives it.")],
    toward: Annotated[str, Option(help='A style, such as Edgy or "more edgy".')],
    source: SourceOption = None,
    where: WhereOption = None,
    department: DepartmentOption = "",
    count: Annotated[
        int | None, Option(min=1, help="The most changes. Without it, until the style shows.")
    ] = None,
    as_json: JsonOption = False,
    device: DeviceOption = "auto",
) -> None:
    """List the smallest changes that move an outfit toward a style, one after the other."""
    collection = Collection(name)
    stylist = stylist_for(collection, source, where or [], department)
    style = stylist.style_meant(toward)
    restyling = stylist.restyle(tile_of(photo, collection, stylist.source, device), style, count)
    say(restyling.sentence)
    for change in restyling.changes:
        if as_json:
            print(json.dumps(change.to_json(style)))
            continue
        shares = f"{change.before[style.column]:.0%} to {change.after[style.column]:.0%}"
        new = [change.new.path, *_offer(change.new, stylist)] if change.new else []
        show(change.phrase, f"{style.name} {shares}", *new)


def outfits(
    name: NameArgument,
    photos: Annotated[
        list[str] | None, Option("--with", help="A photo whose pieces are in every outfit.")
    ] = None,
    regions: Annotated[
        list[str] | None, Option("--piece", help="After each --with, the one piece to take of it.")
    ] = None,
    styles: StylesOption = None,
    source: SourceOption = None,
    where: WhereOption = None,
    department: DepartmentOption = "",
    count: Annotated[
        int | None, Option(min=1, max=MOST_OUTFITS, help=f"{_USUAL_COUNT} unless given.")
    ] = None,
    learn: Annotated[
        Path | None, Option(help="A table of good outfits, with the columns outfit and file.")
    ] = None,
    as_json: JsonOption = False,
    device: DeviceOption = "auto",
) -> None:
    """Put complete, varied outfits together, or learn from a table of outfits."""
    if learn and any([photos, regions, styles, source, department, count]):
        raise StylekitError("--learn makes no outfits. Give it alone, or with a client's folder.")
    if regions and len(regions) != len(photos or []):
        raise StylekitError("Give a --piece after every --with, or after none.")
    collection = Collection(name)
    stylist = stylist_for(collection, source, where or [], department)
    if learn:
        _learn(stylist, learn, as_json)
        return
    weights = weights_in(styles, stylist.lookbook) if styles else {}
    tiles = [tile_of(photo, collection, stylist.source, device) for photo in photos or []]
    pieces = map(stylist.items_in, tiles, regions or [""] * len(tiles))
    around = list({item.key: item for items in pieces for item in items}.values())
    made = stylist.outfits(around, weights, count or _USUAL_COUNT)
    if not made:
        say(_why_no_outfit(stylist, around, weights))
    for number, ensemble in enumerate(made, 1):
        if as_json:
            print(json.dumps(ensemble.to_json()))
        else:
            _print_outfit(number, ensemble, stylist)


def capsule(
    name: NameArgument,
    pieces: Annotated[
        int, Option(min=FEWEST_IN_CAPSULE, max=MOST_IN_CAPSULE, help="How many to choose.")
    ],
    styles: StylesOption = None,
    source: SourceOption = None,
    budget: Annotated[float | None, Option(min=0, help="The most to spend in all.")] = None,
    where: WhereOption = None,
    department: DepartmentOption = "",
    as_json: JsonOption = False,
) -> None:
    """Choose a few pieces that make the most good outfits, and list those to buy."""
    stylist = stylist_for(Collection(name), source, where or [], department)
    weights = weights_in(styles, stylist.lookbook) if styles else {}
    chosen = stylist.capsule(pieces, weights, budget)
    say(chosen.sentence)
    if chosen.items and stylist.source and not chosen.purchases:
        say(NOTHING_TO_BUY)
    if not chosen.items:
        within = "" if budget is None else f", for at most {stylist.price_text(budget)}"
        say(f"One takes {_NEEDED}{within}.")
    elif as_json:
        print(json.dumps(chosen.to_json()))
    else:
        _print_capsule(chosen, stylist)


def _learn(stylist: Stylist, file: Path, as_json: bool) -> None:
    """Have the scorer learn from a table of outfits, and say which rows could not be used."""
    imported = Saved(stylist).learn(file)
    for row in imported.unused[:_UNUSED_SHOWN]:
        say(f"Row {row.line} ({row.file!r}): {row.why}.")
    if more := len(imported.unused[_UNUSED_SHOWN:]):
        say(f"And {more:,} more. --json lists them all.")
    say(imported.summary)
    if as_json:
        unused = [row._asdict() for row in imported.unused]
        print(json.dumps({"outfits": len(imported.outfits), "unused": unused}))


def _why_no_outfit(stylist: Stylist, around: Sequence[Item], weights: dict[Style, float]) -> str:
    """Say whether it is the styles, the given pieces or the wardrobe that allows no outfit."""
    given = " and the ".join(item.phrase for item in around)
    if weights and stylist.outfits(around, count=1):
        names = " and ".join(style.name for style, weight in weights.items() if weight)
        return f"No outfit{f' with the {given}' if given else ''} has enough of {names}."
    if given:
        return f"Nothing here goes with the {given} and makes a complete outfit."
    return f"No complete outfit can be made of these pieces. One takes {_NEEDED}."


def _print_outfit(number: int, ensemble: Ensemble, stylist: Stylist) -> None:
    """Print an outfit's score, price and reason, and then a line for each piece."""
    price = [stylist.price_text(ensemble.price)] if ensemble.price else []
    show(f"Outfit {number}", f"{ensemble.score:.2f}", *price, ensemble.reason)
    for item in ensemble.items:
        show(f"  {item.kind}", item.path, item.phrase, *_offer(item, stylist))


def _print_capsule(chosen: Capsule, stylist: Stylist) -> None:
    """Print the numbered pieces, the shopping list, and then each outfit as its pieces' numbers."""
    numbers = {item: number for number, item in enumerate(chosen.items, 1)}
    for item, number in numbers.items():
        show(number, item.kind, item.path, item.phrase)
    for purchase in chosen.purchases:
        item, total = purchase.item, stylist.price_text(purchase.total)
        so_far = [f"{total} so far"] if total else []
        show(f"Piece {numbers[item]}", *_offer(item, stylist), *so_far, purchase.sentence)
    for number, indices in enumerate(chosen.outfits, 1):
        show(f"Outfit {number}", " + ".join(str(index + 1) for index in indices))


def _offer(item: Item, stylist: Stylist) -> list[str]:
    """Return the columns of a piece that is not owned: "buy", and what the table says of it."""
    if item.owned:
        return []
    about = item.tile.about
    columns = about.name, stylist.price_text(item.price), item.code, about.link
    return ["buy", *filter(None, columns)]
