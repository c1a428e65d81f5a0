"""Copying the shipped index into a store, where it is a collection like any other."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from stylekit.core.fit import Fit
from stylekit.core.lessons import styles_in
from stylekit.errors import DamagedError, DamagedFitError
from stylekit.photos.walk import FoundFile
from stylekit.sample import shipped
from stylekit.store import backup
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.disk import write_atomic
from stylekit.store.edits import first_free_id
from stylekit.store.files import TRY_AGAIN, Files, Pictures
from stylekit.store.fits import current_fit, delete_old_fits, extent_of, publish
from stylekit.store.layout import writer_lock
from stylekit.store.lessons import Lessons
from stylekit.store.models import stored_model
from stylekit.store.opening import open_database
from stylekit.store.recovery import is_sound, recover

_LOCK_TIMEOUT_SECONDS = 60


def open_sample(folder: Path) -> Database:
    """Open the sample's store, installing or updating it if need be.

    All but the user's edits is shipped, so it repairs itself.
    """
    try:
        database = open_database(folder)
    except DamagedError:
        with writer_lock(folder, _LOCK_TIMEOUT_SECONDS):
            if not is_sound(folder):
                recover(folder)
        database = open_database(folder)
    if not _is_installed(database):
        with writer_lock(folder, _LOCK_TIMEOUT_SECONDS):
            with database.transaction():
                if not _is_installed(database):
                    _install(database)
            delete_old_fits(database)
    return database


def _is_installed(database: Database) -> bool:
    return database.setting("edition") == shipped.edition() and bool(extent_of(database))


def _install(database: Database) -> None:
    """Write the shipped files, analyses and fit into the store."""
    model, arrays = shipped.model(), shipped.outfits()
    analyses = shipped.analyses(arrays)
    as_shipped = shipped.fit(arrays, analyses)
    fit = _with_the_users_styles(database, as_shipped)
    store = Analyses(database, model.nets)
    for name, (digest, size) in shipped.manifest().items():
        Pictures(database).add(digest, size)
        Files(database).put(FoundFile(name, size, TRY_AGAIN), digest)
    store.put({digest: analyses.get(digest) for digest, _ in shipped.manifest().values()})
    store.forget_other_nets()
    folder = publish(database, fit)  # the first search builds its index, not the first page
    if fit is as_shipped:
        write_atomic(folder / shipped.MAP_FILE, (shipped.FOLDER / shipped.MAP_FILE).read_bytes())
    database.set_setting("edition", shipped.edition())
    backup.keep_current(database)


def _with_the_users_styles(database: Database, fit: Fit) -> Fit:
    """Carry the store's styles over to the shipped fit.

    After damage, these are the styles that it had. In a new edition, their ids and colours go on.
    """
    stored = stored_model(database)
    if not stored:
        return fit
    from stylekit.styles.discover import find_styles  # a first start does without Numba
    from stylekit.styles.lineage import LessonConverter, continue_styles, taught_names
    from stylekit.styles.recipes import assign

    previous = None
    with suppress(DamagedFitError):
        previous = current_fit(database)
    if not previous and stored.nets == fit.model.nets:
        previous = assign(stored, fit.digests, fit.features, fit.copies)
    if previous and database.setting("edition") == shipped.edition():
        return previous
    lessons, rows = Lessons(database).all(), np.arange(len(fit.digests))
    keep = [style for style in stored.styles if previous and style.id in styles_in(lessons)]
    if keep:  # the shipped styles would lack those that the lessons are about
        nets, settings = fit.model.nets, fit.model.settings
        model = find_styles(nets, fit.digests, fit.features, rows, settings, previous, keep)
        fit = assign(model, fit.digests, fit.features, fit.copies)
    if lessons and previous and stored.nets != fit.model.nets:
        Lessons(database).rewrite(LessonConverter(previous, fit))
    first_id = first_free_id(database)
    return continue_styles(fit, rows, previous, first_id, keep, taught_names(lessons))
