"""Whether restyled outfits, put together as one picture and read anew, gain the wanted style.

python -m benchmarks.restyling [--dev] [--sheet FILE.png]

The outfits are CCP's test photos or, with `--dev`, its validation photos. Each piece is painted out
of the photo, and its cut-out, or the one that replaces it, is pasted in. So the pictures before and
after go through the same process, and the nets see nothing of the mixture that we predicted.
"""

import argparse
import io
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from benchmarks.common import analyse, show, with_interval
from benchmarks.wardrobes import indexed
from stylekit import Collection
from stylekit.completing import Restyling, Stylist
from stylekit.completing.stock import stock_of
from stylekit.core.analysis import Part
from stylekit.core.outfit import is_whole_figure
from stylekit.core.pieces import KINDS
from stylekit.core.style import Style
from stylekit.lookbook import Lookbook
from stylekit.lookbook.items import Item
from stylekit.photos.cutouts import cut_out, tidy
from stylekit.photos.thumbnails import jpeg_bytes
from training.ccp import ccp_photos

PHOTOS = 50  # each is a case with each source
CLEARLY = 0.05  # a rise in the style's share that is not just noise

# From the innermost layer out, with where a kind goes if the photo has none: the left, top, right
# and bottom, as shares of the figure's box.
PLACES = {
    "lower": (0.15, 0.45, 0.85, 0.9),
    "dress": (0.1, 0.16, 0.9, 0.75),
    "upper": (0.1, 0.16, 0.9, 0.5),
    "shoes": (0.25, 0.9, 0.75, 1),
    "outer": (0, 0.15, 1, 0.58),
    "bag": (0.65, 0.48, 1.1, 0.68),
}
_MOST_STRETCH = 1.5  # of a piece's height, so that shorts do not become trousers
_SKIN = (205, 165, 140)
_SHEET_CASES, _SHEET_TILE = 16, (110, 220)

Changes = Mapping[str, Item | None]  # by kind: what is worn in its place, if anything


class Case(NamedTuple):
    """An outfit and a style, with the picture as it is worn and after each method's changes."""

    source: str
    style: Style
    before: bytes
    after: dict[str, bytes]
    predicted: float  # our share of the style after the default changes


def photo_of(item: Item) -> Image.Image:
    """Return the original photo of a stored piece."""
    photo = item.images and item.images.original(item.tile.outfit)
    assert photo
    return photo


@cache
def cut(item: Item) -> Image.Image | None:
    """Return a piece's cut-out, or None if too little of it shows."""
    return cut_out(photo_of(item), item.tile.outfit.analysis, Part[item.kind.upper()])


def dressed(worn: tuple[Item, ...], changes: Changes) -> bytes:
    """Return the photo of some worn pieces with each pasted back in, or else what replaces it."""
    outfit, photo = worn[0].tile.outfit, photo_of(worn[0])
    parts, pixels = np.asarray(outfit.analysis.mask(photo.size)), np.asarray(photo)
    pieces = {item.kind: item for item in worn if item.kind in PLACES and cut(item)}
    masks = {kind: Image.fromarray(tidy(parts == Part[kind.upper()])) for kind in PLACES}
    picture = photo.copy()
    for kind in [kind for kind in PLACES if kind in pieces or kind in changes]:
        # Under an outer layer there is the top, and under other garments skin.
        under = {"outer": [Part.UPPER, Part.DRESS], "bag": [Part.BACKGROUND]}.get(kind, [Part.SKIN])
        seen = pixels[np.isin(parts, under)]
        colour = tuple(np.median(seen, 0).astype(int).tolist()) if len(seen) else _SKIN
        picture.paste(colour, mask=masks[kind].convert("L").filter(ImageFilter.MaxFilter(5)))
    figure = np.array(Image.fromarray(parts != Part.BACKGROUND).getbbox()).reshape(2, 2)
    for kind, place in PLACES.items():
        if not ((item := {**pieces, **changes}.get(kind)) and (piece := cut(item))):
            continue
        usual = (figure[0] + np.reshape(place, (2, 2)) * (figure[1] - figure[0])).ravel()
        box = masks[kind].getbbox()
        is_covered = kind == "upper" and "outer" in pieces and kind in changes
        left, top, right, bottom = usual.astype(int).tolist() if is_covered or not box else box
        tallest = _MOST_STRETCH * piece.height * (right - left) / piece.width
        piece = piece.resize((right - left, max(1, int(min(bottom - top, tallest)))))
        picture.paste(piece, (left, bottom - piece.height if kind == "shoes" else top), piece)
    return jpeg_bytes(picture, 92)


