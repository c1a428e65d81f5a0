"""Whether two photos are told to show the same outfit, which is what makes a burst.

python -m benchmarks.bursts

The limits were chosen on CCP's training split, so this measures them on its validation split.
"""

import numpy as np

from benchmarks.common import analyse, show
from benchmarks.takes import take, with_other_colour
from stylekit.core.fit import Features
from stylekit.shots.bursts import SameOutfit
from training.ccp import ccp_photos


def main() -> None:
    random, takes = np.random.default_rng(0), []
    for photo in (photo for photo in ccp_photos("validation") if photo.has_mask):
        image, parts = photo.image(), photo.mask()
        dyed = with_other_colour(image, parts, random)
        takes += [take(outfit, parts, random) for outfit in (image, image, dyed)]
    analyses = analyse(takes)
    swatches = [analysis.swatches if analysis else {} for analysis in analyses]
    same = SameOutfit(Features.of(analyses), lambda rows: [swatches[row] for row in rows])
    firsts = np.arange(0, len(takes), 3)
    one, other = np.triu_indices(len(firsts), 1)
    pairs = {
        "Two takes of one outfit": (firsts, firsts + 1),
        "The same, with one garment in another colour": (firsts, firsts + 2),
        "Two outfits on the same backdrop": (firsts[one], firsts[other] + 1),
    }
    rows = [[name, len(pair[0]), int(same(*pair).sum())] for name, pair in pairs.items()]
    show("Simulated takes", ["", "Pairs", "Taken for the same"], rows)


if __name__ == "__main__":
    main()
