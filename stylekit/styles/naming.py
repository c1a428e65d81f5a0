"""Names for styles: what their outfits wear where that is true enough, and else their look."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Features
from stylekit.core.ranking import Flags, Rows, top_k, weighted_lift
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.styles.phrases import JOIN, Phrases, phrases_of

TRUE_OF = 0.6  # of a gallery, for a name to state what it wears
NAMING_OUTFITS = 20_000  # are enough to name styles by

_TRUE_WITH_A_MARGIN = 0.64  # for a new name, since words err and galleries change
_MIN_SCORE = 0.4  # of a phrase, to be a name
_PER_EVIDENCE = 0.45  # and more, the clearer the look's own name is
_SECOND_PHRASE = 0.5  # of the first one's score
_MAX_LENGTH = 28
_MIN_EVIDENCE = 0.35  # for a look's name
_REUSE_PENALTY = 0.6  # evidence against a name in use, which still beats a much less true one
_PREVIOUS_BONUS = 0.25  # evidence in favour of the name that a style had
_MIN_OUTFITS = 3  # outfits, for anything to be said of what a style wears
_OFTEN, _SUBTITLE_PHRASES = 0.3, 3


@dataclass(frozen=True)
class Naming:
    """A style's name, and the name of its look."""

    name: str
    look_name: str  # which it falls back on if `name` ceases to be true


def name_styles(
    features: Features,
    top: Rows,
    n_styles: int,
    words: Sequence[Word],
    previous: Mapping[int, Naming] | None = None,
    taken: Collection[str] = (),
) -> list[Naming]:
    """Give each style a different name. A `previous` name stays while it fits.

    `top` is each outfit's leading style, (outfits,).
    """
    previous = previous or {}
    phrases, used = phrases_of(tuple(words)), {name.casefold() for name in taken}
    truth = phrases.truth(features.indicators(len(words)))
    galleries, overall = [truth[top == style] for style in range(n_styles)], truth.mean(0)
    scores = [weighted_lift(_shares(flags), overall) * phrases.weights for flags in galleries]
    looks, clarity = _look_names(features, top, n_styles, previous, used)
    names = {}
    for style, old in previous.items():
        stated = phrases.stated_by(old.name)
        is_true = stated and _shares(galleries[style][:, stated].min(1, initial=True)) >= TRUE_OF
        if is_true or old.name == looks[style]:
            names[style] = old.name
    used |= {part for name in names.values() for part in name.casefold().split(JOIN)}
    for style in np.argsort([-score.max() for score in scores], kind="stable").tolist():
        if style not in names:
            min_score = max(_MIN_SCORE, _PER_EVIDENCE * clarity[style])
            parts = _true_phrases(phrases, galleries[style], scores[style], min_score, used)
            used.update(part.casefold() for part in parts)
            name = JOIN.join(parts) or looks[style]
            names[style] = name[0].upper() + name[1:]
    return [Naming(names[style], looks[style]) for style in range(n_styles)]


def subtitle(phrases: Phrases, gallery: Flags, overall: NDArray[np.float64], name: str) -> str:
    """Return a line such as "Often leather jackets, boots and all black", or "".

    `gallery` is (outfits, phrases), and `overall` is each phrase's share of the whole collection.
    """
    shares = _shares(gallery) * (gallery.sum(0) >= _MIN_OUTFITS)
    scores = weighted_lift(shares, overall) * phrases.weights * (shares >= _OFTEN)
    covered = {subject for n in phrases.stated_by(name) for subject in phrases.all[n].about}
    parts: list[str] = []
    for phrase in (phrases.all[n] for n in top_k(scores, int((scores > 0.05).sum()))):
        if not phrase.about & covered and len(parts) < _SUBTITLE_PHRASES:
            covered |= phrase.about
            parts.append(phrase.text)
    return f"Often {', '.join(parts)}" if parts else ""


def _numbered(name: str, taken: Collection[str]) -> str:
    """Return `name`, with the lowest number after it that sets it apart if it is taken."""
    options = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(option for option in options if option.casefold() not in taken)


def _shares(flags: Flags) -> NDArray[np.float64]:
    """Return the share of rows that are true in each column, or 0 if there are no rows."""
    return flags.sum(0) / max(1, len(flags))


def _true_phrases(
    phrases: Phrases, gallery: Flags, scores: NDArray[np.floating], min_score: float, used: set[str]
) -> list[str]:
    """Return the best phrase that is true enough, and a second if it fits the same outfits."""
    enough = max(_MIN_OUTFITS, _TRUE_WITH_A_MARGIN * len(gallery))
    fitting = np.flatnonzero(gallery.sum(0) >= enough)
    ranked = fitting[top_k(scores[fitting], len(fitting))].tolist()
    ranked = [number for number in ranked if phrases.all[number].text.casefold() not in used]
    if not ranked or scores[ranked[0]] < min_score:
        return []
    lead = phrases.all[ranked[0]]
    for number in ranked[1:]:
        other = phrases.all[number]
        if (
            scores[number] >= _SECOND_PHRASE * scores[ranked[0]]
            and _shares(gallery[:, ranked[0]] & gallery[:, number]) >= _TRUE_WITH_A_MARGIN
            and not other.about & lead.about
            and len(lead.text + JOIN + other.text) <= _MAX_LENGTH
        ):
            return [lead.text, other.text]
    return [lead.text]


def _look_names(
    features: Features, top: Rows, n_styles: int, previous: Mapping[int, Naming], used: set[str]
) -> tuple[list[str], list[float]]:
    """Return an aesthetic's name for each style, and the evidence for it.

    The clearest match of a gallery and a name is made first.
    """
    aesthetics, members = load_aesthetics(), top[:, None] == np.arange(n_styles)
    table = members.T @ aesthetics.evidence(features.looks) / members.sum(0).clip(min=1)[:, None]
    for style, old in previous.items():
        table[style] += _PREVIOUS_BONUS * np.equal(
            aesthetics.names, old.look_name.rstrip(" 0123456789")
        )
    table[:, [name.casefold() in used for name in aesthetics.names]] -= _REUSE_PENALTY
    names = [f"Style {style + 1}" for style in range(n_styles)]
    clarity = [0.0] * n_styles
    while table.max() >= _MIN_EVIDENCE:
        style, column = divmod(int(table.argmax()), table.shape[1])
        taken = used | {name.casefold() for name in names}
        names[style], clarity[style] = _numbered(aesthetics.names[column], taken), table.max()
        table[style] = -np.inf
        table[:, column] -= _REUSE_PENALTY
    return names, clarity


def distinct_names(
    styles: Sequence[Style], typed: Mapping[int, str], given: Collection[int]
) -> list[str]:
    """Return the styles' names, with a number after any that another has a better right to.

    A `typed` name comes first, then those of the ids in `given`, and then ours.
    """
    names = {style.id: typed[style.id] for style in styles if style.id in typed}
    for style in sorted(styles, key=lambda style: style.id not in given):
        taken = {name.casefold() for name in names.values()}
        names.setdefault(style.id, _numbered(style.name, taken))
    return [names[style.id] for style in styles]
