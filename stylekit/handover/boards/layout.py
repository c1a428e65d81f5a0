"""Where each piece lies on a board. Pieces are sized and arranged in centimetres."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.pieces import KINDS
from stylekit.handover.boards.pictures import Form

_MOST_IN_FLAT_LAY = 6

# The greatest width, height and area of each kind, under the first of its words that the piece has.
# A piece keeps its shape and grows until it meets one of the three.
_LONG_DRESS, _LONG_COAT, _TROUSERS = (84, 135, 5600), (84, 104, 4900), (52, 100, 3300)
_LIMITS: dict[str, dict[str, tuple[int, int, int]]] = {
    "outer": {"length long": _LONG_COAT, "": (84, 74, 3400)},
    "upper": {
        "article kurta": (76, 92, 3800),
        "article crop top": (70, 44, 1500),
        "sleeve sleeveless": (48, 58, 1800),
        "sleeve short": (68, 62, 2400),
        "": (80, 64, 2700),
    },
    "lower": {
        "article shorts": (46, 52, 1700),
        "length mini": (48, 48, 1600),
        "article trousers": _TROUSERS,
        "article jeans": _TROUSERS,
        "length midi": (64, 78, 3200),
        "length maxi": (68, 98, 4200),
        "": (50, 96, 3000),
    },
    "dress": {
        "article jumpsuit": _LONG_DRESS,
        "length mini": (76, 92, 3900),
        "length maxi": _LONG_DRESS,
        "": (80, 114, 4800),
    },
    "hosiery": {"article socks": (22, 28, 350), "": (28, 62, 900)},
    "shoes": {"article boots": (38, 48, 850), "": (38, 32, 600)},
    "bag": {"accessory clutch": (28, 28, 480), "": (40, 52, 950)},
    "hat": {"": (30, 25, 430)},
    "accessory": {"accessory watch": (14, 18, 150), "": (28, 38, 520)},
}
# How far down the clothes each small piece may lie, the best first. Above 1 is below the hem.
_LEVELS = {
    "shoes": (1, 1.1),
    "bag": (0.6, 0.8, 0.35, 1, 1.1),
    "hosiery": (0.85, 0.45),
    "hat": (0, -0.1),
    "accessory": (0.1, 0.45),
}
_SWATCH_HEIGHT = 50
_SMALL_CROP = 1.3  # a crop of shoes or a bag also holds their surroundings
_LEFT, _RIGHT = -1, 1
_GAP = 4.0
_TUCK = 5.0  # how far a top's hem lies over a bottom
_LONGEST_CUFF = 10.0  # that hangs below a hem
_BEHIND = 0.28  # the share of an outer layer's width that lies behind the top
_RISE = 7.0  # of an outer layer above the top
_SLICES = 24  # of a piece's outline, for sliding another up to it
_MARGIN = 0.06  # of the board's shorter side
_LEAST_HEIGHT = 90  # of a board, so that a hat and shoes alone do not fill it
# What each fault of a layout costs, against the logarithm of how large it shows the pieces.
_EMPTY, _OFF_BALANCE, _SHOES_ALOFT, _SECOND_BEST = 0.15, 1.2, 1.0, 0.02
_BEAM = 12  # the layouts that are kept as each small piece is added


class Shape(NamedTuple):
    """What the layout knows of a piece."""

    kind: str
    width: float
    height: float
    cover: NDArray[np.float64]  # (_SLICES, _SLICES), how much of each cell is opaque
    form: Form

    @property
    def is_card(self) -> bool:
        """Whether it is a rectangle, which nothing overlaps."""
        return self.form != "cut-out"


class Place(NamedTuple):
    """The rectangle of one piece."""

    number: int  # of its shape
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """Its right edge."""
        return self.left + self.width

    @property
    def bottom(self) -> float:
        """Its lower edge."""
        return self.top + self.height


def shape_of(image: Image.Image, kind: str, words: Collection[str], form: Form) -> Shape:
    """Size a piece's RGBA picture as in life. Each word is a group and a name: "length mini"."""
    cells = image.getchannel("A").resize((_SLICES, _SLICES), Image.Resampling.BOX)
    cover = np.asarray(cells) / 255
    width, height, area = next(v for word, v in _LIMITS[kind].items() if not word or word in words)
    opaque = max(1, float(cover.mean()) * image.width * image.height)
    scale = min(width / image.width, height / image.height, math.sqrt(area / opaque))
    if form == "crop" and kind in _LEVELS:
        scale *= _SMALL_CROP
    elif form == "swatch":  # all of a size, so that their labels are
        scale = _SWATCH_HEIGHT / image.height
    return Shape(kind, scale * image.width, scale * image.height, cover, form)


