"""The styles of a collection that is too small to have its own."""

import numpy as np

from stylekit.core.fit import Digests, Features, Fit
from stylekit.core.lessons import FIRST_MADE_ID, styles_in
from stylekit.core.style import Settings, Style, StyleModel
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.store.database import Database
from stylekit.store.edits import Edits, first_free_id
from stylekit.store.lessons import Lessons
from stylekit.styles.discover import find_styles
from stylekit.styles.lineage import continue_styles, in_old_terms, taught_names
from stylekit.styles.recipes import assign


def borrowed_styles_to_keep(database: Database, previous: Fit | None) -> list[Style]:
    """Return the styles that were borrowed from an earlier sample, if the user has edited any.

    Today's sample may lack the ones that their names and lessons are about.
    """
    if not previous or previous.model.origin != "borrowed":
        return []
    styles = previous.model.styles
    if [style.name for style in styles] == [style.name for style in shipped.model().styles]:
        return []
    edited = {*Edits(database).style_names(), *styles_in(Lessons(database).all())}
    return styles if any(0 <= id_ < FIRST_MADE_ID for id_ in edited) else []


def borrow_again(
    database: Database,
    previous: Fit,
    nets: str,
    digests: Digests,
    features: Features,
    progress: Progress,
) -> StyleModel:
    """Return the styles of `previous` for these nets, found again in today's sample if need be.

    `digests` and `features` are the collection's, as these nets read it.
    """
    old = previous.model
    if old.nets == nets:
        return old
    sample = shipped.fit(shipped.outfits())
    rows, settings = np.arange(len(sample.digests)), Settings(len(old.styles))
    estimated = in_old_terms(sample, previous, digests, features)
    before = assign(old, sample.digests, estimated, sample.copies)
    model = find_styles(
        nets,
        sample.digests,
        sample.features,
        rows,
        settings,
        before,
        old.styles,
        "borrowed",
        progress,
    )
    after = assign(model, sample.digests, sample.features, sample.copies)
    taught = taught_names(Lessons(database).all())
    return continue_styles(after, rows, before, first_free_id(database), old.styles, taught).model
