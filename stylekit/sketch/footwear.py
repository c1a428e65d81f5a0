"""Hosiery and shoes."""

from typing import NamedTuple

from stylekit.sketch.costume import Garment
from stylekit.sketch.curves import pair
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import HIP, legs, on_feet
from stylekit.sketch.sheet import Sheet


class Last(NamedTuple):
    """The parts of a shoe, measured from the ankle."""

    upper: str
    sole: str = ""
    straps: tuple[str, ...] = ()
    seams: tuple[str, ...] = ()


CLOSED = "-3.8,4! -4.4,11 1.4,18 8,21.4 13.4,20.6 10.4,14 4.2,4.4! 0.6,7"
FLAT_SOLE = "-4.6,10! -4.4,14.6! -1.6,16.6! 2,19.6 8,22.6 13.8,21.8! 13.4,19!"
PUMP = "-3.5,4.4! -4,9 -0.6,14 3,19.6 8,21.6 14,22! 8.2,13.4! 4.4,14.4 0,10.6"
THIN_HEEL = "-4,8! -0.8,13! -2,15 -2.2,21! -3.2,21!"
HEELS = {"boots": "-4.6,9! 0,14! -0.6,20! -4,19!", "sandals": THIN_HEEL}
LASTS = {
    "boots": Last(
        "-5.4,-21! -3.9,0 -4.6,9 -0.4,15 3,19.8 8,21.8 13.8,21.2 9.6,13.6 4.8,5.6 3.9,-3 4.9,-21!",
        FLAT_SOLE,
    ),
    "heels": Last(PUMP, THIN_HEEL),
    "wedges": Last(PUMP, "-4,8! -3.6,21! 4,23.6 14,24! 14,21!", ("-2.9,1.4 0,2.2 3,1.4",)),
    "flats": Last("-3.6,7! -3.4,12 2,17.8 7.6,21 12.4,20.4 8.8,14.4! 5,15.6 0,12"),
    "sandals": Last(
        "-3.7,10! -3,13.4 2,18.4 7,21.4 12.2,21! 7,19.8 2,16.6!",
        straps=(
            "-2.9,2 0,2.8 3,2",
            "-1.6,12.6 1.4,9 4.6,8",
            "3,17.4 5.4,14.8 8.2,14.4",
            "1,3 5.4,14.8",
        ),
    ),
    "loafers": Last(
        "-3.8,6! -4.4,11 1.4,18 8,21.4 13.4,20.6 10.4,14 5.6,7.8! 1.6,10.4",
        FLAT_SOLE,
        seams=("1.4,14 4,11.8 7.6,11", "3.6,15 8,18.4 10.6,17.6 8,13"),
    ),
    "brogues": Last(
        CLOSED,
        FLAT_SOLE,
        seams=("5.6,20 7.4,16.6 11,15.4", "2,8.6 5,7.2", "3.2,10.8 6.2,9.4", "4.4,13 7.4,11.6"),
    ),
    "sneakers": Last(
        "-4,2! -5,11 1,18 8,21.4 13.8,20.4 11,13 4.2,1.6! 0.4,4.6",
        "-5.2,10! -5,14.6! 1,20.4 8,23.8 14.6,22.4! 14,18!",
        seams=("1.4,7 5,5.4", "2.6,9.6 6.4,7.8", "4,12.2 8,10.2", "6.4,20 8,16.4 11.6,14.6"),
    ),
}
PLAIN_SHOE = Last(CLOSED)
SOLE_COLOURS = {"sneakers": "#f7f5f0", "wedges": "#c7a577"}


def draw_hosiery(sheet: Sheet, hosiery: Garment) -> None:
    if hosiery.article == "leggings":
        outer = "21.2,136! 21.6,152 19,178 15.7,204 17.4,224 15.8,248 15.2,260!"
        sheet.cloth(
            hosiery.fabric, *pair(f"{outer} 8.4,260! 7.4,248 4.8,224 4.3,204 2.2,178 0.8,150!")
        )
    else:
        sheet.cloth(hosiery.fabric, *legs(236 if hosiery.article == "socks" else HIP, 0.3))


def draw_shoes(sheet: Sheet, shoes: Garment) -> None:
    fabric = shoes.fabric
    last = LASTS.get(shoes.article, PLAIN_SHOE)
    if under := HEELS.get(shoes.article, last.sole) if shoes.word("heel") else last.sole:
        sole = SOLE_COLOURS.get(shoes.article)
        sheet.trim(Fabric(sole) if sole else fabric.deepened(0.3), *on_feet(under))
    seams = [line for seam in last.seams for line in on_feet(seam)]
    sheet.cloth(fabric, *on_feet(last.upper), seams=seams)
    sheet.lines(
        fabric.colour, *(line for strap in last.straps for line in on_feet(strap)), width=1.5
    )
