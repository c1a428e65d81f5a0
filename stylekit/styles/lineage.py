"""Keeping a style's id, colour and name from one fit to the next."""

import colorsys
import itertools
from dataclasses import replace

import numpy as np

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows
from stylekit.core.style import Style
from stylekit.styles.naming import name_styles
from stylekit.styles.pairing import predecessors

_NAMING_OUTFITS = 20_000
_COLOURS = (
    "#c8553d", "#2f6f8f", "#d9a441", "#5b8c5a", "#8e5ea2", "#d77a9b", "#3aa6a0", "#9c6b3f",
    "#5c6bc0", "#a3a93c", "#e08a4c", "#a23b5a", "#6fa8d6", "#2e7d62", "#b494d6", "#c9a98a",
)  # fmt: skip


def continue_styles(
    fit: Fit, rows: Rows, previous: Fit | None, first_id: int, same_columns: bool = False
) -> Fit:
    """`fit` with its styles filled in. Styles that it has already keep their names.

    Names come from the outfits in `rows`, and new styles get ids from `first_id` on.
    """
    model, before = fit.model, _ancestors(fit, previous, same_columns) if previous else {}
    names = [style.name for style in model.styles]
    if not names:
        # Digests are random, so the first rows are a fair sample.
        some = rows[:_NAMING_OUTFITS]
        accepted = fit.evidence[some].indicators(len(model.words))
        old_names = {new: old.name for new, old in before.items()}
        names = name_styles(accepted, fit.theta[some], model.words, old_names)
    ids = itertools.count(first_id)
    taken = {style.colour for style in before.values()}
    colours = (colour for colour in map(_colour, itertools.count()) if colour not in taken)
    # The largest styles get the first colours, which are the easiest to tell apart.
    new = [
        k for k in np.argsort(-fit.theta[rows].sum(0), kind="stable").tolist() if k not in before
    ]
    given = {style.name: style for style in model.styles} if not first_id else {}
    fresh = {k: given.get(names[k]) or Style(next(ids), names[k], next(colours)) for k in new}
    styles = [fresh.get(k) or replace(before[k], name=name) for k, name in enumerate(names)]
    return replace(fit, model=replace(model, styles=styles, next_id=max(next(ids), len(given))))


def _ancestors(fit: Fit, previous: Fit, same_columns: bool) -> dict[int, Style]:
    """By column, the earlier style that each one continues."""
    earlier = previous.model.styles
    borrowed_again = [style.name for style in earlier] == [style.name for style in fit.model.styles]
    if same_columns or borrowed_again:
        return dict(enumerate(earlier))
    _, now, then = np.intersect1d(fit.digests, previous.digests, True, True)
    pairs = predecessors(fit.theta[now], previous.theta[then])
    return {new: earlier[old] for new, old in pairs.items()}


def _colour(number: int) -> str:
    if number < len(_COLOURS):
        return _COLOURS[number]
    golden_turns = number * 0.618034 % 1
    shade = colorsys.hls_to_rgb(golden_turns, (0.38, 0.52, 0.66)[number % 3], 0.42)
    return "#" + bytes(round(255 * channel) for channel in shade).hex()
