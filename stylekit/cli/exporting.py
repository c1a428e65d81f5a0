"""Writing readings as JSON lines, CSV and masks."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from PIL import Image

from stylekit.core.analysis import REGIONS, empty_mask
from stylekit.core.reading import Reading
from stylekit.core.spreadsheets import beside, cell_of
from stylekit.core.wording import label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook


def write_json_line(reading: Reading, lookbook: Lookbook, out: TextIO, every_word: bool) -> None:
    out.write(json.dumps(reading.to_json(every_word) | {"style": _style(reading, lookbook)}) + "\n")


def write_jsonl(readings: Iterable[Reading], lookbook: Lookbook, out: TextIO) -> None:
    """A collection's files, which unlike other photos can be copies of each other."""
    for reading in readings:
        taken = reading.taken.when if reading.taken else None
        own: dict[str, object] = {
            "style": _style(reading, lookbook),
            "copy_of": reading.copy_of,
            "taken": taken,
        }
        own["columns"] = lookbook.files.cells(reading.path)
        out.write(json.dumps(reading.to_json() | own) + "\n")


def write_styles(lookbook: Lookbook, out: TextIO) -> None:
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
    style = lookbook.style_of(reading.outfit.theta) if reading.outfit else None
    return style.name if style else None


def write_csv(readings: Iterable[Reading], lookbook: Lookbook, out: TextIO) -> None:
    """A column of words per region, a column per style in the order of theta, and the table's."""
    styles = [style.name for style in lookbook.styles]
    writer, header = csv.writer(out), ["path", "status", "reason", "style", *REGIONS]
    header += ["copy_of", "taken", *styles]
    own = [column.name for column in lookbook.table.columns] if lookbook.table else []
    writer.writerow(map(cell_of, [*header, *beside(header, own)]))
    for reading in readings:
        words, shares = [""] * (1 + len(REGIONS)), [""] * len(styles)
        if outfit := reading.outfit:
            words = [
                cell_of(_style(reading, lookbook) or ""),
                *(
                    cell_of("; ".join(label(w) for w in outfit.words if w.region == r))
                    for r in REGIONS
                ),
            ]
            shares = [f"{share:.6f}" for share in outfit.theta]
        path, reason, copy_of = (
            cell_of(text or "") for text in (reading.path, reading.reason, reading.copy_of)
        )
        taken = reading.taken.when if reading.taken else ""
        cells = map(cell_of, map(lookbook.files.cells(reading.path).get, own))
        writer.writerow([path, reading.status, reason, *words, copy_of, taken, *shares, *cells])


def mask_paths(photos: Sequence[str], folder: Path) -> dict[str, Path]:
    """Where each photo's mask will go. Refuses to replace any file but an earlier mask."""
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
    if reading.image_size and not reading.reason:
        draw = reading.outfit.analysis.mask if reading.outfit else empty_mask
        draw(reading.image_size).save(path, bits=8)


def _is_mask(path: Path) -> bool:
    ours = empty_mask((1, 1)).getpalette() or []
    with suppress(OSError), Image.open(path) as image:
        return (image.getpalette() or [])[: len(ours)] == ours
    return False
