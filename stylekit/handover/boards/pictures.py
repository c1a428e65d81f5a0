"""The picture of one item on a board: a cut-out, or else a crop, or else a swatch."""

import hashlib
import io
import os
import textwrap
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont, ImageOps

from stylekit.core.analysis import Analysis, Part
from stylekit.core.outfit import pieces_of
from stylekit.errors import StylekitError
from stylekit.handover.boards.cache import SizedCache
from stylekit.lookbook.items import Item
from stylekit.photos.thumbnails import analysis_of_tile

Form = Literal["cut-out", "crop", "swatch"]

_MOST_THREADS = 4
_CUT_OFF = 0.3  # of a thumbnail's side: a piece that runs along more of it has lost its end
_PAPER, _INK = "#fdfcfa", "#4a453e"
_MOUNT = 0.025  # the border round a crop, as a share of its longer side
_SWATCH_SIZE, _LABEL_HEIGHT, _SWATCH_BORDER = (300, 380), 100, 10


class Picture(NamedTuple):
    """An item's picture. The image is shared, so it must not be drawn on."""

    image: Image.Image  # RGBA, trimmed to what is opaque
    form: Form
    checksum: bytes  # of its pixels


_pictures: SizedCache[Picture] = SizedCache(64_000_000)


def pictures_of(items: Sequence[Item]) -> list[Picture]:
    """Return each item's picture. Those that are not in memory are made side by side."""
    keys = [_key(item) for item in items]
    found = {key: picture for key in keys if (picture := _pictures.get(key))}
    if missing := {key: item for key, item in zip(keys, items, strict=True) if key not in found}:
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as threads:
            for key, picture in zip(missing, threads.map(_made, missing.values()), strict=True):
                found[key] = picture
                if picture.form != "swatch":  # its photo may be downloaded at any moment
                    _pictures.put(key, picture, 4 * picture.image.width * picture.image.height)
    return [found[key] for key in keys]


def cuts_cleanly(item: Item) -> bool:
    """Tell from its mask whether an item makes a good cut-out. No photo is read."""
    # Imported late, so that browsing starts without SciPy.
    from stylekit.photos.cutouts import reads_as_cut_out, with_straps_left_on

    outfit, part = item.tile.outfit, _part(item)
    return outfit.is_alone or reads_as_cut_out(with_straps_left_on(outfit.analysis, part), part)


def _key(item: Item) -> bytes:
    """Hash all that a picture depends on. The mask tells two people in one photo apart."""
    outfit = item.tile.outfit
    names = item.key, outfit.nets, outfit.analysis.wearer, item.images is None
    content = repr(names).encode() + outfit.analysis.mask_png + (item.tile.photo or b"")
    return hashlib.sha256(content).digest()


def _part(item: Item) -> Part:
    return pieces_of(item.tile.outfit).get(item.region) or Part[item.kind.upper()]


def _made(item: Item) -> Picture:
    image, form = _from_original(item) or _from_thumbnail(item) or (_swatch(item), "swatch")
    return Picture(image, form, hashlib.sha256(image.tobytes()).digest())


def _from_original(item: Item) -> tuple[Image.Image, Form] | None:
    with suppress(StylekitError):  # its collection has been closed or removed
        if item.images and (photo := item.images.original(item.tile.outfit)):
            return _from_photo(item, photo, item.tile.outfit.analysis, cuts_cleanly(item))
    return None


def _from_thumbnail(item: Item) -> tuple[Image.Image, Form] | None:
    try:
        photo = Image.open(io.BytesIO(item.tile.photo or b"")).convert("RGB")
    except OSError:  # there is none, or it is damaged
        return None
    analysis = analysis_of_tile(photo, item.tile.outfit.analysis)
    # A thumbnail fills its frame, which cuts the ends off a wide piece such as a shoe.
    inside = np.asarray(analysis.mask(photo.size)) == _part(item)
    is_cut_off = inside[:, [0, -1]].sum(0).max() > _CUT_OFF * inside.any(1).sum()
    return _from_photo(item, photo, analysis, cuts_cleanly(item) and not is_cut_off)


def _from_photo(
    item: Item, photo: Image.Image, analysis: Analysis, is_clean: bool
) -> tuple[Image.Image, Form] | None:
    from stylekit.photos.cutouts import crop_round, cut_out, drawn_together, with_straps_left_on

    part = _part(item)
    if not is_clean and (crop := crop_round(photo, analysis, part)):
        return ImageOps.expand(crop, round(_MOUNT * max(crop.size)), _PAPER).convert("RGBA"), "crop"
    if not (cutout := cut_out(photo, with_straps_left_on(analysis, part), part)):
        return None
    if part in (Part.OUTER, Part.SHOES) and not item.tile.outfit.is_alone:
        cutout = drawn_together(cutout, is_level=part == Part.SHOES)
    return cutout, "cut-out"


def _swatch(item: Item) -> Image.Image:
    """Draw a card with the item's colours in their shares, and its name below."""
    card, (width, height) = Image.new("RGBA", _SWATCH_SIZE, _PAPER), _SWATCH_SIZE
    draw, colours = ImageDraw.Draw(card), item.tile.outfit.analysis.swatches.get(item.region, [])
    top, foot = float(_SWATCH_BORDER), height - _LABEL_HEIGHT
    per_share = (foot - top) / (sum(share for _, share in colours) or 1)
    for colour, share in colours:
        draw.rectangle(
            (_SWATCH_BORDER, top, width - _SWATCH_BORDER - 1, top + share * per_share), colour
        )
        top += share * per_share
    label = textwrap.fill(anyascii(item.phrase), 17, max_lines=2, placeholder="...")
    middle = width / 2, (foot + height) / 2 if colours else height / 2
    draw.text(middle, label, _INK, ImageFont.load_default(31), anchor="mm", align="center")
    return card
