"""Whether a mix of two styles that words mark finds outfits that wear both, in the sample.

python -m benchmarks.real_mixes [--sheet FILE.png]

The words are the nets' own, so this is model-labelled, and our model reads them.

A word marks a style if 60% of its gallery has it, and three times as many as overall.
"""

import argparse
import io
import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks.common import show
from stylekit import Collection, Settings
from stylekit.core.ranking import Flags, Theta, top_k, weighted_lift
from stylekit.evaluation import protocol
from stylekit.evaluation.baselines import lensed_kmeans
from stylekit.lookbook import Lookbook
from stylekit.lookbook.mixing import BLEND
from stylekit.styles.fitting import fit_styles

FIRST, GRID = 4, 12
MARK_SHARE, MARK_LIFT = 0.6, 3.0
SHEET_PAIRS, PHOTO, TITLE = 20, (92, 88), 12


def marks(theta: Theta, worn: Flags) -> dict[int, int]:
    """Return, by style, the word that most of its gallery has and few other outfits do."""
    found, overall = {}, worn.mean(0)
    for style in np.unique(theta.argmax(1)).tolist():
        shares = worn[theta.argmax(1) == style].mean(0)
        if (stands_out := (shares >= MARK_SHARE) & (shares >= MARK_LIFT * overall)).any():
            found[style] = int((weighted_lift(shares, overall) * stands_out).argmax())
    return found


def scores(theta: Theta, worn: Flags) -> list[float]:
    """Return the pairs; the share with both words in the first 4, 12 and blends; the most in 12."""
    marked, firsts, possible, blends = marks(theta, worn), [], [], []
    for (first, one), (second, other) in itertools.combinations(marked.items(), 2):
        if one != other:
            both, least = worn[:, one] & worn[:, other], theta[:, [first, second]].min(1)
            rows = top_k(least, GRID)
            firsts.append(both[rows])
            possible.append(min(1, both.sum() / GRID))
            blends += both[rows[least[rows] >= BLEND]].tolist()
    table: NDArray[np.bool_] = np.reshape(firsts, (-1, GRID))
    shares = (table[:, :FIRST], table, blends, possible)
    return [len(table), *(float(np.mean(some)) if len(some) else np.nan for some in shares)]


def draw_sheet(lookbook: Lookbook, path: Path) -> None:
    """Draw the middle of twenty random pairs of styles, with a bar under what is no blend."""
    pairs = list(itertools.combinations(lookbook.styles, 2))
    (width, height), columns = PHOTO, GRID // 2
    sheet = Image.new("RGB", (GRID * width, SHEET_PAIRS // 2 * (height + TITLE)), "white")
    pen = ImageDraw.Draw(sheet)
    for number, index in enumerate(np.random.default_rng(0).permutation(len(pairs))[:SHEET_PAIRS]):
        left, top = number % 2 * columns * width, number // 2 * (height + TITLE)
        pair = pairs[index]
        pen.text((left, top), " + ".join(s.name for s in pair), "black", ImageFont.load_default(11))
        for place, tile in enumerate(lookbook.tiles(lookbook.mix(dict.fromkeys(pair, 1), columns))):
            assert tile.photo, "download the sample's photos first"
            x, y = left + place * (width - 20), top + TITLE
            sheet.paste(ImageOps.contain(Image.open(io.BytesIO(tile.photo)), PHOTO), (x, y))
            if min(tile.outfit.theta[style.column] for style in pair) < BLEND:
                pen.rectangle((x, y + height - 4, x + width - 26, y + height), "red")
    sheet.save(path)


def main() -> None:
    """Print the table, for the shipped styles and for new fits of as many."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, help="draw twenty pairs here, outside the repository")
    lookbook, options = Collection().lookbook(), parser.parse_args()
    features, number = lookbook.features[lookbook.shown], len(lookbook.styles)
    anywhere = [word.region == "global" for word in lookbook.words]
    worn, rows = features.indicators(len(anywhere))[:, anywhere], np.arange(len(features))

    def fitted(recipe: str, seed: int) -> Theta:
        settings = Settings(number, seed, recipe)
        return fit_styles(features, rows, lookbook.words, settings).theta(features)

    seeds = protocol.SEEDS[:3]
    runs = {
        "The sample as it is shipped": [lookbook.theta[lookbook.shown]],
        "Latent Look, new fits": [fitted("default", seed) for seed in seeds],
        protocol.LENSED: [lensed_kmeans(features.looks, number, s)(features.looks) for s in seeds],
        "PolyLDA, paper's recipe": [fitted("paper", seed) for seed in seeds],
    }
    show(
        "Results that wear both words",
        ["method", "pairs", "first 4", "first 12", "its blends, of those", "most possible in 12"],
        [
            [name, *np.nanmean([scores(theta, worn) for theta in thetas], 0).tolist()]
            for name, thetas in runs.items()
        ],
    )
    if options.sheet:
        draw_sheet(lookbook, options.sheet)


if __name__ == "__main__":
    main()
