"""Turns the photos that the user teaches with into labels."""

from collections.abc import Sequence

from stylekit.collection import Collection
from stylekit.core.lessons import Label
from stylekit.core.looks import pack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.pipeline.describing import AnyPhoto
from stylekit.progress import Progress

MOST_EXAMPLES = 200


def outfits_of(
    collection: Collection, examples: Sequence[AnyPhoto], progress: Progress
) -> list[Outfit]:
    """Return the outfit in each example, or refuse if one has none or there are too many."""
    if len(examples) > MOST_EXAMPLES:
        raise StylekitError(f"That is {len(examples):,} photos. Give {MOST_EXAMPLES} at most.")
    return collection.outfits_in(examples, progress=progress)


def labels_on(
    collection: Collection, about: int | Word, yes: Sequence[Outfit], no: Sequence[Outfit] = ()
) -> list[Label]:
    """Return labels for the outfits that are (`yes`) and are not (`no`) a style or a word.

    Their near copies get one too, so that a label stays if one of the files is deleted.
    """
    lookbook = collection.lookbook()
    labels: dict[str, Label] = {}
    for outfit, is_yes in [*((o, True) for o in yes), *((o, False) for o in no)]:
        for picture in (outfit.digest, *lookbook.copies_of(outfit.digest)):
            label = Label(picture, about, is_yes, pack_looks(outfit.analysis.look))
            if labels.setdefault(picture, label).yes != is_yes:
                names = [
                    path for row in lookbook.rows_of([picture]) for path in lookbook.paths(row)
                ]
                raise StylekitError(
                    f"{next(iter(names), 'One photo')}, or a copy of it, is given both as an "
                    "example and as not one. Nothing was changed."
                )
    return list(labels.values())
