"""Analysing a batch of files. It stores nothing, so it can run in any thread or on any machine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stylekit.core.analysis import rotated
from stylekit.core.reading import Reading
from stylekit.errors import StylekitError, TransientReadError, UnreadablePhotoError
from stylekit.photos.decoding import NO_MEMORY, Photo, PhotoFile, decode
from stylekit.photos.quality import quality_of
from stylekit.photos.thumbnails import make_tile
from stylekit.vision.analyser import get_analyser, nets_version


def read_batch(sources: Sequence[PhotoFile], device: str = "auto") -> list[Reading]:
    """Decode and analyse the sources, and return a reading for each, in their order."""
    size = get_analyser(device).batch_size  # a cluster sends more than is worth holding at once
    batches = (sources[start : start + size] for start in range(0, len(sources), size))
    return [reading for batch in batches for reading in _read(batch, device)]


def _read(sources: Sequence[PhotoFile], device: str) -> list[Reading]:
    readings, photos = map(list, zip(*map(_open, sources), strict=True))
    decoded = {index: photo.image for index, photo in enumerate(photos) if photo}
    try:
        analyses = get_analyser(device).analyse(list(decoded.values())) if decoded else []
    except MemoryError:
        return [r if r.reason else Reading(reason=NO_MEMORY, is_transient=True) for r in readings]
    for (index, image), analysis in zip(decoded.items(), analyses, strict=True):
        if analysis:
            reading, size = readings[index], readings[index].image_size
            tile = make_tile(rotated(image, analysis.turn), analysis.wearer)
            if size and analysis.turn % 2:  # a quarter turn swaps width and height
                size = size[::-1]
            readings[index] = replace(reading, analysis=analysis, thumbnail=tile, image_size=size)
    return readings


def read_in_folder(folder: str, paths: Sequence[str], device: str, nets: str) -> list[Reading]:
    """Run `read_batch` on a worker, which may lack the folder or have other nets than the store."""
    if nets != nets_version():
        raise StylekitError("A worker has another version of Latent Look. Install the same one.")
    readings = read_batch([Path(folder, path) for path in paths], device)
    if any(reading.is_transient for reading in readings) and not Path(folder).is_dir():
        raise StylekitError(
            f"The folder {folder} is out of reach. Its drive must stay plugged in, and every "
            "worker of a cluster must see it at this path."
        )
    return readings


def _open(source: PhotoFile) -> tuple[Reading, Photo | None]:
    """Decode a source. Return its reading, as yet unanalysed, and the photo if it is readable."""
    try:
        photo = decode(source)
    except UnreadablePhotoError as error:
        return Reading(reason=str(error), is_transient=isinstance(error, TransientReadError)), None
    reading = Reading(
        digest=photo.digest,
        fingerprint=photo.fingerprint,
        image_size=photo.size,
        taken=photo.taken,
        time=photo.time,
        quality=quality_of(photo),
    )
    return reading, photo
