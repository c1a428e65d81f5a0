"""Building a model of new styles, among which some earlier ones may go on."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from stylekit.core.fit import Digests, Features, Fit, checksum_of
from stylekit.core.ranking import Rows
from stylekit.core.release import VERSION
from stylekit.core.style import Origin, Settings, Style, StyleModel, leading_style
from stylekit.core.vocabulary import load_vocabulary
from stylekit.progress import Progress, quiet
from stylekit.styles.fitting import FREE, KeptStyles, fit_styles, stabilities


def find_styles(
    nets: str,
    digests: Digests,
    features: Features,
    rows: Rows,
    settings: Settings,
    previous: Fit | None = None,
    keep: Sequence[Style] = (),
    origin: Origin = "fitted",
    progress: Progress = quiet,
) -> StyleModel:
    """Fit a model to the outfits in `rows`.

    `nets` is the version of the nets that read them. The styles have no ids, names or colours yet:
    `lineage` gives those. The first styles continue `keep`, which are styles of `previous`, and
    each starts with the outfits that it had.
    """
    words, kept, wanted = load_vocabulary().words, None, settings
    if previous and keep:
        previous_rows = previous.index.find(digests[rows])
        column_of = {style: column for column, style in enumerate(keep)}
        # The last entry is for the outfits that fitted no style.
        columns = np.array([*(column_of.get(s, FREE) for s in previous.model.styles), FREE])
        leading = leading_style(previous.theta[previous_rows])
        kept = KeptStyles(len(keep), np.where(previous_rows < 0, FREE, columns[leading]))
        # A plain refit keeps the number of styles, where a new fit would choose one again.
        if (
            len(keep) == len(previous.model.styles)
            and previous.model.origin == "fitted"
            and settings == previous.model.settings
        ):
            wanted = replace(settings, n_styles=len(keep))
    fitted = fit_styles(features, rows, words, wanted, progress, kept)
    scores: Sequence[float | None] = [None] * len(fitted.lda.alpha_)
    if origin == "fitted":
        scores = stabilities(fitted, features, rows, settings, progress)
    styles = [Style(id=0, name="", colour="", stability=stability) for stability in scores]
    record = {
        "outfits": len(rows),
        "checksum": checksum_of(digests[rows]),
        "continued_styles": [style.id for style in keep] if kept else [],
        "sampler": fitted.lda.get_params(),
        "versions": {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "numba")}
        | {"latent-look": VERSION},
    }
    return StyleModel(nets, words, styles, 0, origin, settings, fitted.to_arrays(), record)
