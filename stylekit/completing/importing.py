"""Reads a table of outfits, with a row for each piece, into pieces of a collection."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from stylekit.core.items import ItemKey
from stylekit.core.outfit import region_called
from stylekit.core.pieces import DRESS, KINDS, LOWER, WHOLE
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.store.outfits import MOST_PIECES
from stylekit.tables.attaching import table_file
from stylekit.tables.cells import text_of
from stylekit.tables.pairing import PhotoNames
from stylekit.tables.sheets import Sheet, read_sheets
from stylekit.tables.table import normalised_name

_NEEDED = ("outfit", "file")
_TOO_FEW = "its outfit has fewer than two pieces that can be used"
_TOO_MANY = f"its outfit has more than {MOST_PIECES} pieces"


class UnusedRow(NamedTuple):
    """A row of the table that gave no piece, or a name in it that gave none."""

    line: int  # its number in the file
    file: str
    why: str


@dataclass(frozen=True)
class ImportedOutfits:
    """The different outfits of a table, in its order, and the rows that could not be used."""

    outfits: list[tuple[ItemKey, ...]]
    summary: str
    unused: list[UnusedRow]


class _Piece(NamedTuple):
    """A piece that a row of the table names."""

    line: int
    file: str
    outfit: str
    row: int  # of the lookbook
    region: str
    is_one_of_several: bool  # the row gave no region, and its photo has other pieces


def read_outfits(
    file: str | os.PathLike[str] | tuple[str, bytes], lookbook: Lookbook
) -> ImportedOutfits:
    """Read a CSV or Excel file with the columns outfit, file and, if wanted, region.

    `file` is a path or (name, content). Its rows may name any photo of the whole collection. With
    no region, a photo stands for its largest piece. Nothing is stored.
    """
    _, data = file if isinstance(file, tuple) else table_file(Path(file).expanduser())
    sheet, *other_sheets = _sheets_of_outfits(read_sheets(data))
    results = list(_pieces_in(sheet, lookbook))
    unused = [result for result in results if isinstance(result, UnusedRow)]
    groups, misfits = _grouped((r for r in results if isinstance(r, _Piece)), lookbook)
    if not groups:
        raise _nothing_usable(unused or misfits, sheet, lookbook)

    outfits: dict[frozenset[ItemKey], tuple[ItemKey, ...]] = {}
    for group in groups:
        keys = [ItemKey(lookbook.name, lookbook.digests[p.row].decode(), p.region) for p in group]
        outfits.setdefault(frozenset(keys), tuple(keys))
    unused = sorted([*unused, *misfits])
    pieces = {key for keys in outfits for key in keys}
    sentences = [f"Read {count(len(outfits), 'outfit')}, made of {count(len(pieces), 'piece')}."]
    if repeats := len(groups) - len(outfits):
        sentences.append(f"Passed over {count(repeats, 'repeated outfit')}.")
    if several := {piece.row for group in groups for piece in group if piece.is_one_of_several}:
        sentences.append(f"Took the largest of several pieces in {count(len(several), 'photo')}.")
    if lines := {row.line for row in unused}:
        sentences.append(f"{count(len(lines), 'row')} named something that could not be used.")
    if other_sheets:
        sentences.append(f"Only the sheet {sheet.name!r} was read.")
    return ImportedOutfits(list(outfits.values()), " ".join([*sentences, *sheet.notes]), unused)


def _sheets_of_outfits(sheets: list[Sheet]) -> list[Sheet]:
    """Return the sheets that have the needed columns, or refuse if none has."""

    def lacking(sheet: Sheet) -> list[str]:
        return [name for name in _NEEDED if name not in map(normalised_name, sheet.header)]

    nearest = min(sheets, key=lambda sheet: len(lacking(sheet)))
    if names := lacking(nearest):
        raise StylekitError(
            f"That table has no column {' or '.join(map(repr, names))}. It has "
            f"{', '.join(map(repr, nearest.header))}. It needs a row for each piece, with the "
            "outfit's name or number under 'outfit' and the photo's name under 'file'."
        )
    return [sheet for sheet in sheets if not lacking(sheet)]


def _texts(sheet: Sheet, name: str) -> list[str]:
    """Return a column's cells as text. A column that the sheet lacks reads as empty."""
    names = list(map(normalised_name, sheet.header))
    if name not in names:
        return [""] * len(sheet.rows)
    return list(map(text_of, sheet.cells(names.index(name))))


