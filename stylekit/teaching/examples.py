"""The photos that the user teaches with, as verdicts."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from stylekit.collection import Collection
from stylekit.core.lessons import Label
from stylekit.core.looks import pack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.vocabulary import Word
from stylekit.core.wording import NO_OUTFIT
from stylekit.errors import StylekitError
from stylekit.photos.decoding import digest_of
from stylekit.pipeline.describing import PhotoInput
from stylekit.progress import Progress

MOST_EXAMPLES = 200


class NamedPhoto(NamedTuple):
    """A file's content, with the name to call it by in a message."""

    name: str
    data: bytes


Example = PhotoInput | NamedPhoto | Outfit


def outfits_of(
    collection: Collection, examples: Sequence[Example], progress: Progress
) -> list[Outfit]:
    """A path may be relative to the collection's folder. Its own photos are not read again."""
    if len(examples) > MOST_EXAMPLES:
        raise StylekitError(f"That is {len(examples):,} photos. Give {MOST_EXAMPLES} at most.")
    photos = [own.data if isinstance(own, NamedPhoto) else own for own in examples]
    known = [own if isinstance(own, Outfit) else _stored(collection, own) for own in photos]
    new = {n: own for n, own in enumerate(photos) if not (known[n] or isinstance(own, Outfit))}
    readings = collection.describe(list(new.values()), progress=progress) if new else ()
    for number, reading in zip(new, readings, strict=True):
        if not reading.outfit:
            given = examples[number]
            name = given.name if isinstance(given, NamedPhoto) else reading.path or "a photo"
            raise StylekitError(
                f"Cannot use {name}: {reading.reason or NO_OUTFIT}. Nothing was changed."
            )
        known[number] = reading.outfit
    return [outfit for outfit in known if outfit]


def labels_on(
    collection: Collection, about: int | Word, yes: Sequence[Outfit], no: Sequence[Outfit] = ()
) -> list[Label]:
    """For their near copies too, so that a verdict stays if one of the files is deleted."""
    lookbook = collection.lookbook()
    labels: dict[str, Label] = {}
    for outfit, is_yes in [*((own, True) for own in yes), *((own, False) for own in no)]:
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


def _stored(collection: Collection, photo: PhotoInput) -> Outfit | None:
    lookbook = collection.lookbook()
    if isinstance(photo, bytes) or Path(photo).is_file():
        digest = digest_of(photo if isinstance(photo, bytes) else Path(photo))
    else:
        digest = lookbook.picture_at(Path(os.fspath(photo)).as_posix()) or ""
    return next(map(lookbook.outfit, lookbook.rows_of([digest]).tolist()), None)
