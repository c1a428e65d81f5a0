"""Peak memory of indexing the largest photos that are accepted, two of each, with the nets loaded.

python -m benchmarks.memory
"""

import os
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks.common import in_fresh_process, peak_gigabytes, show
from stylekit import Collection
from training.ccp import ccp_photos

QUICK_HEIC = {"enc_params": {"preset": "ultrafast"}, "tile_size": 512}
LARGEST: dict[str, tuple[int, str, dict[str, Any]]] = {
    "transparent.png": (249, "RGBA", {"compress_level": 1}),
    "progressive.jpg": (170, "RGB", {"progressive": True, "subsampling": 0}),
    "phone.heic": (200, "RGB", QUICK_HEIC),
    "web.webp": (64, "RGB", {"method": 0}),
}


def index(folder: Path) -> float:
    skipped = Collection.from_folder(folder).skipped()
    assert not skipped, skipped
    return peak_gigabytes()


def main(scratch: Path) -> None:
    os.environ["STYLEKIT_HOME"] = str(scratch / "home")
    (folder := scratch / "photos").mkdir()
    photos = ccp_photos("test")[:24]
    for photo in photos:
        (folder / photo.path.name).write_bytes(photo.path.read_bytes())
    for name, (megapixels, mode, options) in LARGEST.items():
        height = int((1.5e6 * megapixels) ** 0.5)
        small = photos[0].image().convert(mode)
        small.resize((2 * height // 3, height), Image.Resampling.NEAREST).save(
            folder / name, **options
        )
        (folder / f"another {name}").write_bytes((folder / name).read_bytes() + bytes(8))
    listed = ", ".join(f"{name} of {size[0]} MP" for name, size in LARGEST.items())
    show(listed, ["peak GB", "target"], [[f"{in_fresh_process(index, folder):.2f}", "2.5"]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