def _pieces_in(sheet: Sheet, lookbook: Lookbook) -> Iterator[_Piece | UnusedRow]:
    """Yield each piece that a row names, or why it names none."""
    files = lookbook.snapshot.file_index.store.named()
    rows = lookbook.snapshot.fit.index.find([digest for _, digest in files]).tolist()
    outfits, cells, regions = (_texts(sheet, name) for name in (*_NEEDED, "region"))
    found = PhotoNames(files).find(cells, "file")
    for (line, _), outfit, cell, typed in zip(sheet.rows, outfits, cells, regions, strict=True):
        if not (outfit and cell):
            yield UnusedRow(line, cell, f"it names no {'photo' if outfit else 'outfit'}")
            continue
        for name, why in found.unpaired.get(cell, {}).items():
            yield UnusedRow(line, name, why)
        for row in dict.fromkeys(rows[file] for file in found.files.get(cell, ())):
            try:
                yield _Piece(line, cell, outfit.casefold(), row, *_region(lookbook, row, typed))
            except StylekitError as error:
                yield UnusedRow(line, cell, str(error))


def _region(lookbook: Lookbook, row: int, typed: str) -> tuple[str, bool]:
    """Return the region that is meant, and whether it was picked as the largest of several."""
    if row < 0:
        raise StylekitError("no clothes have been read in that photo")
    pieces = lookbook.features.pieces
    kinds, areas = pieces.kinds[pieces.span(row)].tolist(), pieces.areas[pieces.span(row)]
    if kinds == [WHOLE]:
        raise StylekitError("that photo's pieces have not been read; rescan the collection")
    regions = [KINDS[LOWER if kind == DRESS else kind] for kind in kinds]
    if not typed:
        return regions[areas.argmax()], len(regions) > 1
    if typed.casefold() in regions:  # which spares reading the analysis
        return typed.casefold(), False
    outfit = lookbook.outfit(row)
    try:
        return region_called(typed, outfit), False
    except StylekitError:
        raise StylekitError(f"that photo has no {typed!r}, only {', '.join(regions)}") from None


def _grouped(
    pieces: Iterable[_Piece], lookbook: Lookbook
) -> tuple[list[list[_Piece]], list[UnusedRow]]:
    """Return the pieces of each outfit, and the rows of those that have too few or too many."""
    by_outfit = defaultdict(list)
    for piece in pieces:
        by_outfit[piece.outfit].append(piece)
    groups, misfits = [], list[UnusedRow]()
    for named in by_outfit.values():
        distinct: dict[tuple[int, str], _Piece] = {}
        for piece in named:  # near copies, such as a photo's sizes, show one piece
            distinct.setdefault((lookbook.copies.original[piece.row], piece.region), piece)
        if 2 <= len(distinct) <= MOST_PIECES:
            groups.append(list(distinct.values()))
        else:
            why = _TOO_FEW if len(distinct) < 2 else _TOO_MANY
            misfits += dict.fromkeys(UnusedRow(piece.line, piece.file, why) for piece in named)
    return groups, misfits


def _nothing_usable(unused: list[UnusedRow], sheet: Sheet, lookbook: Lookbook) -> StylekitError:
    """Return the error for a table that gave no outfit, with the commonest cause."""
    why, rows = Counter(row.why for row in unused).most_common(1)[0]
    first = next(row for row in unused if row.why == why)
    where = f"Row {first.line} ({first.file!r})" if first.file else f"Row {first.line}"
    others = f" The same goes for {rows - 1:,} more." if rows > 1 else ""
    problem = f"That table has no outfit of 2 to {MOST_PIECES} pieces from {lookbook.name!r}."
    return StylekitError(" ".join([problem, f"{where}: {why}.{others}", *sheet.notes]))
