"""Describing any photos under a set of styles. Nothing is stored."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from stylekit.core.analysis import rotated
from stylekit.core.outfit import Outfit, only_piece, phrase_for, pieces_of, region_called
from stylekit.core.reading import Reading
from stylekit.core.wording import NO_OUTFIT
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile, html_strip
from stylekit.photos.decoding import decode, digest_of
from stylekit.pipeline.reading import read_batch
from stylekit.pipeline.workers import local_workers
from stylekit.progress import Progress
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Pictures
from stylekit.store.images import Images
from stylekit.styles.scheme import Scheme
from stylekit.vision.analyser import get_analyser, require_current_nets

PhotoInput = str | os.PathLike[str] | bytes  # a path, or a file's content

_ROUND = 8  # batches for each place in flight; results come in order, a round at a time


class NamedPhoto(NamedTuple):
    """A file's content, with the name to call it by in a message."""

    name: str
    data: bytes


AnyPhoto = PhotoInput | NamedPhoto | Outfit


def outfits_in(
    photos: Sequence[AnyPhoto], lookbook: Lookbook, device: str, progress: Progress
) -> list[Outfit]:
    """Return each photo's outfit, or refuse. The collection's own photos are not read again."""
    for photo in photos:
        if isinstance(photo, Outfit):
            lookbook.require_same_nets(photo.nets)
    inputs = [photo.data if isinstance(photo, NamedPhoto) else photo for photo in photos]
    outfits = [p if isinstance(p, Outfit) else _stored_outfit(lookbook, p) for p in inputs]
    new = {n: p for n, p in enumerate(inputs) if not (outfits[n] or isinstance(p, Outfit))}
    if new:
        database = lookbook.snapshot.database
        readings = describe(list(new.values()), lookbook.scheme, database, device, progress)
        for number, reading in zip(new, readings, strict=True):
            if not reading.outfit:
                photo = photos[number]
                name = photo.name if isinstance(photo, NamedPhoto) else reading.path or "a photo"
                raise StylekitError(f"Cannot use {name}: {reading.reason or NO_OUTFIT}.")
            outfits[number] = reading.outfit
    return [outfit for outfit in outfits if outfit]


def _stored_outfit(lookbook: Lookbook, photo: PhotoInput) -> Outfit | None:
    """Find a photo in the collection by its content, or by its path as `export` gives it."""
    if isinstance(photo, bytes) or Path(photo).is_file():
        digest = digest_of(photo if isinstance(photo, bytes) else Path(photo))
    else:
        digest = lookbook.picture_at(Path(photo).as_posix()) or ""
    return next(map(lookbook.outfit, lookbook.rows_of([digest]).tolist()), None)


def cutout(photo: AnyPhoto, outfit: Outfit, piece: str, images: Images) -> Image.Image:
    """Cut a piece of an outfit out of the file that was given, or else of the collection's."""
    from stylekit.photos.cutouts import cut_out  # browsing starts without SciPy

    region = region_called(piece, outfit) if piece else only_piece(outfit)
    source = photo.data if isinstance(photo, NamedPhoto) else photo
    if isinstance(source, bytes) or (not isinstance(source, Outfit) and Path(source).is_file()):
        decoded = decode(source if isinstance(source, bytes) else Path(source))
        image: Image.Image | None = rotated(decoded.image, outfit.analysis.turn)
    else:
        image = images.original(outfit)
    if image is None:
        raise StylekitError(
            "No file of this collection that is in reach holds that photo. Give its file."
        )
    if (cut := cut_out(image, outfit.analysis, pieces_of(outfit)[region])) is None:
        raise StylekitError(f"Too little of the {phrase_for(outfit, region)} shows to cut it out.")
    return cut


def describe(
    photos: Sequence[PhotoInput],
    scheme: Scheme,
    database: Database | None,
    device: str,
    progress: Progress,
) -> Iterator[Reading]:
    """Yield a reading of each photo, in their order.

    Processors round differently, so a picture that `database` has keeps its analysis.
    """
    require_current_nets(scheme.model)
    get_analyser().fetch(progress)
    sources = [photo if isinstance(photo, bytes) else Path(photo) for photo in photos]
    names = ("" if isinstance(photo, bytes) else os.fspath(photo) for photo in photos)
    with local_workers(device) as workers:
        size = workers.batch_size
        per_round = _ROUND * workers.capacity() * size
        for start in range(0, len(sources), per_round):
            progress("Analysing photos", start, len(sources))
            chunk = sources[start : start + per_round]
            batches = [chunk[first : first + size] for first in range(0, len(chunk), size)]
            results = workers.executor.map(read_batch, batches, [device] * len(batches))
            readings = [replace(r, path=next(names)) for batch in results for r in batch]
            yield from describe_again(readings, scheme, database)
        progress("Analysing photos", len(sources), len(sources))


def describe_again(
    readings: Sequence[Reading], scheme: Scheme, database: Database | None
) -> list[Reading]:
    """Return the readings with their outfits under these styles. The nets do not run."""
    require_current_nets(scheme.model)
    if database:
        analyses, pictures = Analyses(database, scheme.model.nets), Pictures(database)
        readings = [_as_stored(reading, analyses, pictures) for reading in readings]
    outfits = scheme.outfits({r.digest: r.analysis for r in readings if r.digest and r.analysis})
    for reading in readings:
        if outfit := outfits.get(reading.digest or ""):
            outfit.drawn_by(partial(_drawn, reading.thumbnail))
    return [replace(reading, outfit=outfits.get(reading.digest or "")) for reading in readings]


def _drawn(photo: bytes | None, outfit: Outfit) -> str:
    """Return the HTML that shows an outfit in a notebook."""
    return html_strip([Tile(outfit, photo)])


def describe_person(
    outfit: Outfit, image: Image.Image, number: int, scheme: Scheme
) -> Outfit | None:
    """Describe the photo's other person of this number, or return None if no outfit is seen."""
    require_current_nets(scheme.model)
    analysis = get_analyser().analyse_person(image, outfit.analysis.others[number])
    # With no digest, since what the user said of this photo was of its first person.
    return replace(scheme.outfits({"": analysis})[""], digest=outfit.digest) if analysis else None


def _as_stored(reading: Reading, analyses: Analyses, pictures: Pictures) -> Reading:
    """Return a reading with its picture's stored digest and analysis, if there are any."""
    if (digest := pictures.identify(reading)) and (analysis := analyses.get(digest)):
        return replace(reading, digest=digest, analysis=analysis)
    return reading
