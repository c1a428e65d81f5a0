"""Copying the shipped index into a store, where it is a collection like any other."""

import numpy as np

from stylekit.core.copies import Copies
from stylekit.core.evidence import Evidence
from stylekit.core.fit import Fit
from stylekit.photos.finding import Found
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, Files
from stylekit.store.fits import current_fit, delete_old_fits, publish
from stylekit.store.models import first_free_id
from stylekit.store.pictures import Pictures
from stylekit.store.shelf import sole_writer


def keep_installed(database: Database) -> None:
    edition = shipped.edition()
    if database.setting("edition") != edition:
        with sole_writer(database.folder, wait=60):
            with database.transaction():
                if database.setting("edition") != edition:
                    _install(database)
                    database.set_setting("edition", edition)
            delete_old_fits(database)


def _install(database: Database) -> None:
    model, analyses, arrays = shipped.model(), shipped.analyses(), shipped.outfits()
    previous = current_fit(database)  # of an earlier edition; the user's names carry over
    store = Analyses(database, model.nets)
    for name, (digest, size) in shipped.manifest().items():
        Pictures(database).add(digest, size)
        store.put(digest, analyses.get(digest))
        Files(database).put(Found(name, size, TRY_AGAIN), digest)
    store.forget_other_nets()
    evidence, copies = (
        Evidence.of(list(analyses.values())),
        Copies(arrays["original"], arrays["rank"]),
    )
    fit = Fit(model, arrays["digests"], arrays["theta"], evidence, copies)
    if previous:
        from stylekit.styles.lineage import continue_styles

        fit = continue_styles(fit, np.arange(len(analyses)), previous, first_free_id(database))
    publish(database, fit)  # the first search builds its index, not the first page
