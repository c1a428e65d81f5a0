"""Finds what goes with a piece: outfits that wear one like it, and pieces that complete it."""

from dataclasses import replace
from itertools import islice

import numpy as np

from stylekit.compatibility.stored import baseline_of
from stylekit.completing.partners import best_partners, reason_between
from stylekit.completing.rack import Rack
from stylekit.completing.stock import OFFERED, stock_of
from stylekit.completing.stylist import Stylist
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import is_whole_figure, region_called
from stylekit.core.pieces import region_of
from stylekit.errors import StylekitError
from stylekit.index.reranking import CANDIDATES, rank_matches
from stylekit.lookbook import Lookbook
from stylekit.searching import Hit, Query, Results, piece_vector
from stylekit.searching.sentence import Sentence

_COMPLETING = ("upper", "lower", "outer", "shoes", "bag")
_SIMILAR_PIECES = 3  # for each outfit that is shown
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
    """Return, by region, the pieces of `source` that go with the query's. Its text narrows them.

    A region in which nothing suits is left out.
    """
    if not (outfit := query.outfit):
        raise StylekitError("Give a photo and the piece of it that is meant.")
    stylist = Stylist(source)
    (item,) = stylist.items_in(outfit, region_called(query.piece, outfit))
    given = Rack.of_items([item], lambda _: baseline_of(source))
    whole = stock_of(source, source.scheme, True)
    stock = stock_of(source, source.scheme, True, whole.department_of(item))
    others, by_region = source.others(outfit), {}
    for region in _COMPLETING:
        sentence = Sentence(query.text, source, [region if region != "bag" else "global"])
        kinds = [kind for kind in OFFERED if region_of(kind) == region]
        rack = stock.near(given.traits, kinds, sentence.meeting_all(others).flags)
        chosen = best_partners(rack, given, stylist.scorer, count)
        rows = source.features.pieces.outfits[rack.places[chosen]]
        reasons = (reason_between(given, rack[[index]], stylist.scorer) for index in chosen)
        tiles = (
            replace(t, reason=r)
            for t, r in zip(source.tiles(rows, sentence.records), reasons, strict=True)
        )
        by_region[region] = [
            Hit(row, tile, [], [], region, sentence.parsed.unchecked)
            for row, tile in zip(rows.tolist(), tiles, strict=True)
        ]
    return {region: hits for region, hits in by_region.items() if hits}
