"""What a garment is cut from: its colours, and the repeating tiles of prints and materials."""

from dataclasses import dataclass
from typing import NamedTuple

from stylekit.sketch.colours import BLACK, WHITE, brightness, line_colour, mix


@dataclass(frozen=True)
class Fabric:
    """The colours, pattern and material that a garment is drawn in."""

    colour: str
    inks: tuple[str, str] = (WHITE, WHITE)
    pattern: str = ""
    material: str = ""
    seen: bool = True  # False for a garment that the photo does not show

    @property
    def line(self) -> str:
        """The colour of outlines and seams."""
        return line_colour(self.colour)

    @property
    def shadow(self) -> str:
        """The colour of the shaded edge."""
        depth = 0.4 if self.material == "velvet" else 0.2 - 0.11 * brightness(self.colour)
        return mix(self.colour, "#120e1c", depth)

    @property
    def stitch(self) -> str:
        """The colour of topstitching: gold on dark cloth."""
        return "#d9b779" if brightness(self.colour) < 0.55 else self.line

    def deepened(self, share: float) -> "Fabric":
        """Return plain cloth of a deeper tone, for linings and trims."""
        return Fabric(mix(self.colour, BLACK, share))


# Paler than the mannequin, yet too grey to be taken for white cloth.
NOT_SEEN = Fabric("#cdcac4", seen=False)


class PatternTile(NamedTuple):
    """One repeat of a print or a weave. Its markup may use {ink}, {second}, {cloth} and {line}."""

    width: float
    height: float
    markup: str
    angle: int = 0


def _strokes(data: str, colour: str, width: float, opacity: float = 1) -> str:
    faded = f' opacity="{opacity}"' if opacity < 1 else ""
    return f'<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width}"{faded}/>'


def _patches(data: str, colour: str) -> str:
    return f'<path d="{data}" fill="{colour}"/>'


def _flower(x: float, y: float, size: float) -> str:
    petals = ((0, -1), (0.95, -0.3), (0.6, 0.8), (-0.6, 0.8), (-0.95, -0.3))
    data = "".join(f"M{x + right * size:.1f} {y + down * size:.1f}h0" for right, down in petals)
    return _strokes(data, "{ink}", round(size * 1.35, 1)) + _strokes(f"M{x} {y}h0", "{cloth}", size)


