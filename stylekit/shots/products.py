"""Finds the photos of each product, by the user's table or by a folder per product."""

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Copies
from stylekit.core.ranking import Flags, Rows
from stylekit.filters.listing import FileIndex, ShownFiles
from stylekit.tables.pairing import PhotoName
from stylekit.tables.table import EMPTY, Table


def find_products(
    index: FileIndex, table: Table | None, by_folder: bool, picture_of: Rows
) -> tuple[Rows, Flags]:
    """Return, for every outfit, the row that stands for its product, and whether it is of one.

    `picture_of` gives each outfit the row that stands for its near copies. Photos belong together
    if they are of exactly the same products. So a size chart that several products share joins
    none of them, while the photos that three sizes with a code each share are one group.
    """
    products = _products_of_entries(index, table, by_folder)
    pictures = picture_of[index.entries.rows[products != EMPTY]]
    span = int(products.max(initial=0)) + 1
    pictures, products = np.divmod(np.unique(pictures * span + products[products != EMPTY]), span)
    # A set of products is known by the sum of a random 64-bit number for each.
    numbers = np.random.default_rng(0).integers(2**64, size=span, dtype=np.uint64)
    sums = np.zeros(len(picture_of), np.uint64)
    np.add.at(sums, pictures, numbers[products])
    listed = np.flatnonzero(sums)
    _, firsts, group, sizes = np.unique(sums[listed], True, True, True)
    labels, is_product = np.arange(len(picture_of)), np.zeros(len(picture_of), bool)
    labels[listed] = listed[firsts][group]
    # A row with one photo, and with no code or price, may be a mere note on a camera roll.
    is_shop = by_folder or bool(table and (table.role("product") or table.role("price")))
    is_product[listed] = is_shop | (sizes[group] > 1)
    return labels[picture_of], is_product[picture_of]


def part_listed_shots(index: FileIndex, table: Table, copies: Copies) -> NDArray[np.int32]:
    """Return `Copies.original`, with the photos that one product lists by different names apart.

    A mirror image or a crop is a near copy, but a shop that lists it means it as another shot.
    The sizes that a server made of one name stay copies.
    """
    original, entries = copies.original, index.entries
    has_copies = np.bincount(original, minlength=len(original))[original] > 1
    listed = np.flatnonzero(has_copies[entries.rows] & (entries.records != EMPTY))
    listed = listed[np.argsort(index.places_in_table[entries.files[listed]], kind="stable")]
    rows, products = entries.rows[listed].tolist(), table.products[entries.records[listed]].tolist()
    numbers: dict[tuple[int, int], dict[str, int]] = {}  # of each name, by picture and product
    shot: dict[int, int] = {}
    for row, product, path in zip(rows, products, index.paths(entries.files[listed]), strict=True):
        name, known = PhotoName.of(path), numbers.setdefault((original[row], product), {})
        shot.setdefault(row, known.setdefault((name.unsized() or name).stem, len(known)))
    if not any(shot.values()):
        return original
    labels = original.astype(np.int64)
    labels[list(shot)] += len(labels) * np.array(list(shot.values()))
    _, firsts, group = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[group].astype(np.int32)


def records_of_product(files: ShownFiles, row: int) -> list[int]:
    """Return the table's rows for all selected shots of an outfit, such as a product's sizes."""
    entries = files.entries[files.groups == files.shots.group[row]]
    return np.setdiff1d(files.index.entries.records[entries], [EMPTY]).tolist()


def _products_of_entries(index: FileIndex, table: Table | None, by_folder: bool) -> Rows:
    """Return a number for each entry's product, or EMPTY. A declared folder overrules the table."""
    records = index.entries.records
    products = np.append(table.products, EMPTY)[records] if table else records
    if not by_folder:
        return products
    folders, folder_of = index.parents
    # The top folder, and one that has others inside it, is a shop or a department.
    outer = {"", *(name[: name.rfind("/") + 1] for name in index.folders.names)}
    is_product = np.array([folder not in outer for folder in folders], bool)[folder_of]
    return np.where(is_product, products.max(initial=0) + 1 + folder_of, products)
