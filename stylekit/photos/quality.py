"""Scoring the copies of a picture, to choose the best one to show."""

import math

import numpy as np
from PIL import Image

from stylekit.core.reading import Quality
from stylekit.photos.decoding import Photo
from stylekit.photos.thumbnails import Edges, tile_window

_SMALL = (96, 96)
_SAME_COLOUR = 6
_PADDED_RIM = 0.3  # of a picture's rim is of one colour, at the least, if that colour is padding
_FINE_JPEG = 0.45  # bytes per pixel, past which a file keeps no more of the picture


def quality_of(photo: Photo) -> Quality:
    """Measure a photo's file: its size, how much of it is not padding, and its compression."""
    small = np.asarray(photo.image.resize(_SMALL, Image.Resampling.NEAREST), np.int16)
    rim = np.vstack([small[0], small[-1], small[:, 0], small[:, -1]])
    colours, counts = np.unique(rim, axis=0, return_counts=True)
    plain = (np.abs(small - colours[counts.argmax()]).max(2) <= _SAME_COLOUR).mean()
    filled = 1 - plain if counts.max() >= _PADDED_RIM * len(rim) else 1
    per_pixel = photo.file_size / math.prod(photo.size)
    return Quality(photo.size, max(0.01, float(filled)), per_pixel, photo.taken is not None)


def copy_score(file: Quality, wearer: Edges, field: float) -> float:
    """Score one copy of a picture; the highest score is the one to show.

    `field` is the height that its tile shows, in a unit that all its copies share. Pixels count
    least, since a crop or a screenshot is often enlarged.
    """
    _, top, _, bottom = tile_window(file.size, wearer)
    resolution = (bottom - top) / field
    shown = file.filled * math.prod(file.size) / resolution**2
    return (
        2 * math.log(shown)
        + math.log(file.filled)
        + 0.25 * math.log(resolution)
        + 0.1 * math.log(min(_FINE_JPEG, file.bytes_per_pixel))
        + (0.1 if file.dated else 0)
    )
