"""Keeping a style's id, colour and name from one fit to the next."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows
from stylekit.core.style import Style, free_colours, leading
from stylekit.styles.matching import predecessors
from stylekit.styles.naming import NAMING_OUTFITS, Naming, name_styles


def continue_styles(
    fit: Fit,
    rows: Rows,
    previous: Fit | None,
    first_id: int,
    kept: Sequence[Style] = (),
    taken: Collection[str] = (),
) -> Fit:
    """`fit` with its styles filled in. Those that have a name keep it.

    Names come from the outfits in `rows`, and none is one of `taken`. The first columns continue
    `kept`, and new styles get ids from `first_id` on.
    """
    model, before = fit.model, _ancestors(fit, previous, kept) if previous else {}
    styles = model.styles
    if not styles[0].name:
        old = {new: Naming(style.name, style.look_name) for new, style in before.items()}
        some = rows[:NAMING_OUTFITS]  # digests are random, so these are a fair sample
        top = leading(fit.theta[some])
        names = name_styles(fit.evidence[some], top, len(styles), model.words, old, taken)
        styles = [replace(style, **vars(own)) for style, own in zip(styles, names, strict=True)]
    elif not first_id:
        return fit
    ids, colours = itertools.count(first_id), free_colours(s.colour for s in before.values())
    marks = {column: (style.id, style.colour) for column, style in before.items()}
    # The largest styles get the first colours, which are the easiest to tell apart.
    for column in np.argsort(-fit.theta[rows].sum(0), kind="stable").tolist():
        marks[column] = marks.get(column) or (next(ids), next(colours))
    styles = [replace(s, id=marks[k][0], colour=marks[k][1]) for k, s in enumerate(styles)]
    return replace(fit, model=replace(model, styles=styles, next_id=next(ids)))


def _ancestors(fit: Fit, previous: Fit, kept: Sequence[Style]) -> dict[int, Style]:
    """By column, the earlier style that each one continues."""
    earlier = previous.model.styles
    if [style.name for style in earlier] == [style.name for style in fit.model.styles]:
        return dict(enumerate(earlier))  # they are borrowed again
    _, now, then = np.intersect1d(fit.digests, previous.digests, True, True)
    others = [column for column, style in enumerate(earlier) if style not in kept]
    pairs = predecessors(fit.theta[now, len(kept) :], previous.theta[then][:, others])
    return dict(enumerate(kept)) | {
        len(kept) + new: earlier[others[old]] for new, old in pairs.items()
    }
