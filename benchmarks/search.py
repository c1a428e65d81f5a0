"""The whole call that the Match page makes, with the indexes and with exact scans in their place.

python -m benchmarks.search [OUTFITS]

The collection is made once, in the cache. A million outfits take 7 GB.

Times are medians for 20 results with their tiles, once the indexes are loaded. Reading the tiles is
over half of a piece's time, and a new sentence waits for its text vector. Up to 20,000 allowed
looks, our search is itself the exact one.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.common import cache, seconds, show
from benchmarks.crowds import crowd
from stylekit import Collection, Selection
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import top_k
from stylekit.index.hnsw import StyleSearch
from stylekit.index.nearest import LookSearch
from stylekit.searching import Query, Results, sentence

RESULTS, QUERIES = 20, 40
PIECES = ("outer", "upper", "lower", "shoes")
OF_WORDS = """no black; jeans without a jacket; black coat without a hat; skirt or dress; no heels;
black shirt with white trousers; anything but jeans; floral dress; top, trousers, no bag;
boots; blue jeans and sneakers; white top; no patterns; sunglasses, no hat; long sleeves;
brown shoes"""
OF_LOOKS = """wedding guest; cosy winter day; edgy, no dress; job interview; beach holiday;
70s disco; minimalist, no black; sporty; elegant dress; ripped jeans; leather boots; bohemian skirt;
punk; pastel colours; tailored trousers; rainy day"""


def without_indexes(collection: Collection) -> Collection:
    snapshot = collection.lookbook().snapshot
    snapshot.look_search = LookSearch(snapshot.fit.features.looks)
    snapshot.style_search = StyleSearch.exact(snapshot.fit.theta)
    for search in map(snapshot.piece_search, PIECES):
        search.index = replace(search.index, centres=search.index.centres[:1])  # one is read whole
    return collection


def give_tiles(collection: Collection, rows: set[int]) -> None:
    """Only the outfits that are found get a thumbnail, since a million would take 20 GB."""
    (model,), book = Collection().lookbook().tiles(np.array([0])), collection.lookbook()
    with book.snapshot.database.transaction():
        for row in rows:
            book.snapshot.images.put_thumbnail(book.digests[row].decode(), model.photo or b"-")


def timed(
    collection: Collection, selection: Selection, queries: Sequence[Query], is_new: bool
) -> tuple[float, list[set[int]]]:
    """The median in milliseconds, and what was found. The first round loads what it needs."""

    def call(query: Query) -> set[int]:
        return {hit.row for hit in Results(collection.lookbook(selection), query)[:RESULTS]}

    found, times = list(map(call, queries)), []
    give_tiles(collection, set().union(*found))
    for query in queries:
        if is_new:
            sentence.encoded.cache_clear()
        times.append(seconds(call, query))
    return 1000 * float(np.median(times)), found


def main(outfits: str = "1000000") -> None:
    os.environ["STYLEKIT_HOME"] = str(cache("crowds"))
    sample = Collection().lookbook()
    real = [sample.outfit(row) for row in sample.shown]
    asked, ours = real[:QUERIES], crowd(int(outfits), [own.analysis for own in real[QUERIES:]])
    exact = without_indexes(Collection(ours.name))
    by_piece = [
        Query(outfit=own, piece=worn[at % len(worn)])
        for at, own in enumerate(asked)
        if (worn := [region for region in PIECES if region in own.analysis.pieces])
    ]
    by_words, by_look = ([Query(text) for text in own.split(";")] for own in (OF_WORDS, OF_LOOKS))
    kinds = {
        "Photo": [Query(outfit=own) for own in asked],
        "Piece": by_piece,
        "Sentence of known words": by_words,
        "Free sentence, asked again": by_look,
        "Free sentence, new": by_look,
    }
    filters = {
        "none": Selection(),
        "a style": ours.select(f"style={ours.lookbook().by_share[3].name}"),
        "ten folders": ours.select(*(f"folder={number}" for number in range(10))),
        "a folder": ours.select("folder=0"),
    }
    rows = []
    for name, selection in filters.items():
        share = len(ours.lookbook(selection).shown) / int(outfits)
        for kind, queries in kinds.items():
            if (is_new := kind.endswith("new")) and share < 1:
                continue
            (fast, found), (slow, truth) = (
                timed(c, selection, queries, is_new) for c in (ours, exact)
            )
            recall = np.mean([len(a & b) / len(b) for a, b in zip(found, truth, strict=True) if b])
            rows.append(
                [
                    f"{name}, {share:.1%}",
                    kind,
                    recall,
                    *(f"{x:.1f}" for x in (fast, slow, slow / fast)),
                ]
            )
    header = ["filter", "query", f"recall@{RESULTS}", "ours, ms", "exact, ms", "times faster"]
    show(f"{int(outfits):,} outfits", header, rows)
    floats = unpack_looks(ours.lookbook().looks)
    scan = min(seconds(lambda: top_k(floats @ floats[0], RESULTS)) for _ in range(5))
    print(f"One scan of the looks as float32 ({floats.nbytes / 1e9:.1f} GB): {1000 * scan:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
