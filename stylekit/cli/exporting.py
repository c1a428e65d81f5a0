"""Writing readings as JSON lines, CSV and masks."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from PIL import Image

from stylekit.core.analysis import REGIONS, empty_mask
from stylekit.core.reading import Reading
from stylekit.core.spreadsheets import distinct_names, write_csv
from stylekit.core.wording import label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook


def write_json_line(reading: Reading, lookbook: Lookbook, out: TextIO, every_word: bool) -> None:
    """Write one photo's reading and its leading style as a line of JSON."""
    out.write(json.dumps(reading.to_json(every_word) | {"style": _style(reading, lookbook)}) + "\n")


def _write_files_as_jsonl(readings: Iterable[Reading], lookbook: Lookbook, out: TextIO) -> None:
    """Write a line per file of a collection. Unlike other photos, these can be copies."""
    for reading in readings:
        line = reading.to_json() | {
            "style": _style(reading, lookbook),
            "copy_of": reading.copy_of,
            "taken": reading.taken.when if reading.taken else None,
            "columns": lookbook.files.cells(reading.path),
        }
        out.write(json.dumps(line) + "\n")


def _write_files_as_csv(readings: Iterable[Reading], lookbook: Lookbook, out: TextIO) -> None:
    """Write a row per file: words by region, shares in the order of theta, and the table's row."""
    styles = [style.name for style in lookbook.styles]
    header = ["path", "status", "reason", "style", *REGIONS, "copy_of", "taken", *styles]
    columns = [column.name for column in lookbook.table.columns] if lookbook.table else []
    write_csv([[*header, *distinct_names(header, columns)]], out)
    for reading in readings:
        words, shares = [""] * len(REGIONS), [""] * len(styles)
        if outfit := reading.outfit:
            words = ["; ".join(label(w) for w in outfit.words if w.region == r) for r in REGIONS]
            shares = [f"{share:.6f}" for share in outfit.theta]
        basics = reading.path, reading.status, reading.reason, _style(reading, lookbook)
        taken = reading.taken.when if reading.taken else ""
        cells = map(lookbook.files.cells(reading.path).get, columns)
        write_csv([[*basics, *words, reading.copy_of, taken, *shares, *cells]], out)


# The formats that have a line per file. `export` writes a tidy table in any other.
FILE_WRITERS = {"jsonl": _write_files_as_jsonl, "csv": _write_files_as_csv}


def write_styles(lookbook: Lookbook, out: TextIO) -> None:
    """Write a line of JSON for each style, in the order of theta."""
    for style in lookbook.styles:
        words = [
            word._asdict() | {"share": round(share, 4), "overall": round(overall, 4)}
            for word, share, overall in lookbook.galleries.telling_words(style)
        ]
        line = {
            "id": style.id,
            "name": style.name,
            "subtitle": lookbook.galleries.subtitle(style),
            "origin": style.origin,
            "share": round(style.share, 6),
            "size": style.size,
            "stability": style.stability,
            "words": words,
        }
        out.write(json.dumps(line) + "\n")


def _style(reading: Reading, lookbook: Lookbook) -> str | None:
    """Return the name of the style that leads in a photo, if one does."""
    style = lookbook.style_of(reading.outfit.theta) if reading.outfit else None
    return style.name if style else None


def mask_paths(photos: Sequence[str], folder: Path) -> dict[str, Path]:
    """Return where each photo's mask will go. Refuse to replace any file but an earlier mask."""
    paths = {photo: folder / f"{Path(photo).stem}.png" for photo in photos}
    for name, uses in Counter(path.name.casefold() for path in paths.values()).items():
        if uses > 1:
            raise StylekitError(
                f"{uses} photos would have their mask written to {name}. Describe them one at a "
                "time, with different --masks folders."
            )
    for path in paths.values():
        if path.exists() and not _is_mask(path):
            raise StylekitError(f"A mask would replace {path}. Choose another --masks folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return paths


def write_mask(reading: Reading, path: Path) -> None:
    """Write a readable photo's mask as a PNG, which is empty if the photo shows no outfit."""
    if reading.image_size and not reading.reason:
        draw = reading.outfit.analysis.mask if reading.outfit else empty_mask
        draw(reading.image_size).save(path, bits=8)


def _is_mask(path: Path) -> bool:
    """Tell whether a file is an image with the palette of our masks."""
    ours = empty_mask((1, 1)).getpalette() or []
    with suppress(OSError), Image.open(path) as image:
        return (image.getpalette() or [])[: len(ours)] == ours
    return False
