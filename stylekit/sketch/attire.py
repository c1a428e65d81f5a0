"""The details that tell a sari, a kimono or a kilt from the plain cut that it is drawn on."""

from collections.abc import Callable

from stylekit.sketch.accessories import LEATHER, neutral_against
from stylekit.sketch.canvas import Canvas
from stylekit.sketch.colours import GOLD
from stylekit.sketch.costume import Costume
from stylekit.sketch.curves import pair, shape, symmetric
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import STONE

_WHITE = Fabric("#f3f0e9")


def _sari(canvas: Canvas, cloth: Fabric) -> None:
    canvas.fill(STONE, symmetric("0,94 17.4,93! 15.2,106! 0,107"))
    canvas.cloth(cloth.deepened(0.15), shape("20,54! 28,60 39,130 42,196! 27,202! 22,120"))
    folds = [shape("14,54 2,92 -19,126"), shape("18,56 10,98 -14,138")]
    canvas.cloth(cloth, shape("8,50! 22,55! 19,100 4,134 -23,152! -20,118! -8,84"), seams=folds)
    canvas.lines(GOLD, shape("8,50 -8,84 -20,118"), shape("-24,273 0,275 24,273"), width=2)
    canvas.lines(cloth.line, *(shape(f"{x / 2},150 {x},272") for x in (-8, -2, 4, 10)))


def _tunic(canvas: Canvas, cloth: Fabric, hem: int, half: float) -> None:
    canvas.cloth(cloth, symmetric(f"0,100! 17.6,100! 22.6,136 {half},{hem}! 0,{hem + 2}"))


def _band_collar(canvas: Canvas, cloth: Fabric) -> None:
    canvas.trim(cloth, *pair("0.4,50.6! 5.4,45! 7,50.6! 0.4,56!"))


def _placket(canvas: Canvas, cloth: Fabric) -> None:
    _band_collar(canvas, cloth)
    canvas.lines(cloth.line, shape("-2,56! -2,90! 0,93! 2,90! 2,56!"))
    canvas.dots(cloth.line, shape("0,62 0,71 0,80"))


def _side_fastening(canvas: Canvas, cloth: Fabric) -> None:
    _band_collar(canvas, cloth)
    canvas.lines(GOLD, shape("0,56 -9,62 -15,70 -18,82"), width=0.9)
    canvas.dots(GOLD, shape("-1,57 -9,62 -15,70"), 2.2)


def _kurta(canvas: Canvas, cloth: Fabric) -> None:
    _tunic(canvas, cloth, 192, 24)
    _placket(canvas, cloth)


def _salwar_kameez(canvas: Canvas, cloth: Fabric) -> None:
    _tunic(canvas, cloth, 198, 27)
    canvas.cloth(neutral_against(cloth), shape("10,51! 19,54! 21,110 23,176! 11,178! 11,110"))


def _lehenga(canvas: Canvas, cloth: Fabric) -> None:
    canvas.fill(STONE, symmetric("0,94 17.4,93! 15.2,106! 0,107"))
    canvas.lines(GOLD, shape("-58,268 0,272 58,268"), shape("-15,108 0,109 15,108"), width=2.6)
    canvas.cloth(cloth.deepened(0.2), shape("11,52! 20,55! 30,130 38,200! 22,204! 15,120"))


def _crossed_collar(canvas: Canvas, band: Fabric) -> None:
    canvas.trim(band, shape("-5,48! -9,51! 0,78! 2,70!"), shape("5,48! 9.4,51! -7,92! -10,86!"))


def _kimono(canvas: Canvas, cloth: Fabric) -> None:
    hanging_sleeve = shape("22,62! 30,84 40,124 43,166! 27,168! 22,110")
    bent_sleeve = shape("-22,60! -42,100 -45,150! -28,154! -27,110")
    canvas.cloth(cloth, hanging_sleeve, bent_sleeve)
    _crossed_collar(canvas, _WHITE)
    canvas.trim(neutral_against(cloth), symmetric("0,92! 19,92! 19,116! 0,116!"))
    canvas.lines(cloth.line, shape("-19,104 19,104"), shape("-12,116 -15,274"), width=0.9)


