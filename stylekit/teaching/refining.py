"""Works out what a "Yes" or a "Not this" changes, and keeps that change small and one-way."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylekit.core.fit import Fit
from stylekit.core.lessons import (
    Change,
    Label,
    LinearProbe,
    Scorer,
    TaughtStyle,
    TaughtWord,
    changes_of,
)
from stylekit.core.looks import cosines_with_packed
from stylekit.core.ranking import Flags, Rows
from stylekit.core.style import Style, leading_style
from stylekit.core.vocabulary import Word
from stylekit.lookbook import Lookbook
from stylekit.styles.style_edits import StyleEdits
from stylekit.teaching.learners import FEWEST_EXAMPLES, Learner
from stylekit.teaching.probes import fit_probe, gallery_probe, looks_of, style_learner, word_learner

MOST_NEIGHBOURS = 3  # that follow one photo into a found style
MOST_FOLLOWERS = 5  # that follow one photo into or out of what was taught

_VERY_ALIKE = 0.84  # the cosine of two looks; under one pair in 1,000 of the sample reaches it
_FIRST_WIDENING = 0.2  # of a found style's size
_STEP_SIZES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
_MOST_SHIFT, _BISECTIONS = 32.0, 14  # of a bias, in log odds


def subject_of(taught: Style | Word) -> int | Word:
    """Return what labels and lessons call it by: a style's id, or the word itself."""
    return taught if isinstance(taught, Word) else taught.id


def probe_of(lookbook: Lookbook, taught: Style | Word) -> LinearProbe | None:
    """Return the probe of a style or a word, or None if it has none."""
    if isinstance(taught, Word):
        return lookbook.scheme.word_edits.probes.get(taught)
    return lookbook.scheme.style_edits.probes.get(taught.id)


def members(lookbook: Lookbook, taught: Style | Word) -> Flags:
    """Return, for every row of the fit, whether it is in the style or has the word."""
    if isinstance(taught, Word):
        return lookbook.has_word(taught)
    return lookbook.leading == taught.column


def refinement(lookbook: Lookbook, taught: Style | Word, labels: Sequence[Label]) -> list[Change]:
    """Return the changes that carry out the labels, or none if they all hold already.

    A label that agrees with where its photo is only keeps it there. Of the others, a "Yes" may
    bring a few outfits along. A "Not this" may take a few out of a taught style or word, which
    learns from it, and takes nothing else out of any other style.
    """
    inside = members(lookbook, taught)
    rows = lookbook.stored_fit.index.find([label.picture for label in labels]).tolist()
    earlier = {(v.picture, v.yes) for v in lookbook.scheme.labels(subject_of(taught))}

    def is_surprise(label: Label, row: int) -> bool:
        if row < 0:  # a photo from outside the collection
            return (label.picture, label.yes) not in earlier
        return bool(lookbook.mask.flags[row] and inside[row] != label.yes)

    surprises = [v for v, row in zip(labels, rows, strict=True) if is_surprise(v, row)]
    if not surprises:
        return [] if all((v.picture, v.yes) in earlier for v in labels) else list(labels)
    if isinstance(taught, Word) or taught.origin == "taught":
        return [_change_to(taught, _relearned(lookbook, taught, labels, surprises)), *labels]
    outside = np.setdiff1d(lookbook.shown[~inside[lookbook.shown]], rows)
    return [_with_reach(lookbook, v, outside) if v.yes and v in surprises else v for v in labels]


def widening(lookbook: Lookbook, taught: Style | Word, steps: int) -> Change:
    """Return the change that lets more outfits in, or fewer with negative `steps`."""
    probe = probe_of(lookbook, taught)
    if not probe:
        assert isinstance(taught, Style)
        # A probe adds to what was found, so the first one must be strict.
        probe = gallery_probe(lookbook, taught, lookbook.scheme.labels(taught.id))
        outside = lookbook.shown[~members(lookbook, taught)[lookbook.shown]]
        trial, allowed = _Trial(lookbook, taught, []), math.ceil(_FIRST_WIDENING * taught.size)
        probe = _shifted_until(probe, trial, outside, inside=False, exceptions=allowed)
        steps -= 1
    return _change_to(taught, _learner(lookbook, taught).widened(probe, steps))


