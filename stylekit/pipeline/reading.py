"""Analysing a batch of files. It stores nothing, so it can run in any thread or on any machine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from stylekit.core.analysis import Analysis
from stylekit.core.outfit import Outfit
from stylekit.errors import StylekitError, UnreadablePhotoError
from stylekit.photos.condition import Condition
from stylekit.photos.decoding import Photo, decode, digest_of, read_bytes
from stylekit.photos.thumbnails import make_tile
from stylekit.vision.card import nets_version

Source = Path | bytes


@dataclass(frozen=True)
class Reading:
    """What came of one file: an analysis, no outfit, or a problem."""

    digest: str | None = None
    file_size: int = 0
    image_size: tuple[int, int] = (0, 0)
    taken: date | None = None
    condition: Condition | None = None
    analysis: Analysis | None = None
    thumbnail: bytes | None = None
    problem: str | None = None
    may_pass: bool = False  # the problem lay in getting at the file, not in its content


def read_batch(sources: Sequence[Source], device: str = "auto") -> list[Reading]:
    """One reading for each source, in their order."""
    readings, photos = map(list, zip(*map(_open, sources), strict=True))
    decoded = {index: photo.image for index, photo in enumerate(photos) if photo}
    if decoded:
        from stylekit.vision.analyser import load_analyser  # torch takes seconds to import

        analyser, images = load_analyser(device), list(decoded.values())
        size = analyser.hardware.batch_size  # a cluster sends more at once
        analyses = [a for i in range(0, len(images), size) for a in analyser(images[i : i + size])]
        for (index, image), analysis in zip(decoded.items(), analyses, strict=True):
            tile = make_tile(image, analysis.wearer) if analysis else None
            readings[index] = replace(readings[index], analysis=analysis, thumbnail=tile)
    return readings


def read_in_folder(folder: str, paths: Sequence[str], device: str, nets: str) -> list[Reading]:
    """`read_batch` for a worker, which may lack the folder or have other nets than the store."""
    if nets != nets_version():
        raise StylekitError("A worker has another version of Latent Look. Install the same one.")
    readings = read_batch([Path(folder, path) for path in paths], device)
    if any(reading.may_pass for reading in readings) and not Path(folder).is_dir():
        raise StylekitError(
            f"The folder {folder} is out of reach. Its drive must stay plugged in, and every "
            "worker of a cluster must see it at this path."
        )
    return readings


def _open(source: Source) -> tuple[Reading, Photo | None]:
    try:
        data = source if isinstance(source, bytes) else read_bytes(source)
        photo = decode(data)
    except UnreadablePhotoError as error:
        return Reading(problem=str(error)), None
    except OSError as error:
        return Reading(problem=f"cannot read the file: {error.strerror}", may_pass=True), None
    condition = Condition.of(photo, len(data))
    return Reading(digest_of(data), len(data), photo.size, photo.taken, condition), photo


@dataclass(frozen=True)
class Description:
    """What came of a photo file. With neither an outfit nor a reason, it shows no outfit."""

    path: str
    outfit: Outfit | None = None
    reason: str | None = None
    # These four are set by `describe`, which has the file at hand.
    image_size: tuple[int, int] | None = None
    taken: date | None = None
    thumbnail: bytes | None = None
    condition: Condition | None = None
    copy_of: str | None = None  # set by `export`: the path that is shown in its index

    @property
    def status(self) -> str:
        return "ok" if self.outfit else "unreadable" if self.reason else "no_outfit"

    def to_json(self, every_word: bool = False) -> dict[str, Any]:
        line: dict[str, Any] = {"path": self.path, "status": self.status}
        if self.outfit:
            line["theta"] = [round(share, 6) for share in self.outfit.theta.tolist()]
            line["attributes"] = self.outfit.attributes(every_word)
        return line | ({"reason": self.reason} if self.reason else {})