def changes_of(restyling: Restyling) -> Changes:
    """Return what takes the place of each kind that a restyling touches."""
    return {item.kind: c.new for c in restyling.changes if (item := c.new or c.old)}


def cases(book: Lookbook, sources: Mapping[str, Lookbook | None], split: str) -> Iterator[Case]:
    """Yield a case for each photo and source, with a random style that does not lead in it."""
    random = np.random.default_rng(0)
    rows = book.rows_of([book.picture_at(photo.path.name) or "" for photo in ccp_photos(split)])
    outfits = map(book.outfit, random.permutation(book.distinct(rows)))
    for outfit in [outfit for outfit in outfits if is_whole_figure(outfit)][:PHOTOS]:
        others = [style for style in book.styles if style.column != outfit.theta.argmax()]
        before = b""
        for name, source in sources.items():
            style = others[random.integers(len(others))]
            ours = Stylist(book, source).restyle(outfit, style)
            before, methods = before or dressed(ours.worn, {}), {}
            if first := changes_of(ours.first(1)):
                (kind,), rack = first, stock_of(source or book, book.scheme, not source).sample
                is_other = rack.digests != outfit.digest.encode()
                options = np.flatnonzero((rack.kinds == KINDS.index(kind)) & is_other)
                typical = options[rack.theta[options, style.column].argmax()]
                methods = {
                    "Ours, by default": changes_of(ours),
                    "Ours, one change": first,
                    "The style's most typical piece of that kind": {kind: rack.item(typical)},
                    "A random piece of that kind": {kind: rack.item(random.choice(options))},
                }
            after = {method: dressed(ours.worn, changes) for method, changes in methods.items()}
            yield Case(name, style, before, after, float(ours.after[style.column]))
        cut.cache_clear()


def write_sheet(offered: list[Case], file: Path) -> None:
    """Write the first cases' pictures, two cases to a row: before, and then by each method."""
    strips = [[case.before, *case.after.values()] for case in offered[:_SHEET_CASES]]
    (width, height), columns = _SHEET_TILE, 2 * len(strips[0])
    sheet = Image.new("RGB", (width * columns, height * -(-len(strips) // 2)), "white")
    for number, picture in enumerate(picture for strip in strips for picture in strip):
        row, column = divmod(number, columns)
        tile = ImageOps.fit(Image.open(io.BytesIO(picture)), _SHEET_TILE)
        sheet.paste(tile, (column * width, row * height))
    sheet.save(file)


def main(is_dev: bool, sheet: Path | None) -> None:
    shop, sample = indexed("outfits"), Collection()
    book = sample.lookbook()
    sources = {"the sample's other photos": None, "a shop's products": shop.lookbook()}
    asked = list(cases(book, sources, "validation" if is_dev else "test"))
    offered = [case for case in asked if case.after]
    if sheet:
        write_sheet(offered, sheet)
    pictures = list(dict.fromkeys(p for c in offered for p in (c.before, *c.after.values())))
    # A picture in which no outfit is found has none of any style.
    theta = {
        picture: book.scheme.outfits({"": read})[""].theta if read else np.zeros(len(book.styles))
        for picture, read in zip(pictures, analyse(pictures), strict=True)
    }
    columns = np.array([case.style.column for case in offered])
    names, each = np.array([case.source for case in offered]), np.arange(len(offered))
    before = np.array([theta[case.before] for case in offered])[each, columns]
    table = []
    for method in offered[0].after:
        after = np.array([theta[case.after[method]] for case in offered])
        gains = after[each, columns] - before
        leads = (after.argmax(1) == columns) & after.any(1)
        overall = (with_interval(np.mean, x) for x in (gains > 0, gains >= CLEARLY, gains, leads))
        by_source = (float(np.mean(gains[names == name] > 0)) for name in sources)
        table.append([method, *overall, *by_source, np.count_nonzero(gains > 0) / len(asked)])
    header = ["method", "the share rises", f"by {CLEARLY} or more", "mean gain", "the style leads"]
    show(
        f"The {len(offered)} of {len(asked)} cases in which we offered a change, read anew",
        [*header, *(f"rises, from {name}" for name in sources), "rises, of all cases"],
        table,
    )
    read = np.mean([theta[case.after["Ours, by default"]][case.style.column] for case in offered])
    predicted = np.mean([case.predicted for case in offered])
    print(f"\nBy default we predicted a mean share of {predicted:.2f}, and {read:.2f} was read.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--sheet", type=Path)
    options = parser.parse_args()
    main(options.dev, options.sheet)
