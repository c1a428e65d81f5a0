"""Finds the bursts among photos that are in no collection."""

from collections.abc import Sequence

import numpy as np

from stylekit.core.analysis import Analysis
from stylekit.core.fit import Features
from stylekit.core.ranking import Rows
from stylekit.core.reading import Reading
from stylekit.core.shots import Shots
from stylekit.shots.bursts import find_bursts
from stylekit.shots.views import Framing, framing_of, whole_figures


def one_per_burst(photos: Sequence[tuple[Reading, Analysis]]) -> Rows:
    """Return the indices of the photos, with only the most useful take of each burst."""
    rows, analyses = np.arange(len(photos)), [analysis for _, analysis in photos]
    times = {
        row: f"{photo.taken.when}T{photo.time}"
        for row, (photo, _) in enumerate(photos)
        if photo.taken and photo.time
    }
    if not times:
        return rows
    features, seconds = Features.of(analyses), np.array(list(times.values()), "datetime64[s]")
    bursts = find_bursts(
        features,
        lambda rows: [analyses[row].swatches for row in rows],
        np.array(list(times)),
        seconds.astype(np.int64),
    )
    views = framing_of([analysis.wearer for analysis in analyses])
    views[whole_figures(features.pieces.worn)] = Framing.FULL
    return Shots(bursts, views, views.astype(np.int64) * len(rows) + rows).covers(rows)
