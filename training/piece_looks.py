"""Fit the map from piece vectors to look vectors. Run it before training.sample.

python -m training.piece_looks
"""

from contextlib import closing

import numpy as np
from safetensors.numpy import save_file

from stylekit.cli.terminal import progress_bar
from stylekit.core.fit import DIGEST, Features
from stylekit.core.pieces import KINDS, STYLE_SIZE
from stylekit.core.vocabulary import load_vocabulary
from stylekit.pipeline.indexing import Indexer
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.files import Files
from stylekit.store.opening import open_database
from stylekit.styles.piece_looks import FILE, PieceLooks
from stylekit.vision.analyser import nets_version
from training.ccp import ccp_photos
from training.fitting import CACHE

RIDGE = 0.3 * 127**2
# Each piece's vector has some of its neighbours in it, so their differences are too small.
CONTRAST = 1.5


def fit(features: Features) -> PieceLooks:
    """Regress the outfits' looks on their mean pieces."""
    pieces = features.pieces
    of_kind = pieces.kinds == np.arange(len(KINDS))[:, None]
    usual = of_kind @ pieces.vectors.astype(float) / of_kind.sum(1, keepdims=True).clip(min=1)
    means = pieces.totals(pieces.vectors * pieces.sizes[:, None].astype(float))
    means -= means.mean(0)
    moments = means.T @ means + RIDGE * np.eye(STYLE_SIZE)
    to_look = np.linalg.solve(moments, means.T @ (features.looks - features.looks.mean(0)))
    return PieceLooks(usual.astype("f2"), np.ascontiguousarray(CONTRAST * to_look, "f2"))


def main() -> None:
    """Fit the map on CCP's training split, whose analyses training.sample then reuses."""
    with closing(open_database(CACHE / "sample")) as database, progress_bar() as progress:
        Indexer(database, shipped.photo_folder(), progress).run("cpu")
        analyses, files = Analyses(database, nets_version()), Files(database)
        training = np.array([files.picture_at(p.path.name) for p in ccp_photos("train")], DIGEST)
        digests = np.intersect1d(training, analyses.outfits())
        features = analyses.features(digests, len(load_vocabulary().words))
    save_file(vars(fit(features)), FILE)


if __name__ == "__main__":
    main()
