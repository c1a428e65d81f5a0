"""Whether a photo that is saved again is read as it was.

python -m benchmarks.steadiness [--split validation|test] [--every N]

Choose designs on the validation photos, which are CCP's and `wild`.

Most of the pieces that come and go are slivers: a top under a coat, a half-hidden bag, sheer
tights.
"""

import argparse
import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.common import analyse, show, with_interval
from stylekit.core.analysis import Analysis
from stylekit.core.outfit import Outfit, pieces_of
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import datasets
from stylekit.photos.decoding import decode
from stylekit.photos.thumbnails import jpeg_bytes
from training.ccp import ccp_photos
from training.closet import closet_photos
from training.fashionpedia import fashionpedia_photos


def as_webp(image: Image.Image) -> bytes:
    """Save a photo as WebP, at the usual quality."""
    file = io.BytesIO()
    image.save(file, "WEBP", quality=80)
    return file.getvalue()


def smaller(image: Image.Image) -> bytes:
    """Save a photo as a JPEG of three quarters the size."""
    return jpeg_bytes(ImageOps.scale(image, 0.75), 90)


SAVINGS: dict[str, Callable[[Image.Image], bytes]] = {"As WebP": as_webp, "At 75%": smaller}


def as_read(analysis: Analysis | None) -> tuple[set[object], set[object]]:
    """Return a photo's set of pieces and its set of words."""
    if not analysis:
        return set(), set()
    outfit = Outfit("", analysis, np.ones(1, np.float32), load_vocabulary().words)
    return set(pieces_of(outfit).items()), set(outfit.words)


def rows_for(title: str, paths: Sequence[Path]) -> list[list[object]]:
    """Score each way of saving on the photos that show an outfit."""
    read = {path: as_read(a) for path, a in zip(paths, analyse(paths), strict=True) if a}
    rows: list[list[object]] = []
    for name, save in SAVINGS.items():
        again = map(as_read, analyse([save(decode(path).image) for path in read]))
        pairs = list(zip(read.values(), again, strict=True))
        same = np.array([before[0] == after[0] for before, after in pairs])
        kept = np.array([len(before[1] & after[1]) for before, after in pairs])
        said = np.array([len(before[1]) for before, _ in pairs])
        words = with_interval(lambda some, every: some.sum() / every.sum(), kept, said)
        rows.append([title, name, len(pairs), with_interval(np.mean, same), words])
    return rows


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--every", type=int, default=1, help="read one photo in so many")
    options = parser.parse_args()
    if options.split == "test":
        worn = [photo.path for photo in ccp_photos("test")[::2]]
        worn += [photo.path for photo in fashionpedia_photos("test")]
        alone = [photo.path for photo in closet_photos("test")[::2]]
    else:
        worn = [photo.path for photo in ccp_photos("validation")]
        worn += sorted((datasets() / "wild" / "images").iterdir())
        alone = [photo.path for photo in closet_photos("train")[1::8]]
    rows = rows_for("Worn", worn[:: options.every]) + rows_for("Alone", alone[:: options.every])
    show("Saved again", ["photos", "saved", "count", "same pieces", "words kept"], rows)


if __name__ == "__main__":
    main()
