"""Copying the shipped index into a store, where it is a collection like any other."""

from stylekit.core.copies import Copies
from stylekit.core.evidence import Evidence
from stylekit.core.fit import Fit
from stylekit.photos.finding import Found
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, Files
from stylekit.store.fits import current_fit, publish
from stylekit.store.shelf import sole_writer


def keep_installed(database: Database) -> None:
    edition = shipped.edition()
    if database.setting("edition") != edition:
        with sole_writer(database.path.parent, wait=60):
            if database.setting("edition") != edition:
                _install(database)
                database.set_setting("edition", edition)


def _install(database: Database) -> None:
    model, analyses, arrays = shipped.model(), shipped.analyses(), shipped.outfits()
    with database.transaction():
        for name, (digest, size) in shipped.manifest().items():
            Analyses(database, model.nets).put(digest, size, None, analyses.get(digest))
            Files(database).put(Found(name, size, TRY_AGAIN), digest)
    evidence, copies = (
        Evidence.of(list(analyses.values())),
        Copies(arrays["original"], arrays["rank"]),
    )
    fit = Fit(model, arrays["digests"], arrays["theta"], evidence, copies)
    if previous := current_fit(database):  # of an earlier edition; the user's names carry over
        from stylekit.styles.lineage import continue_styles

        fit = continue_styles(fit, previous)
    publish(database, fit)  # the first search builds its index, not the first page