def _hanbok(canvas: Canvas, cloth: Fabric) -> None:
    folds = [*pair("6,92 18,276"), *pair("13,92 42,274")]
    canvas.cloth(cloth, symmetric("0,88! 19,88! 34,136 52,210 62,276! 0,281"), seams=folds)
    _crossed_collar(canvas, _WHITE)
    ribbon, bow = shape("-3,80! 1,80! 0,142! -5,140!"), shape("-2,78! -15,80! -14,86! -2,83!")
    canvas.trim(neutral_against(cloth), ribbon, bow)


def _ao_dai(canvas: Canvas, cloth: Fabric) -> None:
    canvas.cloth(_WHITE, *pair("1,130! 21,118! 27,272! 2,272!"))
    canvas.cloth(cloth, symmetric("0,100! 16,100! 17,136 18,240! 0,243"))
    _side_fastening(canvas, cloth)


def _abaya(canvas: Canvas, cloth: Fabric) -> None:
    robe = symmetric("0,56 7,50! 22,56! 25,120 43,276! 0,279")
    canvas.cloth(cloth, robe, seams=[shape("0,56 0,279")])


def _kaftan(canvas: Canvas, cloth: Fabric) -> None:
    robe = symmetric("0,76! 8,50.6! 24,56 46,112! 36,170 28,276! 0,279")
    canvas.cloth(cloth, robe, seams=pair("24,104 23,274"))
    canvas.lines(GOLD, shape("-9,52! 0,80! 9,52!"), shape("0,80 0,104"), width=2)


def _thobe(canvas: Canvas, cloth: Fabric) -> None:
    canvas.cloth(cloth, symmetric("0,56 7,50! 21.6,56! 22,110 26,270! 0,272"))
    _placket(canvas, cloth)


def _kilt(canvas: Canvas, cloth: Fabric) -> None:
    canvas.lines(LEATHER.colour, shape("-19,122 0,136 19,122"), width=0.9)
    canvas.trim(LEATHER, symmetric("0,134! 6,134! 8,148 0,155"))
    canvas.dots(_WHITE.colour, shape("-3.4,146 0,148 3.4,146"), 2)


def draw_poncho(canvas: Canvas, cloth: Fabric) -> None:
    """Draw a fringed poncho, in place of an outer layer."""
    canvas.cloth(cloth, symmetric("0,60! 7,48! 24,55 47,122! 0,172!"))
    fringe = ((x, 172 - abs(x) * 50 / 47) for x in range(-45, 46, 3))
    canvas.lines(cloth.colour, *(shape(f"{x},{y} {x},{y + 6}") for x, y in fringe), width=0.8)


_DETAILS: dict[str, Callable[[Canvas, Fabric], None]] = {
    "sari": _sari,
    "kurta": _kurta,
    "salwar kameez": _salwar_kameez,
    "lehenga": _lehenga,
    "kimono": _kimono,
    "hanbok": _hanbok,
    "qipao": _side_fastening,
    "ao dai": _ao_dai,
    "abaya": _abaya,
    "kaftan": _kaftan,
    "thobe": _thobe,
    "kilt": _kilt,
}


def draw_attire(canvas: Canvas, costume: Costume) -> None:
    """Draw the details of each such garment in the costume. They go under any outer layer."""
    for name in sorted(costume.attire & set(_DETAILS)):
        _DETAILS[name](canvas, costume.upper.fabric)


def draw_head_wrap(canvas: Canvas, costume: Costume) -> None:
    """Draw a turban or a headscarf, in the hat's fabric if there is one."""
    cloth = costume.hat.fabric if costume.hat else neutral_against(costume.upper.fabric)
    if "turban" in costume.accessories:
        folds = [shape("-11,25 0,17 10,11"), shape("11,25 0,17"), shape("-11,18 4,8")]
        canvas.cloth(cloth, symmetric("0,6 9,9 13,18 10.6,27! 0,20!"), seams=folds)
    else:
        scarf = symmetric("0,11.6 9,15 12.4,28 11,44 19,56! 10,68 0,72")
        canvas.cloth(cloth, scarf, seams=[shape("-9,48 0,58 14,54")])
        canvas.fill(STONE, symmetric("0,20 6.6,23 7.6,31 4.6,39.6 0,42.6"))