class _Trial:
    """A dry run of a lesson: which outfits would be members, with new labels and another probe."""

    def __init__(self, lookbook: Lookbook, taught: Style | Word, labels: Sequence[Label]) -> None:
        self._stored_fit, self._taught = lookbook.stored_fit, taught
        self._changes = [*changes_of(lookbook.scheme.lessons), *labels]
        self._subsets: dict[bytes, Fit] = {}  # the same rows are tried with many probes

    def __call__(self, probe: LinearProbe, rows: Rows) -> Flags:
        """Return, for each of `rows`, whether it would be a member under this probe."""
        fit, taught = self._stored_fit, self._taught
        if isinstance(taught, Word):
            return probe.scorer(fit.features.looks[rows]) >= 0
        style_edits = StyleEdits(fit.model, [*self._changes, _change_to(taught, probe)])
        if (key := rows.tobytes()) not in self._subsets:
            self._subsets[key] = fit.subset(rows)
        theta = style_edits.applied(self._subsets[key]).theta
        return leading_style(theta) == taught.column


def _relearned(
    lookbook: Lookbook,
    taught: Style | Word,
    labels: Sequence[Label],
    surprises: Sequence[Label],
) -> LinearProbe:
    """Step towards the probe that all labels give, as far as few outfits follow each photo."""
    old = probe_of(lookbook, taught)
    assert old
    all_labels = [*lookbook.scheme.labels(subject_of(taught)), *labels]
    target = fit_probe(_learner(lookbook, taught), old.prior, all_labels, old.threshold)
    yes, no = len(looks_of(surprises, True)), len(looks_of(labels, False))
    may_come = MOST_FOLLOWERS * yes
    # Several new examples at once say what it is like, and so also what it is not like.
    may_go = MOST_FOLLOWERS * (no + yes if yes >= FEWEST_EXAMPLES else no)
    rows = np.setdiff1d(lookbook.shown, lookbook.rows_of(label.picture for label in all_labels))
    trial = _Trial(lookbook, taught, labels)
    was_in = trial(old, rows)
    for size in _STEP_SIZES:
        weights = old.scorer.weights + size * (target.scorer.weights - old.scorer.weights)
        bias = old.scorer.bias + size * (target.scorer.bias - old.scorer.bias)
        probe = replace(old, scorer=Scorer(weights.astype(np.float32), bias))
        if not (may_come and may_go):
            stays_in = not may_go
            strays = (was_in == stays_in) & (trial(probe, rows) != stays_in)
            probe = _shifted_until(probe, trial, rows[strays], stays_in)
        is_in = trial(probe, rows)
        if (is_in & ~was_in).sum() <= may_come and (was_in & ~is_in).sum() <= may_go:
            return probe
    return old


def _shifted_until(
    probe: LinearProbe, trial: _Trial, rows: Rows, inside: bool, exceptions: int = 0
) -> LinearProbe:
    """Move the probe's bias by the least that puts `rows` inside, or outside, but for a few."""

    def shifted(amount: float) -> LinearProbe:
        bias = probe.scorer.bias + (amount if inside else -amount)
        return replace(probe, scorer=Scorer(probe.scorer.weights, bias))

    if not len(rows):
        return probe
    too_little, enough = 0.0, _MOST_SHIFT
    for _ in range(_BISECTIONS):
        middle = (too_little + enough) / 2
        if (trial(shifted(middle), rows) != inside).sum() <= exceptions:
            enough = middle
        else:
            too_little = middle
    return shifted(enough)


def _with_reach(lookbook: Lookbook, label: Label, outside: Rows) -> Label:
    """Let a "Yes" also hold for the few outfits of `outside` that are very like its photo."""
    nearest = np.sort(cosines_with_packed(lookbook.looks, label.look)[outside])[::-1]
    if not len(nearest) or nearest[0] < _VERY_ALIKE:
        return label
    border = nearest[MOST_NEIGHBOURS - 1 : MOST_NEIGHBOURS + 1]  # the last one in, the first out
    between = float(border.mean()) if len(nearest) > MOST_NEIGHBOURS else 0.0
    return replace(label, reach=max(_VERY_ALIKE, between))


def _learner(lookbook: Lookbook, taught: Style | Word) -> Learner:
    return word_learner(lookbook) if isinstance(taught, Word) else style_learner(lookbook)


def _change_to(taught: Style | Word, probe: LinearProbe) -> Change:
    """Return the change that gives a style or a word this probe."""
    if isinstance(taught, Word):
        return TaughtWord(taught, probe)
    return TaughtStyle(taught.id, taught.name, taught.colour, probe)
