"""The classes of a mask and the body regions that words belong to."""

from enum import IntEnum


class Part(IntEnum):
    """The value of a pixel in a mask."""

    BACKGROUND = 0
    SKIN = 1
    HAIR = 2
    OUTER = 3
    UPPER = 4
    DRESS = 5
    LOWER = 6
    HOSIERY = 7
    SHOES = 8
    BAG = 9
    HAT = 10
    ACCESSORY = 11


REGIONS = ("outer", "upper", "lower", "hosiery", "shoes", "global")

GARMENTS = (Part.OUTER, Part.UPPER, Part.DRESS, Part.LOWER)

PART_COLOURS = {
    Part.BACKGROUND: (0, 0, 0),
    Part.SKIN: (250, 215, 185),
    Part.HAIR: (110, 80, 60),
    Part.OUTER: (230, 90, 50),
    Part.UPPER: (250, 200, 40),
    Part.DRESS: (225, 80, 170),
    Part.LOWER: (50, 120, 230),
    Part.HOSIERY: (140, 90, 220),
    Part.SHOES: (40, 190, 120),
    Part.BAG: (30, 200, 215),
    Part.HAT: (160, 210, 50),
    Part.ACCESSORY: (255, 130, 140),
}
