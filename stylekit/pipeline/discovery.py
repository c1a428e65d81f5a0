"""Finding styles in the stored analyses."""

from dataclasses import replace

from stylekit.core.fit import Fit
from stylekit.core.style import FEWEST_OUTFITS, Origin, Settings, StyleModel
from stylekit.core.vocabulary import load_vocabulary
from stylekit.pipeline.assigning import assign, gather, publish_indexed
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.copies import different_outfits
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.images import Images
from stylekit.store.models import stored_model
from stylekit.styles.choosing import fit_styles
from stylekit.styles.lineage import continue_styles
from stylekit.vision.analyser import nets_version


def discover(
    database: Database,
    images: Images,
    settings: Settings,
    previous: Fit | None,
    progress: Progress,
    origin: Origin = "fitted",
) -> None:
    """Publish new styles, or the sample's while there are too few outfits."""
    nets, words = nets_version(), load_vocabulary().words
    digests, evidence, copies = gather(
        database, images, Analyses(database, nets), len(words), progress
    )
    rows = different_outfits(database, digests, copies)
    if len(rows) >= FEWEST_OUTFITS:
        settings.require_enough(len(rows))
    if len(rows) >= settings.fewest_outfits:
        fitted = fit_styles(
            evidence, rows, words, settings.recipe, settings.n_styles, settings.seed, progress
        )
        model = StyleModel(nets, words, [], 0, origin, settings, fitted.to_arrays())
    else:
        model = replace(shipped.model(), nets=nets, origin="borrowed", settings=settings)
    fit = assign(model, digests, evidence, copies, progress)
    publish_indexed(database, continue_styles(fit, rows, previous, _first_free_id(database)))


def _first_free_id(database: Database) -> int:
    """A name of the user's must not pass to another style, even if its own has been lost."""
    model = stored_model(database)
    return max(model.next_id if model else 0, 1 + max(Edits(database).style_names(), default=-1))