PRINTS = {
    "floral": PatternTile(
        21,
        21,
        _patches("M8 9q5-1 6 3q-5 1-6-3M12 17q-4-2-7 2q4 2 7-2M15 6q0-4 4-4q0 4-4 4", "{second}")
        + _flower(5, 5.5, 2.3)
        + _flower(16.5, 16, 1.8),
        20,
    ),
    "horizontal stripe": PatternTile(8, 6.5, _strokes("M0 3h8", "{ink}", 2.4)),
    "vertical stripe": PatternTile(4.6, 8, _strokes("M2 0v8", "{ink}", 1.2)),
    "plaid": PatternTile(
        13,
        13,
        _strokes("M0 4h13", "{ink}", 5, 0.45)
        + _strokes("M4 0v13", "{ink}", 5, 0.45)
        + _strokes("M0 10.5h13M10.5 0v13", "{second}", 0.6),
    ),
    "polka dot": PatternTile(6.4, 6.4, _strokes("M3 3h0", "{ink}", 2.5), 45),
    "leopard": PatternTile(
        13,
        13,
        _strokes("M3.5 3.5h0M9.5 9.5h0", "#9a6430", 3, 0.7)
        + _strokes(
            "M2 4.8q-1-3 2-3M5.4 3q.4 2-1.2 2.4M8 8.2q2-1.4 3.2.8M10.4 11.2q-2 .6-2.6-1"
            "M9.4 2.6l1 .8M2.6 10l.8-.6",
            "{ink}",
            1.3,
        ),
        25,
    ),
    "zebra": PatternTile(
        22,
        11,
        _patches("M0 2q6-3 11 0t11 0v2q-6 3-11-1T0 4M1 8q6-3 10-1t9 1q-5 3-10 1T1 8", "{ink}"),
        -25,
    ),
    "camouflage": PatternTile(
        26,
        24,
        _patches("M1 5q3-6 8-3t7 1q2 4-4 5t-5 3T1 5M13 18q2-5 6-3t6 3q-1 5-5 3t-7-3", "#23261acc")
        + _patches("M15 10q4-1 4-5t5-1q3 5-2 8t-7-2M1 17q2-5 6-2t4 5q-2 5-5 1t-5-4", "{second}"),
        15,
    ),
    "geometric": PatternTile(
        12, 12, _patches("M0 0h6L0 6M6 6h6l-6 6", "{ink}") + _patches("M7 1h4v4H7", "{second}"), 45
    ),
    "graphic": PatternTile(
        30,
        30,
        _strokes("M8 8h0", "{ink}", 10) + _strokes("M17 24l8-7M4 22l4 4M21 5l4 3", "{second}", 2.6),
        15,
    ),
    "paisley": PatternTile(
        17,
        17,
        _patches("M5 10C-1 8 2 1 9 1Q6 3 8 6T5 10M12 8c6 2 3 8-3 8q3-1 1-4t2-4", "{ink}")
        + _strokes("M5 7h0M12.4 11h0", "{cloth}", 2)
        + _strokes("M13 3h0M3 14h0", "{second}", 1.8),
        20,
    ),
    "tribal": PatternTile(
        8,
        18,
        _strokes("M0 4l4-3 4 3M0 7h8M0 17h8", "{ink}", 1.2)
        + _patches("M4 9l3 3-3 3-3-3", "{second}"),
    ),
    "lace": PatternTile(
        8,
        8,
        _strokes("M4 4C-1 2 6-1 4 4C6-1 9 6 4 4C9 6 2 9 4 4C2 9-1 2 4 4", "{line}", 0.45, 0.8)
        + _strokes("M0 0h0M8 0h0M0 8h0M8 8h0", "{line}", 1.6, 0.7),
        45,
    ),
    "crochet": PatternTile(
        6,
        6,
        _strokes("M3 1.5h0M1.5 3h0M4.5 3h0M3 4.5h0", "{line}", 1.2, 0.8)
        + _strokes("M0 6V0h6", "{line}", 0.5, 0.6),
    ),
    "fishnet": PatternTile(3, 3, _strokes("M0 1.5h3M1.5 0v3", "{cloth}", 0.7), 45),
}

WEAVES = {
    "knit": PatternTile(6, 3.2, _strokes("M.8.6l1.3 1.8L3.4.6M5 0v3.2", "{line}", 0.4, 0.55)),
    "denim": PatternTile(4, 1.6, _strokes("M0 .8h4", WHITE, 0.4, 0.14), -50),
    "corduroy": PatternTile(2, 4, _strokes("M1 0v4", "{line}", 0.5, 0.5)),
    "tweed": PatternTile(5, 3, _strokes("M.4 2.4l1.6-1.8M3 .6l1.6 1.8", "{line}", 0.6, 0.7)),
    "fur": PatternTile(
        11, 13, _strokes("M2 1q-1 3 1 5M4 1q0 2 1 3M9 7q1 3-1 5M7 7q0 2-1 3", "{line}", 0.5, 0.6)
    ),
    "sequin": PatternTile(
        9,
        9,
        _strokes("M1 2h0M7 1h0M5 7h0M8 5h0", WHITE, 1.2, 0.65)
        + _strokes("M4 1h0M2 5h0M7.5 8h0M1 8h0", "{line}", 1.4)
        + _strokes("M4.5 4h0", WHITE, 1.7),
        30,
    ),
}

# The opacity and width of the streak of light on materials that shine.
SHEENS = {"leather": (0.26, 2.0), "satin": (0.26, 4.4), "velvet": (0.1, 7.0)}

DRAWN_MATERIALS = {*WEAVES, *SHEENS, "translucent"}
