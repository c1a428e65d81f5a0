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


def stock_list(folder):
    """A row for each photo. Its price is its number."""
    lines = ["Photo,Name,Brand,Price,Added,Style,Link"]
    for path in sorted(folder.rglob("0*.jpg")) + sorted(folder.rglob("1*.jpg")):
        n = int(path.stem)
        brand, added = ("Acme", "Bolt", "Cove")[n % 3], f"{2022 + n // 600}-{1 + n % 11:02}-05"
        link = f"https://shop.example/{n}" if n % 50 else "javascript:alert(1)"
        lines.append(f"{path.name},Item <{n}>,{brand},${n},{added},S{n % 4},{link}")
    return "\n".join([*lines, "gone.jpg,Gone,Acme,$1,2022-01-05,S1,"]).encode()


def tag(path, **tags):
    """Write EXIF tags into a JPEG and leave its pixels alone, as a photo manager does."""
    exif, data = Image.Exif(), path.read_bytes()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    segment = exif.tobytes()
    path.write_bytes(data[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
