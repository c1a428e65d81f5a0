"""Giving stored outfits their near copies and their mixtures of styles that exist."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from stylekit.copies.detect import find_copies
from stylekit.copies.neighbours import Whitening
from stylekit.core.fit import UNCOMPARED, Copies, Digests, Features, Fit
from stylekit.core.style import StyleModel
from stylekit.errors import UnwritableError
from stylekit.index.hnsw import StyleSearch, saved_rows
from stylekit.index.nearest import LookSearch
from stylekit.pipeline.copies import extend_points, pass_marks_on, save_points, stored_photos
from stylekit.progress import Progress
from stylekit.store import backup
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.fits import append, current_fit, extent_of, publish, stored_copies
from stylekit.store.images import Images
from stylekit.store.lessons import Lessons
from stylekit.styles.lineage import LessonConverter
from stylekit.styles.recipes import assign

STAGE = "Sorting photos into styles"
_MIN_INDEXED = 0.9  # of a fit's rows; below that, its search and its points are made anew


def gather(
    database: Database, images: Images, analyses: Analyses, words: int, progress: Progress
) -> tuple[Digests, Features, Copies]:
    """Return every stored outfit's digest and features, and find their near copies."""
    digests, extent = analyses.outfits(), extent_of(database)
    features = analyses.features(digests, words, progress)
    known = stored_copies(database, digests, bool(extent and extent.compared))
    new = np.isin(digests, analyses.outfits(extent.last_outfit) if extent else digests)
    known.rank[new] = UNCOMPARED
    points = Whitening.fit(features.looks)(features.looks)
    photos = stored_photos(images, analyses, digests, points, images.have_thumbnails(digests))
    copies = find_copies(photos, known, progress)
    pass_marks_on(database, digests, copies, np.flatnonzero(new))
    return digests, features, copies


def publish_indexed(database: Database, fit: Fit) -> None:
    """Make a fit the current one, and save its search indexes."""
    index_fit(publish_fit(database, fit), fit)


def publish_fit(database: Database, fit: Fit, previous: Fit | None = None) -> Path:
    """Make a fit the current one, carry the lessons over to its nets, and return its folder."""
    with database.transaction():
        folder = publish(database, fit)
        if previous and previous.model.nets != fit.model.nets and Lessons(database).all():
            Lessons(database).rewrite(LessonConverter(previous, fit))
        Analyses(database, fit.model.nets).forget_other_nets()
        backup.keep_current(database)
    return folder


def reassign(database: Database, images: Images, model: StyleModel, progress: Progress) -> None:
    """Make a fit's rows again from the database. The styles stay as they are."""
    outfits = gather(database, images, Analyses(database, model.nets), len(model.words), progress)
    progress(STAGE, 0, 1)
    publish_indexed(database, assign(model, *outfits))


def extend(
    database: Database, images: Images, fit: Fit, digests: Digests, progress: Progress
) -> None:
    """Append new outfits to a fit. What it holds is neither worked out nor written again."""
    assert fit.folder
    analyses, combined = Analyses(database, fit.model.nets), np.concatenate([fit.digests, digests])
    features = analyses.features(digests, len(fit.model.words), progress)
    known = Copies.unknown(len(combined))
    known.original[: len(fit.digests)] = fit.copies.original
    known.rank[: len(fit.digests)] = fit.copies.rank
    points = extend_points(fit, features.looks)
    photos = stored_photos(images, analyses, combined, points, np.ones(len(combined), bool))
    copies = find_copies(photos, known, progress)
    pass_marks_on(database, combined, copies, np.arange(len(fit.digests), len(combined)))
    progress(STAGE, 0, 1)
    new = assign(fit.model, digests, features, Copies.unknown(len(digests)))
    append(database, fit, new, copies)
    if saved_rows(fit.folder) < _MIN_INDEXED * len(combined) and (grown := current_fit(database)):
        index_fit(fit.folder, grown)


def index_fit(folder: Path, fit: Fit) -> None:
    """Save a fit's search indexes. It is whole without them: they are made again when needed."""
    StyleSearch.build(fit.theta).save(folder)
    LookSearch(fit.features.looks, folder)
    with suppress(UnwritableError):
        save_points(folder, fit.features.looks)
