"""Writing readings as JSON lines, CSV and masks."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np
from PIL import Image

from stylekit.core.analysis import ACCEPTED, REGIONS, empty_mask
from stylekit.core.lines import (
    OutfitArrays,
    joined_by_outfit,
    json_line,
    outfit_fields,
    shares_as_text,
    status_of,
)
from stylekit.core.reading import Reading
from stylekit.core.spreadsheets import TABLE_FORMATS, csv_cells, csv_lines, distinct_names
from stylekit.core.wording import label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.exports import batches
from stylekit.tables.table import EMPTY


def write_json_line(reading: Reading, lookbook: Lookbook, out: TextIO, every_word: bool) -> None:
    """Write one photo's reading and its leading style as a line of JSON."""
    style = lookbook.style_of(reading.outfit.theta) if reading.outfit else None
    out.write(reading.json_line({"style": style.name if style else None}, every_word))


def write_export(lookbook: Lookbook, ending: str, tidy: str | None, out: BinaryIO) -> None:
    """Write a line per file, or else the tidy table of "outfits" or of "words"."""
    if not tidy and ending in _FILE_WRITERS:
        for text in _FILE_WRITERS[ending](lookbook):
            out.write(text.encode())
        return
    from stylekit.lookbook import frames  # the other commands start without pandas

    table_format = TABLE_FORMATS[ending]
    if not table_format.is_text and out.isatty():
        raise StylekitError(
            f"{table_format.title} is not text. Send it to a file: add > outfits.{ending}"
        )
    table_format.write(frames.table_parts(lookbook, tidy == "words"), out)


def _files_as_jsonl(lookbook: Lookbook) -> Iterator[str]:
    """Yield a line per file of a collection. Unlike other photos, these can be copies."""
    columns = lookbook.table.columns if lookbook.table else []
    names = [column.name for column in columns]
    values = [np.array([*column.values, None], object) for column in columns]
    for batch in batches(lookbook):
        records, outfits = batch.records(), batch.by_file(outfit_fields(batch.outfits()), "")
        cells = [v[column.codes_at(records)] for v, column in zip(values, columns, strict=True)]
        lines = []
        for file, outfit, style, record, *row in zip(
            batch.files, outfits, batch.styles(), records.tolist(), *cells, strict=True
        ):
            more = {
                "style": style,
                "copy_of": file.copy_of,
                "shot_of": file.shot_of,
                "taken": file.taken.when if file.taken else None,
                "columns": {} if record == EMPTY else dict(zip(names, row, strict=True)),
            }
            lines.append(json_line(file.path, file.reason, outfit, more))
        yield "".join(lines)


def _files_as_csv(lookbook: Lookbook) -> Iterator[str]:
    """Yield a row per file: words by region, shares in the order of theta, and the table's row."""
    styles = [style.name for style in lookbook.styles]
    header = ["path", "status", "reason", "style", *REGIONS, "copy_of", "shot_of", "taken"]
    header += styles
    columns = lookbook.table.columns if lookbook.table else []
    header += distinct_names(header, (column.name for column in columns))
    yield csv_lines([[name] for name in csv_cells(header)])
    values = [np.array(csv_cells([*column.values, None]), object) for column in columns]
    for batch in batches(lookbook):
        files, outfits, records = batch.files, batch.outfits(), batch.records()
        statuses = map(status_of, batch.has_outfit.tolist(), (file.reason for file in files))
        texts: list[Sequence[str | None]] = [
            [file.path for file in files],
            list(statuses),
            [file.reason for file in files],
            batch.styles(),
            *(batch.by_file(_words_of(outfits, region), "") for region in REGIONS),
            [file.copy_of for file in files],
            [file.shot_of for file in files],
            [file.taken.when if file.taken else None for file in files],
        ]
        shares = batch.by_file(shares_as_text(outfits.theta, ","), "," * (len(styles) - 1))
        cells = [v[column.codes_at(records)] for v, column in zip(values, columns, strict=True)]
        yield csv_lines([*map(csv_cells, texts), shares, *cells])


def _words_of(outfits: OutfitArrays, region: str) -> list[str]:
    """Return each outfit's accepted words of a region, as in "black; leather; jacket"."""
    columns = [column for column, word in enumerate(outfits.words) if word.region == region]
    labels = np.array([label(outfits.words[column]) for column in columns], object)
    rows, words = np.nonzero(outfits.probabilities[:, columns] >= ACCEPTED)
    return joined_by_outfit(labels[words].tolist(), rows, len(outfits.theta), "; ")


# The formats that have a line per file. `export` writes a tidy table in any other.
_FILE_WRITERS = {"jsonl": _files_as_jsonl, "csv": _files_as_csv}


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