def arrange(shapes: Sequence[Shape], size: tuple[int, int]) -> list[Place]:
    """Return the pieces' places on a board of this size, in pixels and from back to front."""
    if not shapes:
        return []
    if len(shapes) == 1:
        return _fitted([Place(0, 0, 0, shapes[0].width, shapes[0].height)], size, 0)
    aspect = size[0] / size[1]
    is_outfit = len({shape.kind for shape in shapes}) == len(shapes) <= _MOST_IN_FLAT_LAY
    has_photo = any(shape.form != "swatch" for shape in shapes)
    places = _flat_lay(shapes, aspect) if is_outfit and has_photo else _grid(shapes, aspect)
    return _fitted(places, size, _LEAST_HEIGHT)


def _flat_lay(shapes: Sequence[Shape], aspect: float) -> list[Place]:
    """Lay out the clothes, and then the small pieces wherever they best fill and balance them."""
    numbers = {shape.kind: number for number, shape in enumerate(shapes)}
    clothes = _clothes(shapes, numbers)
    placed = {place.number for place in clothes}
    small = [numbers[kind] for kind in _LEVELS if kind in numbers and numbers[kind] not in placed]
    _, top, _, hem = _bounds(clothes)
    weights = [float(shape.cover.mean()) * shape.width * shape.height for shape in shapes]

    def cost(layout: tuple[list[Place], int]) -> float:
        places, compromises = layout
        left, top, right, bottom = _bounds(places)
        width = max(right - left, (bottom - top) * aspect)
        # By the root of their areas, since the eye gives a small piece more than its share.
        pulls = [math.sqrt(weights[place.number]) for place in places]
        middles = [place.left + place.width / 2 for place in places]
        lean = abs(np.average(middles, weights=pulls) - (left + right) / 2) / width
        filled = (right - left) * (bottom - top) * aspect / width**2
        lift = sum(bottom - p.bottom for p in places if shapes[p.number].kind == "shoes") / width
        faults = _OFF_BALANCE * lean + _SHOES_ALOFT * lift + _SECOND_BEST * compromises
        return math.log(width) + _EMPTY * (1 - filled) + faults

    layouts = [(clothes, 0)]
    for number in small:
        layouts = [
            ([*places, place], compromises + rank)
            for places, compromises in sorted(layouts, key=cost)[:_BEAM]
            for rank, place in _spots(shapes, number, places, top, hem)
        ]
    return min(layouts, key=cost)[0]


