"""The wedges of an album's pie, as the app and its chart both show them."""

from dataclasses import dataclass

import numpy as np

from stylekit.albums import Album
from stylekit.core.ranking import Rows
from stylekit.core.style import Style
from stylekit.core.wording import Noun, slice_count, unstyled_count
from stylekit.lookbook.mixing import BLEND


@dataclass(frozen=True)
class Wedge:
    """One slice of a pie, with its label and the outfits that illustrate it."""

    style: Style | None  # None for the minor styles taken together
    name: str
    colour: str
    share: float
    percent: int
    leads: int  # the number of outfits in which it leads
    columns: list[int]  # of theta
    examples: Rows  # indices in the album of outfits that really have it, the clearest first
    noun: Noun  # what the album's outfits are called

    @property
    def size(self) -> str:
        """How many outfits have it, in words."""
        if not len(self.examples):
            return f"only a trace in any {self.noun}"
        return slice_count(self.leads, len(self.examples), self.noun)


def wedges_of(album: Album) -> list[Wedge]:
    """Return the wedges in the order in which to draw them: anticlockwise from the top."""
    styles, wedges = album.lookbook.styles, []
    minor = [style.column for style in styles if style not in album.dominant]
    for part in album.slices:
        columns = minor if part.style is None else [part.style]
        theta = album.theta[part.members]
        # A thin slice can be made of traces in outfits that look nothing like the style.
        has_style = np.isin(theta.argmax(1), columns) | (theta[:, columns].max(1) >= BLEND)
        wedges.append(
            Wedge(
                None if part.style is None else styles[part.style],
                *album.label(part),
                part.share,
                part.percent,
                part.leads,
                columns,
                part.members[has_style],
                album.noun,
            )
        )
    return wedges


def pie_note(album: Album) -> str:
    """Say what a pie's percentages measure, and which outfits it leaves out."""
    note = f"Shares of the mix: each {album.noun} is divided among its styles."
    if unstyled := len(album.unstyled):
        note += f" The pie leaves out {unstyled_count(unstyled, album.noun)}."
    return note
