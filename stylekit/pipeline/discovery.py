"""Finding styles in the stored analyses."""

from dataclasses import replace

from stylekit.core.fit import Fit
from stylekit.core.style import FEWEST_OUTFITS, Origin, Settings, Style
from stylekit.core.vocabulary import load_vocabulary
from stylekit.pipeline.assigning import STAGE, gather, index_fit, publish_fit
from stylekit.pipeline.borrowing import borrow_again, borrowed_styles_to_keep
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.edits import first_free_id
from stylekit.store.fits import distinct_rows
from stylekit.store.images import Images
from stylekit.store.lessons import Lessons
from stylekit.store.models import stored_model
from stylekit.styles.discover import find_styles
from stylekit.styles.lineage import continue_styles, styles_to_keep, taught_names
from stylekit.styles.recipes import assign
from stylekit.vision.analyser import nets_version


def discover(
    database: Database,
    images: Images,
    settings: Settings,
    previous: Fit | None,
    progress: Progress,
    origin: Origin = "fitted",
) -> None:
    """Publish new styles, or the sample's while there are too few outfits.

    The user can go on teaching meanwhile. If they touch a style that the new fit has not kept,
    styles are found once more with that one kept, as if the lesson had come first.
    """
    nets, words = nets_version(), load_vocabulary().words
    analyses = Analyses(database, nets)
    digests, features, copies = gather(database, images, analyses, len(words), progress)
    rows = distinct_rows(database, digests, copies)
    last = stored_model(database)
    # A collection that has grown, but not to what was asked for, goes on borrowing.
    may_grow = origin == "provisional" or (last and last.settings == settings)
    if len(rows) >= FEWEST_OUTFITS and not may_grow:
        settings.require_enough(len(rows))
    if origin == "provisional" and not len(rows):
        return
    has_enough = len(rows) >= settings.fewest_outfits

    def must_keep() -> list[Style]:
        """Return the earlier styles that the new fit must find again."""
        if not has_enough:
            return borrowed_styles_to_keep(database, previous)
        if not (previous and len(previous.index.rows_of(digests[rows]))):
            return []
        return styles_to_keep(previous.model, Lessons(database).all(), nets, settings)

    while True:
        keep = must_keep()
        if has_enough:
            model = find_styles(
                nets, digests, features, rows, settings, previous, keep, origin, progress
            )
        else:
            origin = origin if origin == "provisional" else "borrowed"
            model = shipped.model()
            if previous and keep:
                model = borrow_again(database, previous, nets, digests, features, progress)
            model = replace(model, nets=nets, origin=origin, settings=settings)
        progress(STAGE, 0, 1)
        fit = assign(model, digests, features, copies)
        taught = taught_names(Lessons(database).all())
        fit = continue_styles(fit, rows, previous, first_free_id(database), keep, taught)
        with database.transaction():  # so that no lesson comes between the check and the new fit
            if all(style in keep for style in must_keep()):
                folder = publish_fit(database, fit, previous)
                break
    index_fit(folder, fit)
