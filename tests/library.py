"""A stylist's library: clients, dated folders, a copy and a broken file."""

import shutil

from PIL import ExifTags, Image

from stylekit.core.style import Settings

ALBUMS = ["clients/first/2023", "clients/first/2024", "clients/second", "lookbook", "lookbook"]
SETTINGS = Settings(n_styles=5)


def fill_library(path, photos):
    for number, photo in enumerate(photos[:110]):
        (album := path / ALBUMS[number % len(ALBUMS)]).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(photo, album / photo.name)
    shutil.copyfile(photos[0], path / "clients/first/2023/copy.jpg")
    (path / "broken.jpg").write_bytes(photos[0].read_bytes()[:3000])


def tag(path, **tags):
    """Write EXIF tags into a JPEG and leave its pixels alone, as a photo manager does."""
    exif, data = Image.Exif(), path.read_bytes()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    segment = exif.tobytes()
    path.write_bytes(data[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
