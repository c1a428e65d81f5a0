"""The traits of a collection's pieces, and its scorer, which has learned from its outfits."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import Baseline, Traits, traits_of
from stylekit.core.items import ItemKey
from stylekit.core.pieces import DRESS, KINDS, LOWER
from stylekit.core.ranking import Rows
from stylekit.lookbook import Lookbook
from stylekit.lookbook.snapshot import Snapshot
from stylekit.store.outfits import StoredOutfit, StoredOutfits
from stylekit.vision.analyser import require_current_nets

if TYPE_CHECKING:
    from stylekit.compatibility.taste import Taste

_BASELINES: "WeakKeyDictionary[Snapshot, Baseline]" = WeakKeyDictionary()
_SCORERS: "WeakKeyDictionary[Snapshot, tuple[object, OutfitScorer]]" = WeakKeyDictionary()


def baseline_of(lookbook: Lookbook) -> Baseline:
    """Return the whole collection's baseline, which is measured once for each fit."""
    if lookbook.snapshot not in _BASELINES:
        require_current_nets(lookbook.model)  # which the shipped weights are for
        _BASELINES[lookbook.snapshot] = Baseline.of(lookbook.features)
    return _BASELINES[lookbook.snapshot]


def traits_at(lookbook: Lookbook, places: Rows) -> Traits:
    """Return the traits of the pieces at these places in the fit's list of pieces."""
    pieces = lookbook.features.pieces
    rows = np.unique(pieces.outfits[places])
    among = np.searchsorted(pieces.indices(rows), places)
    return traits_of(lookbook.features[rows], baseline_of(lookbook))[among]


def places_of(lookbook: Lookbook, keys: Sequence[ItemKey]) -> Rows:
    """Return each key's place in the fit's list of pieces, or -1 if the collection lacks it."""
    pieces, rows = (
        lookbook.features.pieces,
        lookbook.snapshot.fit.index.find([k.digest for k in keys]),
    )
    kinds = np.array([KINDS.index(key.region) for key in keys], np.int64)
    worn = pieces.worn[rows]
    kinds = np.where((kinds == LOWER) & worn[:, DRESS], DRESS, kinds)
    is_here = np.array([key.collection == lookbook.name for key in keys], bool) & (rows >= 0)
    is_here &= worn[np.arange(len(keys)), kinds] & lookbook.snapshot.present[rows]
    before = (worn & (np.arange(len(KINDS)) < kinds[:, None])).sum(1)
    return np.where(is_here, pieces.starts[rows] + before, -1)


def folder_of(lookbook: Lookbook) -> str:
    """Return the album that a lookbook's outfits are saved under, or "" for the collection."""
    return lookbook.selection.with_album(lookbook).folder


def verdicts_of(lookbook: Lookbook, source: Lookbook | None = None) -> list[StoredOutfit]:
    """Return the outfits that hold for an album: its own, and the whole collection's.

    Of a source, only the imported ones hold, since what was saved there may be another client's.
    """
    store, folders = StoredOutfits(lookbook.snapshot.database), ("", folder_of(lookbook))
    if not source or source.name == lookbook.name:
        private = "saved" if lookbook.for_visitors else None  # a reason would give it away
        return [o for o in store.all() if o.folder in folders and o.verdict != private]
    store.follow(source.snapshot.database)
    theirs = StoredOutfits(source.snapshot.database).all()
    return verdicts_of(lookbook) + [outfit for outfit in theirs if outfit.verdict == "imported"]


def scorer_of(lookbook: Lookbook, source: Lookbook | None = None) -> OutfitScorer:
    """Return the scorer for an album and its source. It is reused until their outfits change."""
    books = list({book.name: book for book in (lookbook, source) if book}.values())
    states = [(b.name, baseline_of(b), StoredOutfits(b.snapshot.database).state) for b in books]
    key = folder_of(lookbook), states
    if (kept := _SCORERS.get(lookbook.snapshot)) and kept[0] == key:
        return kept[1]
    outfits = verdicts_of(lookbook, source)
    liked = _taste(books, [outfit for outfit in outfits if outfit.verdict != "rejected"])
    disliked = _taste(books, [outfit for outfit in outfits if outfit.verdict == "rejected"])
    _SCORERS[lookbook.snapshot] = key, (scorer := OutfitScorer(liked, disliked))
    return scorer


def _taste(books: Sequence[Lookbook], outfits: Sequence[StoredOutfit]) -> "Taste | None":
    """Learn from those pieces of the outfits that are in these collections, if any pair is."""
    keys = list(dict.fromkeys(key for outfit in outfits for key in outfit.keys))
    if not keys:
        return None
    from stylekit.compatibility.taste import Taste  # browsing starts without SciPy

    index_of, traits = dict[ItemKey, int](), []
    for book in books:
        places = places_of(book, keys)
        traits.append(traits_at(book, places[places >= 0]))
        index_of |= {keys[k]: n for n, k in enumerate(np.flatnonzero(places >= 0), len(index_of))}
    found = ([index_of[key] for key in outfit.keys if key in index_of] for outfit in outfits)
    usable = [pieces for pieces in found if len(pieces) > 1]
    return Taste(Traits.joined(traits), usable) if usable else None
