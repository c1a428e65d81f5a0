"""Capsules from small random wardrobes, beside exhaustive search and simpler ways to choose.

python -m benchmarks.capsules [--dev]

A capsule's value is its number of good outfits times its coverage of the wardrobe's styles. Both
are by our own scorer, so this measures the search and not the taste. `--dev` draws other wardrobes.
"""

import argparse
from collections import defaultdict

import numpy as np

from benchmarks.common import show, with_interval
from benchmarks.wardrobes import indexed
from stylekit.compatibility.traits import Floats
from stylekit.completing import Stylist
from stylekit.completing.capsules import CapsuleSearch
from stylekit.completing.rack import Rack
from stylekit.completing.shopping import capsule_of
from stylekit.core.pieces import BAG, LOWER, SHOES, UPPER
from stylekit.core.ranking import Rows

SETS, WARDROBES, RANDOM_DRAWS = ("closet", "outfits"), 20, 20  # wardrobes from each set
WARDROBE_SIZES, CAPSULE_SIZES = range(16, 21), range(6, 10)
AT_LEAST = {UPPER: 3, LOWER: 3, SHOES: 2}  # in a wardrobe
NEAR = 0.98


def random_wardrobe(stock: Rack, random: np.random.Generator) -> Rack:
    """Draw enough of each kind to dress in, and then any pieces but bags."""
    order = random.permutation(np.flatnonzero(stock.kinds != BAG))
    basics = np.hstack([order[stock.kinds[order] == kind][:n] for kind, n in AT_LEAST.items()])
    others = order[~np.isin(order, basics)]
    return stock[np.append(basics, others)[: random.choice(WARDROBE_SIZES)]]


def exhaustive(search: CapsuleSearch, pieces: int, size: int) -> list[int]:
    """Return the best of all allowed sets of up to `size` pieces.

    No set is worth more than its number of outfits. So they are tried from the most outfits down,
    until none that is left could win. A set is a number with a bit for each piece.
    """
    outfits = np.zeros(2**pieces, np.int32)
    outfits[[sum(1 << piece for piece in outfit) for outfit in search.outfits(range(pieces))]] = 1
    for piece in range(pieces):  # a set also has the outfits that it has without this piece
        halves = outfits.reshape(-1, 2, 2**piece)
        halves[:, 1] += halves[:, 0]
    sets = np.flatnonzero(np.bitwise_count(np.arange(2**pieces)) <= size)
    best, most = list[int](), 0.0
    for bits in sets[np.argsort(-outfits[sets], kind="stable")]:
        if outfits[bits] <= most:
            break
        chosen = [piece for piece in range(pieces) if bits >> piece & 1]
        value = search.value(chosen)
        if value > most and all(search.allowed(chosen[:n])[p] for n, p in enumerate(chosen)):
            best, most = chosen, value
    return best


def most_typical(search: CapsuleSearch, rack: Rack, kinds: Rows, styles: Floats) -> list[int]:
    """Share the places among the styles, by Sainte-Laguë's rule, for their most typical pieces.

    The places go first to the pairs of a style and a kind that have the most typical piece.
    """
    quotients = styles[:, None] / (2 * np.arange(len(kinds)) + 1)
    columns = (np.argsort(-quotients, axis=None)[: len(kinds)] // len(kinds)).tolist()
    places, chosen = kinds.tolist(), list[int]()
    while len(options := np.flatnonzero(np.isin(rack.kinds, places) & search.allowed(chosen))):
        shares = rack.theta[np.ix_(options, columns)]
        option, column = divmod(int(shares.argmax()), len(columns))
        chosen.append(int(options[option]))
        places.remove(rack.kinds[chosen[-1]])
        del columns[column]
    return chosen


def at_random(
    search: CapsuleSearch, rack: Rack, kinds: Rows, random: np.random.Generator
) -> list[int]:
    """Take any allowed piece of each of `kinds`."""
    chosen: list[int] = []
    for kind in kinds:
        if len(options := np.flatnonzero((rack.kinds == kind) & search.allowed(chosen))):
            chosen.append(int(random.choice(options)))
    return chosen


def trial(stylist: Stylist, stock: Rack, random: np.random.Generator) -> dict[str, Floats]:
    """Return each method's share of the best value, outfits and coverage, on a new wardrobe."""
    best: list[int] = []
    while not best:  # a wardrobe with no outfit has no best capsule
        rack, size = random_wardrobe(stock, random), int(random.choice(CAPSULE_SIZES))
        styles = rack.theta[rack.is_garment].mean(0)
        go = stylist.scorer.pairs(rack.traits, rack.traits).go
        search = CapsuleSearch(rack, size, go, styles)
        best = exhaustive(search, len(rack), size)
    keys, kinds = [rack.item(index).key for index in range(len(rack))], rack.kinds[best]
    ours = capsule_of(rack, size, stylist.scorer, styles, np.inf)
    capsules = {
        "Exhaustive search": [best],
        "Ours": [[keys.index(item.key) for item in ours.items]],
        "Each style's most typical pieces": [most_typical(search, rack, kinds, styles)],
        "Random pieces": [at_random(search, rack, kinds, random) for _ in range(RANDOM_DRAWS)],
    }
    figures = {}
    for name, draws in capsules.items():
        value = np.mean([search.value(chosen) for chosen in draws])
        outfits = np.mean([len(search.outfits(chosen)) for chosen in draws])
        coverage = value / outfits if outfits else np.nan
        figures[name] = np.array([value / search.value(best), outfits, coverage])
    return figures


def main(is_dev: bool) -> None:
    random, results = np.random.default_rng(int(is_dev)), defaultdict(list)
    for name in SETS:
        collection = indexed(name)
        stylist = Stylist(collection.lookbook())
        for _ in range(WARDROBES):
            for method, figures in trial(stylist, stylist.capsule_rack(), random).items():
                results[method].append(figures)
    table = []
    for method, rows in results.items():
        shares, outfits, coverage = np.array(rows).T
        near = f"{np.count_nonzero(shares >= NEAR)} of {len(shares)}"
        means = with_interval(np.mean, shares), float(shares.min()), near
        table.append([method, *means, f"{outfits.mean():.1f}", float(np.nanmean(coverage))])
    show(
        "Capsules of 6 to 9 from 16 to 20 pieces. The peers are told the best one's kinds",
        ["method", "share of the best value", "at worst", "within 2%", "outfits", "coverage"],
        table,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--dev", action="store_true")
    main(parser.parse_args().dev)
