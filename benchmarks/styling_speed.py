"""How long outfits, capsules and restyling take, from a wardrobe of 300 and a source of 100,000.

python -m benchmarks.styling_speed [--source N]

Both are synthetic, with one piece on offer in each photo, and the source has prices.
Each task has a process of its own, so that its first call finds nothing prepared.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import islice
from unittest.mock import patch

import numpy as np

from benchmarks.common import in_fresh_process, seconds, show
from benchmarks.synthetic import lifelike_products
from stylekit import Collection
from stylekit.completing import Stylist, completions, stock
from stylekit.core.pieces import LOWER
from stylekit.lookbook import Lookbook
from stylekit.searching import Query

WARDROBE, SOURCE, BUDGET, LATER_CALLS = 300, 100_000, 300, 7
OUTFITS, CAPSULE = "12 outfits round a piece", "A capsule of 12, with a budget"
RESTYLE, GOES_WITH, SCORE = "Restyle", "Goes with", "The compatibility of four stored photos"
TARGETS = {OUTFITS: "0.3", CAPSULE: "2", RESTYLE: "", GOES_WITH: "", SCORE: "0.005"}
WITH_PEER = OUTFITS, RESTYLE, GOES_WITH


def photos_with_a_bottom(book: Lookbook) -> list[str]:
    """Return a photo for each call, whose skirt or trousers some outfit can be made round.

    A call that finds nothing would end early.
    """
    stylist, rows = Stylist(book), book.shown[book.features.pieces.worn[book.shown, LOWER]]
    usable = (
        r for r in rows if stylist.outfits(stylist.items_in(book.outfit(r), "lower"), count=1)
    )
    return [book.paths(row)[0] for row in islice(usable, 1 + LATER_CALLS)]


def timed(task: str, photos: list[str], scores_all: bool) -> tuple[float, float]:
    """Return the seconds of a task's first call, and the median of later ones on other photos."""
    wardrobe, shop = Collection("wardrobe"), Collection("shop")
    book, source = wardrobe.lookbook(), shop.lookbook()

    def call(number: int) -> Callable[[], object]:
        (outfit,) = wardrobe.outfits_in([photos[number]])
        style = book.styles[number % len(book.styles)]
        new = partial(Stylist, book, source)  # as each run of a page makes one
        calls: dict[str, Callable[[], object]] = {
            OUTFITS: lambda: (stylist := new()).outfits(stylist.items_in(outfit, "lower")),
            CAPSULE: lambda: new().capsule(12, budget=BUDGET - 10 * number),
            RESTYLE: lambda: new().restyle(outfit, style),
            GOES_WITH: lambda: completions(source, Query("", outfit, "lower"), 12),
            SCORE: partial(wardrobe.compatibility, (photos * 2)[number : number + 4]),
        }
        return calls[task]

    with patch.object(stock, "_SAMPLED", sys.maxsize) if scores_all else nullcontext():
        first, *later = (seconds(call(number)) for number in range(len(photos)))
    return first, float(np.median(later))


def commands(photo: str, style: str, product: str) -> dict[str, list[str]]:
    """Return the arguments of each task that is a command."""
    source = "wardrobe", "--from", "shop"
    return {
        OUTFITS: ["outfits", *source, "--with", photo, "--piece", "lower"],
        CAPSULE: ["capsule", *source, "--pieces", "12", "--budget", str(BUDGET)],
        RESTYLE: ["restyle", *source, "--photo", photo, "--toward", style],
        GOES_WITH: ["search", "shop", "--photo", product, "--piece", "lower", "--goes-with"],
    }


def run(arguments: list[str]) -> None:
    """Run a command in a new process, and refuse to time one that prints no result."""
    command = [sys.executable, "-m", "stylekit", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode or not done.stdout:
        raise RuntimeError(f"{arguments} gave nothing: {done.stderr}")


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["STYLEKIT_HOME"] = home
        with (
            lifelike_products("wardrobe", WARDROBE, first=size) as wardrobe,
            lifelike_products("shop", size) as shop,
        ):
            photos, products = (photos_with_a_bottom(c.lookbook()) for c in (wardrobe, shop))
            typed = commands(photos[0], wardrobe.lookbook().by_share[0].name, products[0])
            owned, offered = (Stylist(c.lookbook()).tally() for c in (wardrobe, shop))
            print(f"The wardrobe has {owned}, and the source's sample {offered}.")
        table = []
        for task, target in TARGETS.items():
            ours = in_fresh_process(timed, task, photos, False)
            peer = (
                in_fresh_process(timed, task, photos, True) if task in WITH_PEER else (None, None)
            )
            cold = seconds(run, typed[task]) if task in typed else None
            figures = ("" if s is None else f"{s:.3g}" for s in (*ours, *peer, cold))
            table.append([task, target, *figures])
    peers = "scoring the whole source: first", "later"
    header = ["task", "target", "first call", "later calls", *peers, "the command, from cold"]
    show(f"Seconds, from a wardrobe of {WARDROBE} and a source of {size:,}", header, table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--source", type=int, default=SOURCE)
    main(parser.parse_args().source)
