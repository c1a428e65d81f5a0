"""Rectangles in a photo."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle, in fractions of the upright photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, across: float, down: float) -> "Box":
        """With a margin on every side, as far as the photo goes."""
        return Box(
            max(0.0, self.left - across),
            max(0.0, self.top - down),
            min(1.0, self.right + across),
            min(1.0, self.bottom + down),
        )

    def within(self, outer: "Box") -> "Box":
        """From fractions of `outer` to fractions of the photo."""
        return Box(
            outer.left + self.left * outer.width,
            outer.top + self.top * outer.height,
            outer.left + self.right * outer.width,
            outer.top + self.bottom * outer.height,
        )

    def in_pixels(self, size: tuple[int, int]) -> tuple[float, float, float, float]:
        width, height = size
        return self.left * width, self.top * height, self.right * width, self.bottom * height


WHOLE_PHOTO = Box(0.0, 0.0, 1.0, 1.0)


def outfit_frame(wearer: Box) -> Box:
    """The wearer's box, with room for the hand, bag or shoe that it may have missed."""
    return wearer.grown(0.1 * wearer.width, 0.04 * wearer.height)
