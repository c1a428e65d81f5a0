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
NAMING_OUTFITS = 20_000  # are enough

_TRUE_WITH_A_MARGIN = 0.64  # for a new name, since words err and galleries change
_TELLING = 0.4  # a phrase's least score
_PER_EVIDENCE = 0.45  # and more, the clearer the look's own name is
_SECOND_PHRASE = 0.5  # of the first one's score
_LONGEST = 28
_LEAST_EVIDENCE = 0.35  # for a look's name
_AGAIN = 0.6  # evidence against a name in use, which still beats a much less true one
_HABIT = 0.25  # evidence in favour of the name that a style had
_FEWEST_OFTEN = 3  # outfits, for anything to be said of what a style wears
_OFTEN, _SUBTITLE_PHRASES = 0.3, 3


@dataclass(frozen=True)
class Naming:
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
    """Different names for the styles that lead in `top`. A `previous` name stays while it fits."""
    previous = previous or {}
    phrases, used = phrases_of(tuple(words)), {name.casefold() for name in taken}
    truth = phrases.truth(features.indicators(len(words)))
    galleries, overall = [truth[top == style] for style in range(n_styles)], truth.mean(0)
    scores = [weighted_lift(_shares(own), overall) * phrases.weights for own in galleries]
    looks, clarity = _look_names(features, top, n_styles, previous, used)
    names = {}
    for style, old in previous.items():
        stated = phrases.stated_by(old.name)
        is_true = stated and _shares(galleries[style][:, stated].min(1, initial=True)) >= TRUE_OF
        if is_true or old.name == looks[style]:
            names[style] = old.name
    used |= {part for name in names.values() for part in name.casefold().split(JOIN)}
    for style in np.argsort([-own.max() for own in scores], kind="stable").tolist():
        if style not in names:
            least = max(_TELLING, _PER_EVIDENCE * clarity[style])
            parts = _true_phrases(phrases, galleries[style], scores[style], least, used)
            used.update(part.casefold() for part in parts)
            name = JOIN.join(parts) or looks[style]
            names[style] = name[0].upper() + name[1:]
    return [Naming(names[style], looks[style]) for style in range(n_styles)]


def subtitle(phrases: Phrases, gallery: Flags, overall: NDArray[np.float64], name: str) -> str:
    """Such as "Often leather jackets, boots and all black". `gallery` is (outfits, phrases)."""
    shares = _shares(gallery) * (gallery.sum(0) >= _FEWEST_OFTEN)
    scores = weighted_lift(shares, overall) * phrases.weights * (shares >= _OFTEN)
    said = {subject for n in phrases.stated_by(name) for subject in phrases.all[n].about}
    parts: list[str] = []
    for phrase in (phrases.all[n] for n in top_k(scores, int((scores > 0.05).sum()))):
        if not phrase.about & said and len(parts) < _SUBTITLE_PHRASES:
            said |= phrase.about
            parts.append(phrase.text)
    return f"Often {', '.join(parts)}" if parts else ""


def _numbered(name: str, taken: Collection[str]) -> str:
    options = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(option for option in options if option.casefold() not in taken)


def _shares(flags: Flags) -> NDArray[np.float64]:
    return flags.sum(0) / max(1, len(flags))


def _true_phrases(
    phrases: Phrases, gallery: Flags, scores: NDArray[np.floating], least: float, used: set[str]
) -> list[str]:
    """The best that is true enough, and a second where both are true of the same outfits."""
    fitting = np.flatnonzero(
        gallery.sum(0) >= max(_FEWEST_OFTEN, _TRUE_WITH_A_MARGIN * len(gallery))
    )
    ranked = fitting[top_k(scores[fitting], len(fitting))].tolist()
    ranked = [number for number in ranked if phrases.all[number].text.casefold() not in used]
    if not ranked or scores[ranked[0]] < least:
        return []
    lead = phrases.all[ranked[0]]
    for number in ranked[1:]:
        other = phrases.all[number]
        if (
            scores[number] >= _SECOND_PHRASE * scores[ranked[0]]
            and _shares(gallery[:, ranked[0]] & gallery[:, number]) >= _TRUE_WITH_A_MARGIN
            and not other.about & lead.about
            and len(lead.text + JOIN + other.text) <= _LONGEST
        ):
            return [lead.text, other.text]
    return [lead.text]


def _look_names(
    features: Features, top: Rows, n_styles: int, previous: Mapping[int, Naming], used: set[str]
) -> tuple[list[str], list[float]]:
    """With the evidence for each. The clearest match of a gallery and a name is made first."""
    aesthetics, members = load_aesthetics(), top[:, None] == np.arange(n_styles)
    table = members.T @ aesthetics.evidence(features.looks) / members.sum(0).clip(min=1)[:, None]
    for style, old in previous.items():
        table[style] += _HABIT * np.equal(aesthetics.names, old.look_name.rstrip(" 0123456789"))
    table[:, [name.casefold() in used for name in aesthetics.names]] -= _AGAIN
    names = [f"Style {style + 1}" for style in range(n_styles)]
    clarity = [0.0] * n_styles
    while table.max() >= _LEAST_EVIDENCE:
        style, column = divmod(int(table.argmax()), table.shape[1])
        name = _numbered(aesthetics.names[column], used | {own.casefold() for own in names})
        names[style], clarity[style] = name, table.max()
        table[style] = -np.inf
        table[:, column] -= _AGAIN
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