def _clothes(shapes: Sequence[Shape], numbers: dict[str, int]) -> list[Place]:
    """Place a dress, or a top over a bottom, on the line x = 0, with other garments behind."""
    garments: list[str] = [kind for kind in ("dress", "upper", "outer", "lower") if kind in numbers]
    column = garments[:1] or [max(shapes, key=lambda shape: shape.height).kind]
    if column[0] in ("upper", "outer") and "lower" in numbers:
        column.append("lower")
    first = shapes[numbers[column[0]]]
    places = [Place(numbers[column[0]], -first.width / 2, 0, first.width, first.height)]
    for kind in column[1:]:
        shape = shapes[numbers[kind]]
        if first.is_card or shape.is_card:
            left, top = -shape.width / 2, first.height + _GAP / 2
        else:  # the waistband goes under the hem, though the legs may swing to one side
            left, top = (
                _middle(first, -_SLICES // 3) - first.width / 2 - _middle(shape, 2),
                _hem(first) - _TUCK,
            )
        places.insert(0, Place(numbers[kind], left, top, shape.width, shape.height))
    others = sorted(set(garments) - set(column), key=KINDS.index)
    for kind, side in zip(others, (_LEFT, _RIGHT, _LEFT), strict=False):
        shape = shapes[numbers[kind]]
        gap = (
            _GAP / 2 if first.is_card or shape.is_card else -_BEHIND * min(shape.width, first.width)
        )
        places.insert(0, _beside(shapes, numbers[kind], places, side, -_RISE, gap))
    return places


def _middle(shape: Shape, row: int) -> float:
    """Return how far from a piece's left edge the middle of one of its slices is."""
    weights = shape.cover[row] + 1e-6
    return float(np.average(np.arange(_SLICES) + 0.5, weights=weights)) * shape.width / _SLICES


def _hem(shape: Shape) -> float:
    """Return how far down a top's body ends. Its sleeves may hang lower."""
    body = shape.cover[:, _SLICES // 3 : -_SLICES // 3].mean(1) > 0.5
    below = int(body[::-1].argmax()) * shape.height / _SLICES
    return shape.height - min(below, _LONGEST_CUFF)


def _spots(
    shapes: Sequence[Shape], number: int, places: list[Place], top: float, hem: float
) -> Iterator[tuple[int, Place]]:
    """Yield where a small piece may go, each with its rank among the piece's levels."""
    shape, (left, _, right, _) = shapes[number], _bounds(places)
    for rank, level in enumerate(_LEVELS[shape.kind]):
        y = top + level * (hem - top - shape.height)
        if not 0 <= level <= 1:
            y = hem + _GAP if level > 1 else top - shape.height / 2
        for side in (_RIGHT, _LEFT):
            place = _beside(shapes, number, places, side, y, _GAP)
            room = max(0, right - place.right if side == _RIGHT else place.left - left)
            yield rank, place._replace(left=place.left + side * room / 2)


def _beside(
    shapes: Sequence[Shape], number: int, places: list[Place], side: int, top: float, gap: float
) -> Place:
    """Slide a piece in from one side, until it is `gap` from the outline of what lies there."""
    shape, reach = shapes[number], 0.0
    for place in places:
        cover, step = shapes[place.number].cover, place.height / _SLICES
        first = math.floor((top - _GAP / 2 - place.top) / step)
        end = math.ceil((top + shape.height + _GAP / 2 - place.top) / step)
        columns = np.flatnonzero(cover[max(0, first) : max(0, end)].any(0))
        if len(columns):
            edge = columns[-1] + 1 if side == _RIGHT else columns[0]
            reach = max(reach, side * (place.left + place.width * edge / _SLICES))
    left = reach + gap if side == _RIGHT else -reach - gap - shape.width
    return Place(number, left, top, shape.width, shape.height)


def _grid(shapes: Sequence[Shape], aspect: float) -> list[Place]:
    """Lay the pieces in even rows by kind, with as many columns as show them the largest."""
    order = sorted(range(len(shapes)), key=lambda number: KINDS.index(shapes[number].kind))
    # Sizes are evened out a little, or a coat would leave the shoes too small to see.
    scales = [(60 / max(shape.width, shape.height)) ** 0.35 for shape in shapes]
    sized = [
        Place(n, 0, 0, scales[n] * shapes[n].width, scales[n] * shapes[n].height) for n in order
    ]
    pitch = max(place.width for place in sized) + _GAP

    def in_rows(count: int) -> list[Place]:
        places, top = [], 0.0
        for indices in np.array_split(np.arange(len(sized)), count):
            row = [sized[index] for index in indices]
            height = max(place.height for place in row)
            for column, place in enumerate(row):
                left = (column - len(row) / 2) * pitch - place.width / 2
                places.append(place._replace(left=left, top=top + (height - place.height) / 2))
            top += height + 2 * _GAP
        return places

    def board_width(places: list[Place]) -> float:
        left, top, right, bottom = _bounds(places)
        return max(right - left, (bottom - top) * aspect)

    return min(map(in_rows, range(1, len(sized) + 1)), key=board_width)


def _bounds(places: Sequence[Place]) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of all these places together."""
    lefts, tops, rights, bottoms = zip(
        *((p.left, p.top, p.right, p.bottom) for p in places), strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


def _fitted(places: Sequence[Place], size: tuple[int, int], least_height: float) -> list[Place]:
    """Scale places to pixels, and centre them within a board's margins."""
    left, top, right, bottom = _bounds(places)
    width, height = (side - 2 * _MARGIN * min(size) for side in size)
    scale = min(width / (right - left), height / max(bottom - top, least_height))
    x, y = (size[0] - scale * (left + right)) / 2, (size[1] - scale * (top + bottom)) / 2
    return [
        Place(p.number, x + scale * p.left, y + scale * p.top, scale * p.width, scale * p.height)
        for p in places
    ]
