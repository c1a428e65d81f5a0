"""Carrying styles, names and lessons from one fit to the next, and over to new nets."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Digests, Features, Fit
from stylekit.core.lessons import (
    FIRST_MADE_ID,
    Change,
    Label,
    Lesson,
    LinearProbe,
    Scorer,
    Split,
    TaughtStyle,
    TaughtWord,
    changes_of,
    styles_in,
)
from stylekit.core.looks import Looks, cosines_with_packed, pack_looks, unpack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.ranking import Rows
from stylekit.core.style import Settings, Style, StyleModel, free_colours, leading_style
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.styles.lens import unit_vectors
from stylekit.styles.matching import predecessors
from stylekit.styles.naming import NAMING_OUTFITS, Naming, name_styles

_MAX_OUTFITS = 5000  # from which the map between two nets' looks is fitted
_RIDGE = 0.01  # towards no change, in the directions that those photos do not show


def styles_to_keep(
    model: StyleModel, lessons: Sequence[Lesson], nets: str, settings: Settings
) -> list[Style]:
    """Return the styles that a new fit must find again.

    They are those that a lesson is about or, where only the nets have changed, all of them.
    """
    if (model.origin, model.settings) == ("fitted", settings) and model.nets != nets:
        return model.styles
    touched = styles_in(lessons)
    return [style for style in model.styles if style.id in touched]


def taught_names(lessons: Sequence[Lesson]) -> dict[int, str]:
    """Return, by id, the names of the styles that the user made or taught a look's name to."""
    taught = [c for c in changes_of(lessons) if isinstance(c, TaughtStyle)]
    return {
        change.style: change.name
        for change in taught
        if change.style >= FIRST_MADE_ID or change.name in load_aesthetics().names
    }


class LessonConverter:
    """A conversion of lessons from the look vectors of old nets to those of new ones.

    An example may be in no folder, so its photo cannot be read again. A linear map is fitted
    instead, on the outfits that both fits have.
    """

    def __init__(self, old: Fit, new: Fit) -> None:
        _, old_rows, new_rows = np.intersect1d(old.digests, new.digests, True, True)
        before = unpack_looks(old.features.looks[old_rows[:_MAX_OUTFITS]])
        after = unpack_looks(new.features.looks[new_rows[:_MAX_OUTFITS]])
        self._old, self._new = old, new
        self._forward, self._back = _linear_map(before, after), _linear_map(after, before)

    def __call__(self, change: Change) -> Change:
        """Return a change as it would have been made with the new nets."""
        match change:
            case TaughtStyle(probe=probe) | TaughtWord(probe=LinearProbe() as probe):
                prior = (self._back @ probe.prior).astype("f4")
                converted = LinearProbe(self._scorer(probe.scorer), prior, probe.threshold)
                return replace(change, probe=converted)
            case Split(scorer=scorer):
                return replace(change, scorer=self._scorer(scorer))
            case Label(picture, look=look):
                if (row := self._new.index.find([picture])[0]) >= 0:
                    look = np.array(self._new.features.looks[row])
                else:
                    look = pack_looks(unpack_looks(look) @ self._forward)
                return replace(change, look=look, reach=self._reach(change, look))
        return change

    def _reach(self, label: Label, look: Looks) -> float | None:
        """Return a reach that takes in as many outfits as before. New nets have other cosines."""
        if label.reach is None:
            return None
        reached = int(
            (cosines_with_packed(self._old.features.looks, label.look) >= label.reach).sum()
        )
        nearest = np.sort(cosines_with_packed(self._new.features.looks, look))[::-1]
        border = nearest[reached - 1 : reached + 1]
        return float(border.mean()) if reached and len(border) else None

    def _scorer(self, old: Scorer) -> Scorer:
        return Scorer((self._back @ old.weights).astype("f4"), old.bias)


def in_old_terms(other: Fit, old: Fit, digests: Digests, features: Features) -> Features:
    """Estimate the features that the nets of `old` would have given the outfits of `other`.

    `digests` and `features` are of the outfits of `old`, as the nets of `other` read them. Looks go
    through a linear map that is fitted on those, and words are matched by name.
    """
    _, old_rows, new_rows = np.intersect1d(old.digests, digests, True, True)
    back = _linear_map(
        unpack_looks(features.looks[new_rows]), unpack_looks(old.features.looks[old_rows])
    )
    looks = pack_looks(unit_vectors(unpack_looks(other.features.looks) @ back))
    words = other.model.words
    accepted = dict(zip(words, other.features.indicators(len(words)).T, strict=True))
    unsaid = np.zeros(len(looks), bool)
    flags = np.column_stack([accepted.get(word, unsaid) for word in old.model.words])
    return Features(np.packbits(flags, axis=1), looks, Pieces.whole(len(looks)))


def _linear_map(source: NDArray[np.float32], target: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return the matrix that takes rows of `source` nearest to those of `target`."""
    ridge = _RIDGE * np.eye(source.shape[1])
    return np.linalg.solve(source.T @ source + ridge, source.T @ target + ridge)


def continue_styles(
    fit: Fit,
    rows: Rows,
    previous: Fit | None,
    first_id: int,
    kept: Sequence[Style],
    taught: Mapping[int, str],
) -> Fit:
    """Return `fit` with its styles' names, ids and colours filled in. Any name is kept.

    Names come from the outfits in `rows`, and `taught` names stay with their ids. The first
    columns continue `kept`, and new styles get ids from `first_id` on.
    """
    model, before = fit.model, _ancestors(fit, previous, kept) if previous else {}
    styles = model.styles
    if not styles[0].name:
        old = {new: Naming(style.name, style.look_name) for new, style in before.items()}
        sample = rows[:NAMING_OUTFITS]  # digests are random, so these are a fair sample
        top = leading_style(fit.theta[sample])
        names = name_styles(
            fit.features[sample], top, len(styles), model.words, old, taught.values()
        )
        for column, style in before.items():
            if taught.get(style.id) == style.name:
                names[column] = Naming(style.name, "")
        styles = [
            replace(style, **vars(naming)) for style, naming in zip(styles, names, strict=True)
        ]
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
    """Return, by column, the earlier style that each one continues."""
    earlier = previous.model.styles
    if [style.name for style in earlier] == [style.name for style in fit.model.styles]:
        return dict(enumerate(earlier))  # they are borrowed again
    _, new_rows, old_rows = np.intersect1d(fit.digests, previous.digests, True, True)
    others = [column for column, style in enumerate(earlier) if style not in kept]
    pairs = predecessors(fit.theta[new_rows, len(kept) :], previous.theta[old_rows][:, others])
    matched = {len(kept) + new: earlier[others[old]] for new, old in pairs.items()}
    return dict(enumerate(kept)) | matched
