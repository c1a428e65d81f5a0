"""The styles that a report features, and what it calls them."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.albums import Album
from stylekit.core.analysis import ACCEPTED
from stylekit.core.lessons import Merge, Split, changes_of
from stylekit.core.ranking import Rows, top_k
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import listed
from stylekit.core.wording import count
from stylekit.report.facts import Facts, capitalised, plural
from stylekit.styles.phrases import MIXED, phrases_of

_FEWEST_STYLES, _MOST_STYLES = 2, 4
_LEAST_SHARE, _FEWEST_OUTFITS = 0.1, 3  # for a third and a fourth style
_MAIN_SHARE = 0.15  # of the outfits, which a style must lead for the album to lean towards it
_CLEAR_LEAD = 1.25  # times the share of the next style in the pie
_OFTEN = 0.4  # of a style's outfits
_NAMELESS = re.compile(rf"{MIXED}( \d+|, often .*)?")


class Featured(NamedTuple):
    """Some of an album's outfits, under a name that is true of them all."""

    key: str  # of its name among the report's lines
    name: str
    members: Rows  # indices in the album, the clearest first
    note: str = ""
    is_style: bool = True  # its name is a style's, and not one that was made for the report


def featured_styles(album: Album, chances: NDArray[np.float32]) -> list[Featured]:
    """Return up to four styles, in the order of the album's pie.

    If there are fewer than two, the album's other outfits follow them. `chances` is
    `album.probabilities()`.
    """
    leading, by_name = leading_style(album.theta), dict[str, Featured]()
    influence = album.theta[leading != NO_STYLE].sum(0, dtype=np.float64)
    for column in top_k(influence, len(influence)).tolist():
        if not len(members := np.flatnonzero(leading == column)):
            continue
        members = members[top_k(album.theta[members, column], len(members))]
        style = _featured(album, chances, album.lookbook.styles[column], members)
        if len(style.members):
            by_name.setdefault(style.name, style)
    styles = sorted(by_name.values(), key=lambda style: not style.is_style)
    fewest = max(_FEWEST_OUTFITS, _LEAST_SHARE * len(album))
    further = styles[_FEWEST_STYLES:_MOST_STYLES]
    styles[_FEWEST_STYLES:] = takewhile(lambda s: s.is_style and len(s.members) >= fewest, further)
    if len(styles) < _FEWEST_STYLES:
        rest = np.setdiff1d(np.arange(len(album)), styles[0].members if styles else [])
        if len(rest):
            styles.append(Featured("unstyled", "From your wardrobe", rest, is_style=False))
    return styles


def leaning(album: Album, featured: Sequence[Featured]) -> list[Featured]:
    """Return the one or two featured styles that clearly lead the album's pie, or none."""
    fewest = max(2, _MAIN_SHARE * len(album))
    main = {s.key: s for s in featured if s.is_style and len(s.members) >= fewest}
    shares = [*(part.share for part in album.slices if part.style is not None), 0]
    for number in (2, 1):
        keys = [_key_of(album, style) for style in album.dominant[:number]]
        are_main = len(keys) == number and main.keys() >= set(keys)
        if are_main and shares[number - 1] >= _CLEAR_LEAD * shares[number]:
            return [main[key] for key in keys]
    return []


def _featured(album: Album, chances: NDArray[np.float32], style: Style, members: Rows) -> Featured:
    """Narrow the outfits that a style leads to those of which its name is true.

    A name such as "Mixed" tells a client nothing, so their commonest pieces stand in for it.
    """
    name, is_style, often = style.name, not _NAMELESS.fullmatch(style.name), ""
    if is_style:
        phrases = phrases_of(tuple(album.vocabulary))
        members = members[phrases.holds(chances[members] >= ACCEPTED, name)]
        articles = Facts(album, chances, members).articles()
        usual = [plural(t.name) for t in articles if t.outfits >= _OFTEN * len(members)]
        if usual := [piece for piece in usual if piece.lower() not in name.lower()][:3]:
            often = f", often {'' if album.noun == 'piece' else 'with '}{listed(usual)}"
    else:
        articles = Facts(album, chances, members).articles()[:2]
        name = capitalised(listed([plural(tally.name) for tally in articles]))
        members = members[np.isin(members, [row for tally in articles for row in tally.surest])]
    # Outfits of other styles may have such pieces too, so the count is only of those that it leads.
    note = f"Sets the tone in {len(members):,} of your {count(len(album), album.noun)}{often}."
    return Featured(_key_of(album, style), name, members, note if is_style else "", is_style)


def _key_of(album: Album, style: Style) -> str:
    """Return the key of a style's line.

    A merged or split style reuses the id of the one that it came from. The key names each merge
    and split, so that striking or rewording the old style does not do so to the new one.
    """
    key = f"style {style.id}"
    for change in changes_of(album.lookbook.scheme.lessons):
        if isinstance(change, Merge) and style.id in change.styles:
            key += f" merged {sorted(change.styles)}"
        elif isinstance(change, Split) and style.id == change.style:
            key += f" split {change.new}"
    return key
