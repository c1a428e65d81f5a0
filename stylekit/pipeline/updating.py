"""Deciding how little has to be done for a fit to match the store. It may be nothing."""

from contextlib import suppress

from stylekit.core.fit import Fit
from stylekit.core.style import Origin, Settings, StyleModel
from stylekit.errors import DamagedFitError
from stylekit.progress import Progress, quiet
from stylekit.store.analyses import Analyses
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.database import Database
from stylekit.store.fits import current_fit, distinct_rows, extent_of
from stylekit.store.images import Images
from stylekit.store.models import stored_model
from stylekit.vision.analyser import nets_version

_MENDED_UNASKED = 20_000  # outfits; more would take too long with no progress shown


def update_fit(database: Database, images: Images, settings: Settings, progress: Progress) -> None:
    """Update the fit after a scan. New photos join the present styles, if those still serve."""
    fit = repaired_fit(database, images, progress)
    if fit and _still_serves(fit.model, settings):
        fit = _caught_up(database, images, fit, progress)
        if fit.model.origin == "fitted":
            return
        if len(distinct_rows(database, fit.digests, fit.copies)) < settings.fewest_outfits:
            return
    refit(database, images, settings, progress)


def refit(
    database: Database,
    images: Images,
    settings: Settings,
    progress: Progress,
    origin: Origin = "fitted",
) -> None:
    """Find styles anew, continuing the current ones where it can, and publish them."""
    from stylekit.pipeline.discovery import discover  # browsing and rescans start without Numba

    discover(database, images, settings, repaired_fit(database, images, progress), progress, origin)


def repaired_fit(database: Database, images: Images, progress: Progress) -> Fit | None:
    """Return the current fit, with damaged rows made again, or None if there are no styles."""
    with suppress(DamagedFitError):
        if fit := current_fit(database):
            return fit
    if model := stored_model(database):
        from stylekit.pipeline.assigning import reassign

        reassign(database, images, model, progress)
    return current_fit(database)


def _still_serves(model: StyleModel, settings: Settings) -> bool:
    """Return whether a model is final, and was made with today's nets and these settings."""
    is_current = model.nets == nets_version() and model.settings == settings
    return is_current and model.origin != "provisional"


def _caught_up(database: Database, images: Images, fit: Fit, progress: Progress) -> Fit:
    """Return the fit with any new outfits added, and its near copies compared."""
    extent = extent_of(database)
    assert extent
    new = Analyses(database, fit.model.nets).outfits(after=extent.last_outfit)
    if extent.compared and not len(new):
        return fit
    from stylekit.pipeline.assigning import extend, reassign

    if extent.compared:
        extend(database, images, fit, new, progress)
    else:
        reassign(database, images, fit.model, progress)
    return current_fit(database) or fit


def fit_to_browse(home: CollectionFolder, images: Images) -> Fit | None:
    """Return the current fit. A small one that is damaged is made again on the spot."""
    try:
        return current_fit(home.open())
    except DamagedFitError:
        if (extent := extent_of(home.open())) and extent.rows > _MENDED_UNASKED:
            raise
    with home.writing() as database:
        return repaired_fit(database, images, quiet)
