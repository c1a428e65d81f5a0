"""Works out the changes that merge styles, split a style, or correct the words of one photo."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from stylekit.core.lessons import (
    FIRST_MADE_ID,
    TAUGHT,
    Merge,
    Split,
    styles_in,
)
from stylekit.core.ranking import Rows
from stylekit.core.style import MOST_STYLES, NO_STYLE, Style, free_colours
from stylekit.core.vocabulary import GLOBAL_GROUPS, Word
from stylekit.core.wording import label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.styles.lens import Lens
from stylekit.styles.naming import NAMING_OUTFITS, Naming, name_styles
from stylekit.teaching.learners import two_means_scorer

FEWEST_STYLES, FEWEST_IN_A_HALF = 2, 3

_SPLITTING_OUTFITS = 3000
_OTHER_HALF = {"upper": "lower", "lower": "upper"}
_MAY_BE_SEVERAL = ("accessory", TAUGHT)


def merging(lookbook: Lookbook, styles: Sequence[Style]) -> Merge:
    """Return the change that merges different styles into the first of them."""
    if len(styles) < 2:
        raise StylekitError("Name two different styles or more to merge.")
    require_enough_left(lookbook, len(styles) - 1)
    (naming,) = _names(lookbook, [np.concatenate([lookbook.gallery(s) for s in styles])], styles)
    named = next((style for style in styles if style.id in lookbook.given_names), None)
    if named and styles[0].id not in lookbook.typed_names:  # a typed name stays with its id
        naming = Naming(named.name, "")
    return Merge([style.id for style in styles], naming.name, naming.look_name)


def splitting(lookbook: Lookbook, style: Style) -> Split:
    """Return the change that gives the smaller of a style's two clusters a style of its own."""
    rows = lookbook.gallery(style)
    parts = [rows, rows[:0]]
    if len(rows) >= 2 * FEWEST_IN_A_HALF:
        lens = Lens.fit(lookbook.looks[lookbook.shown[:_SPLITTING_OUTFITS]])
        scorer = two_means_scorer(lookbook.looks[np.sort(rows)[:_SPLITTING_OUTFITS]], lens)
        leaves = scorer(lookbook.looks[rows]) > 0
        parts = [rows[~leaves], rows[leaves]]
    if min(map(len, parts)) < FEWEST_IN_A_HALF:
        raise StylekitError(
            f"{style.name!r} cannot be split: its {lookbook.noun}s do not make two groups of "
            f"{FEWEST_IN_A_HALF} or more."
        )
    keeps_name = style.id in lookbook.scheme.style_edits.given_names
    namings = _names(lookbook, parts, [] if keeps_name else [style])
    if keeps_name:
        namings[0] = Naming(style.name, "")
    new_id, colour = next(new_styles(lookbook))
    names, look_names = [n.name for n in namings], [n.look_name for n in namings]
    return Split(style.id, new_id, names, look_names, colour, scorer)


def corrected(
    current: set[Word], add: Sequence[Word], remove: Sequence[Word], vocabulary: Sequence[Word]
) -> set[Word]:
    """Return an outfit's words once some are added and removed, kept consistent with each other."""

    def with_its_other_half(words: Sequence[Word]) -> set[Word]:
        """Add the same article in the other half of the body, since a dress is in both."""
        counterparts = (
            w._replace(region=_OTHER_HALF.get(w.region, "")) for w in words if w.group == "article"
        )
        return {*words, *(twin for twin in counterparts if twin in vocabulary)}

    added = with_its_other_half(add)
    if both := added & with_its_other_half(remove):
        raise StylekitError(f"{label(min(both))!r} is both added and removed. Nothing was changed.")
    answered = {w[:2] for w in added if w.group not in _MAY_BE_SEVERAL and w.region != "global"}
    for question in answered:
        if len(rivals := sorted(label(word) for word in added if word[:2] == question)) > 1:
            raise StylekitError(f"It cannot be both {' and '.join(rivals)}. Nothing was changed.")
    replaced = [word for word in current if word[:2] in answered]
    now = current - with_its_other_half([*remove, *replaced]) | added
    # A global word says that some piece has it.
    for word in now ^ current:
        if word.region != "global" and word.group in GLOBAL_GROUPS:
            anywhere = any(other[1:] == word[1:] and other.region != "global" for other in now)
            if anywhere:
                now.add(word._replace(region="global"))
            else:
                now.discard(word._replace(region="global"))
    return now


def new_styles(lookbook: Lookbook) -> Iterator[tuple[int, str]]:
    """Yield an unused (id, colour) for each style that there is room for, and then refuse."""
    used = {*styles_in(lookbook.scheme.lessons), *lookbook.typed_names, FIRST_MADE_ID - 1}
    colours = free_colours(style.colour for style in (*lookbook.styles, *lookbook.hidden))
    room = max(0, MOST_STYLES - len(lookbook.styles))
    yield from itertools.islice(zip(itertools.count(1 + max(used)), colours), room)
    raise StylekitError(f"A collection can have {MOST_STYLES} styles at most. Hide some first.")


def find_style(lookbook: Lookbook, style: Style | str) -> Style:
    """Return the lookbook's style that is given as itself or by its name, or refuse."""
    match = lookbook.style_called(style) if isinstance(style, str) else lookbook.style(style.id)
    if not match:
        raise StylekitError(
            f"There is no style called {style if isinstance(style, str) else style.name!r}. "
            f"There are: {', '.join(s.name for s in lookbook.styles)}."
        )
    return match


def require_enough_left(lookbook: Lookbook, fewer: int) -> None:
    """Refuse if taking away `fewer` styles would leave too few."""
    if len(lookbook.styles) - fewer < FEWEST_STYLES:
        raise StylekitError(f"A collection needs {FEWEST_STYLES} styles or more.")


def _names(lookbook: Lookbook, galleries: Sequence[Rows], gone: Sequence[Style]) -> list[Naming]:
    """Name new galleries, avoiding the names of all styles but those in `gone`."""
    top = np.full(len(lookbook.theta), NO_STYLE)
    for number, rows in enumerate(galleries):
        top[rows] = number
    taken = [style.name for style in (*lookbook.styles, *lookbook.hidden) if style not in gone]
    rows = lookbook.shown[:NAMING_OUTFITS]
    return name_styles(
        lookbook.features[rows], top[rows], len(galleries), lookbook.words, None, taken
    )
