"""An outfit or a capsule as a board of cut-outs. Nothing here is written to disk."""

import base64
import io
from collections.abc import Iterable, Sequence

from PIL import Image, ImageFilter

from stylekit.handover.boards.cache import SizedCache
from stylekit.handover.boards.layout import Shape, arrange, shape_of
from stylekit.handover.boards.pictures import Picture, cuts_cleanly, pictures_of
from stylekit.lookbook.items import Item
from stylekit.photos.thumbnails import jpeg_bytes

__all__ = ["board", "board_png", "board_url", "cuts_cleanly", "item_picture", "item_url", "prepare"]

Size = tuple[int, int]

PAGE_SIZE, FULL_SIZE, ITEM_SIZE = (640, 800), (1280, 1600), (240, 300)
GROUND = (236, 232, 225)  # dark enough for a white shirt to show

_SHADE = (60, 48, 36)
# Each shadow's blur and drop as shares of the board's shorter side, and its strength. The tight one
# outlines a pale piece.
_SHADOWS = (0.012, 0.009, 0.2), (0.002, 0.001, 0.25)
_QUALITY = 85

_urls: SizedCache[str] = SizedCache(16_000_000)


def item_picture(item: Item) -> Image.Image:
    """Return an item in RGBA: a cut-out, a crop if too little shows, or a swatch with no photo."""
    return pictures_of([item])[0].image.copy()


def prepare(items: Iterable[Item]) -> None:
    """Cut out the items of several boards at once, which is quicker than board by board."""
    pictures_of(list(items))


def board(items: Sequence[Item], size: Size = PAGE_SIZE) -> Image.Image:
    """Return an RGB flat lay of an outfit. Over six items, or two of a kind, make a grid."""
    return _drawn(items, pictures_of(items), size)


def board_url(items: Sequence[Item], size: Size = PAGE_SIZE) -> str:
    """Return a board as the data URL of a JPEG."""
    pictures = pictures_of(items)
    key = size, *((i.kind, _words(i), p.checksum) for i, p in zip(items, pictures, strict=True))
    if not (url := _urls.get(key)):
        jpeg = jpeg_bytes(_drawn(items, pictures, size), _QUALITY)
        url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        _urls.put(key, url, len(url))
    return url


def item_url(item: Item, size: Size = ITEM_SIZE) -> str:
    """Return one item, centred on a board's ground, as the data URL of a JPEG."""
    return board_url([item], size)


def board_png(items: Sequence[Item], size: Size = FULL_SIZE) -> bytes:
    """Return a board as a PNG file, to download."""
    file = io.BytesIO()
    board(items, size).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _words(item: Item) -> frozenset[str]:
    """Return the words that may tell an item's size, such as "length mini"."""
    words = item.tile.outfit.words
    return frozenset(
        f"{w.group} {w.name}" for w in words if w.region == item.region or w.group == "accessory"
    )


def _shape(item: Item, picture: Picture) -> Shape:
    return shape_of(picture.image, item.kind, _words(item), picture.form)


def _drawn(items: Sequence[Item], pictures: Sequence[Picture], size: Size) -> Image.Image:
    page = Image.new("RGB", size, GROUND)
    for place in arrange(list(map(_shape, items, pictures)), size):
        pixels = max(1, round(place.width)), max(1, round(place.height))
        piece = pictures[place.number].image.resize(pixels, Image.Resampling.BICUBIC)
        left, top = round(place.left), round(place.top)
        _cast_shadows(page, piece.getchannel("A"), left, top)
        page.paste(piece, (left, top), piece)
    return page


def _cast_shadows(page: Image.Image, outline: Image.Image, left: int, top: int) -> None:
    for blur, drop, strength in _SHADOWS:
        radius, down = blur * min(page.size), round(drop * min(page.size))
        pad = round(3 * radius) + 1
        shadow = outline.crop((-pad, -pad, outline.width + pad, outline.height + pad))
        shadow = shadow.point([round(strength * level) for level in range(256)])
        corner = left - pad + down // 2, top - pad + down
        page.paste(_SHADE, corner, shadow.filter(ImageFilter.GaussianBlur(radius)))
