"""From stored analyses to a published fit."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.browse.search import StyleSearch
from stylekit.copies.finding import find_copies
from stylekit.core.copies import Copies
from stylekit.core.evidence import Evidence
from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows
from stylekit.core.style import FEWEST_OUTFITS, Origin, Settings, StyleModel
from stylekit.core.vocabulary import load_vocabulary
from stylekit.errors import StylekitError
from stylekit.pipeline.copies import stored_photos
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.edits import Edits, Mark
from stylekit.store.fits import publish
from stylekit.styles.choosing import fit_styles
from stylekit.styles.lineage import continue_styles
from stylekit.styles.recipes import FittedRecipe
from stylekit.vision.analyser import nets_version


def discover(
    database: Database,
    folder: Path | None,
    settings: Settings,
    previous: Fit | None,
    progress: Progress,
    origin: Origin = "fitted",
) -> None:
    """Find styles in the stored analyses, and publish them."""
    digests, evidence, copies = gather(database, folder, previous, progress)
    rows = _different_outfits(Edits(database), digests, copies)
    n_styles, words = settings.n_styles, load_vocabulary().words
    if len(rows) >= FEWEST_OUTFITS:
        settings.require_enough(len(rows))
    if len(rows) >= settings.fewest_outfits:
        fitted = fit_styles(
            evidence, rows, words, settings.recipe, n_styles, settings.seed, progress
        )
        model = StyleModel(nets_version(), words, [], 0, origin, settings, fitted.to_arrays())
    else:
        model = replace(shipped.model(), origin="borrowed", settings=settings)
    fit = continue_styles(assign(model, digests, evidence, copies, progress), previous)
    StyleSearch.build(fit.theta).save(publish(database, fit))


def extend(database: Database, folder: Path | None, fit: Fit, progress: Progress) -> None:
    """Publish the same styles over the outfits that the collection holds now."""
    fit = assign(fit.model, *gather(database, folder, fit, progress), progress)
    StyleSearch.build(fit.theta).save(publish(database, fit))


def gather(
    database: Database, folder: Path | None, previous: Fit | None, progress: Progress
) -> tuple[NDArray[np.bytes_], Evidence, Copies]:
    """Every outfit's digest, its evidence and its near copies. `folder` holds the photos."""
    analyses = Analyses(database, nets_version())
    if not analyses.cover_all_files():
        raise StylekitError("The nets have changed since this folder was read. Rescan it first.")
    digests = analyses.outfits()
    evidence = Evidence.empty(len(digests), len(load_vocabulary().words))
    start = 0
    for chunk in analyses.evidence(digests):
        progress("Reading analyses", start, len(digests))
        evidence[start : (start := start + len(chunk))] = chunk
    known = None
    if previous:
        _, now, then = np.intersect1d(digests, previous.digests, True, True)
        known = previous.copies.moved(then, now, len(digests))
    photos = stored_photos(database, folder, digests, evidence.looks)
    return digests, evidence, find_copies(photos, known, progress)


def _different_outfits(edits: Edits, digests: NDArray[np.bytes_], copies: Copies) -> Rows:
    def marked(mark: Mark) -> Rows:
        return np.flatnonzero(np.isin(digests, np.array(edits.marked(mark), "S32")))

    copies = copies.parted(marked("not_copy"))
    return copies.best_of(np.flatnonzero(~copies.of(marked("left_out"))))


def assign(
    model: StyleModel,
    digests: NDArray[np.bytes_],
    evidence: Evidence,
    copies: Copies,
    progress: Progress,
) -> Fit:
    progress("Sorting outfits into styles", 0, 1)
    theta = FittedRecipe.of(model).theta(evidence)
    return Fit(model, digests, theta, evidence, copies)
