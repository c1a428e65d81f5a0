"""Finds what goes with a piece: outfits that wear one like it, and pieces that complete it."""

from dataclasses import replace
from itertools import islice

import numpy as np

from stylekit.collection import Collection
from stylekit.completing.affinity import Affinity
from stylekit.core.analysis import Part
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import is_in_full_view, is_whole_figure, pieces_of, region_called
from stylekit.core.ranking import RowMask, Rows
from stylekit.errors import StylekitError
from stylekit.index.reranking import CANDIDATES, rank_matches
from stylekit.lookbook import Lookbook
from stylekit.searching import Hit, Query, Results, piece_vector
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.products import is_shop, products_of
from stylekit.searching.sentence import Sentence
from stylekit.vision.analyser import require_current_nets

_COMPLETING = ("upper", "lower", "outer", "shoes", "bag")
_HALVES = ("upper", "lower")
_SIMILAR_PIECES = 3  # for each outfit that is shown
_FEWEST_PAIRS, _MOST_PAIRS = 1000, 20_000
_VARIED = 0.35
_LEAST_ALIKE = 0.5  # a cosine that few pieces of another article reach


def how_it_is_worn(lookbook: Lookbook, query: Query, count: int) -> list[Hit]:
    """Return varied outfits that have a piece like the query's. Its text is not used."""
    results = Results(lookbook, replace(query, text=""))
    assert query.outfit
    rows = results.rows(min(results.full, max(CANDIDATES, _SIMILAR_PIECES * count)))
    whole = (row for row in rows if is_whole_figure(lookbook.outfit(row)))
    rows = np.fromiter(islice(whole, _SIMILAR_PIECES * count), np.int64)
    vectors = lookbook.snapshot.piece_search(results.piece).vectors(rows)
    same_piece = vectors @ piece_vector(query.outfit, results.piece)
    rows, same_piece = rows[same_piece >= _LEAST_ALIKE], same_piece[same_piece >= _LEAST_ALIKE]
    looks = unpack_looks(lookbook.looks[rows])
    return results.hits(rows[rank_matches(0 * same_piece, same_piece, looks, _VARIED, count)])


def completions(source: Lookbook, query: Query, count: int) -> dict[str, list[Hit]]:
    """Return, by region, the pieces of `source` that go with the query's. Its text narrows them."""
    if not (outfit := query.outfit):
        raise StylekitError("Give a photo and the piece of it that is meant.")
    given = region_called(query.piece, outfit)
    is_dress, vector = pieces_of(outfit)[given] == Part.DRESS, piece_vector(outfit, given)
    others, by_region = source.others(outfit), {}
    for region in _COMPLETING:
        if region == given or (is_dress and region in _HALVES):
            continue
        search, affinity = source.snapshot.piece_search(region), affinity_of(source, given, region)
        sentence = Sentence(query.text, source, [region if region != "bag" else "global"])
        flags = sentence.meeting_all(others).flags & search.has_piece
        if is_shop(source):
            flags &= products_of(source).may_be_in(region)
        if region == "upper" or (region == "lower" and given == "upper"):
            for dress in lexicon_of(tuple(source.words)).in_region(region).unless:
                flags &= ~source.has_word(dress)
        rows = search.nearest(
            affinity.direction(vector), max(CANDIDATES, 3 * count), RowMask(flags)
        )
        vectors = search.vectors(rows)
        scores = affinity.scores(vector, vectors)
        ranked = rows[rank_matches(scores, 0 * scores, vectors, 0, len(rows))]
        shown = (row for row in ranked if _can_complete(source, row, region, given))
        rows = np.fromiter(islice(shown, count), np.int64)
        hits = zip(rows.tolist(), source.tiles(rows, sentence.records), strict=True)
        by_region[region] = [
            Hit(row, tile, [], [], region, sentence.parsed.unchecked) for row, tile in hits
        ]
    return {region: hits for region, hits in by_region.items() if hits}


def _can_complete(source: Lookbook, row: int, region: str, given: str) -> bool:
    """Tell whether a piece may be offered for one in the region `given`.

    It must be in full view. A dress is offered once, as a bottom, and not for a top.
    """
    outfit, is_for_sale = source.outfit(row), bool(source.about(row).price)
    is_dress = pieces_of(outfit).get(region, Part.DRESS) == Part.DRESS
    return is_in_full_view(outfit, region, is_for_sale) and not (
        is_dress and "upper" in (region, given)
    )


def affinity_of(lookbook: Lookbook, given: str, other: str) -> Affinity:
    """Learn which pieces of the region `other` are worn with which of the region `given`.

    It learns from the collection's outfits, or from the sample's if few have both pieces.
    """
    rows = _with_both(lookbook.whole, given, other)
    if len(rows) < _FEWEST_PAIRS or given == "accessory":
        require_current_nets(lookbook.model)  # which are the sample's
        lookbook = Collection().lookbook()
        # Outfits have no vector for such as a watch, so it goes by the nearest thing.
        given = given if given != "accessory" else "bag" if other != "bag" else "hat"
        rows = _with_both(lookbook, given, other)
    return learn_affinity(lookbook, rows[:_MOST_PAIRS], given, other)


def learn_affinity(lookbook: Lookbook, rows: Rows, given: str, other: str) -> Affinity:
    """Fit an affinity between two regions to the outfits in `rows`."""
    first, second = (
        lookbook.snapshot.piece_search(region).vectors(rows) for region in (given, other)
    )
    pairs = first.any(1) & second.any(1) & (first != second).any(1)  # a dress is no pair
    return Affinity.fit(first[pairs], second[pairs])


def _with_both(lookbook: Lookbook, *regions: str) -> Rows:
    """Return the rows of the outfits that have a piece in both regions."""
    first, second = (lookbook.snapshot.piece_search(region).has_piece for region in regions)
    return np.flatnonzero(first & second & lookbook.mask.flags)
