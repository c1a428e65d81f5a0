"""How many outfits of each group have each style, word and colour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.comparing import statistics
from stylekit.comparing.phrases import FEW, capitalised, quoted, word_phrase
from stylekit.core.ranking import Flags, Rows, Theta
from stylekit.core.style import Style, leading_style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import key_of, title_of
from stylekit.lookbook.palettes import hex_of

Kind = Literal["style", "word", "colour"]

# What must be in the photo for a region's words to be said.
_IN_VIEW = {"outer": "top", "upper": "top", "lower": "bottom", "hosiery": "shoes", "shoes": "shoes"}
# Groups differ in framing if the shares that show something are this far apart, at this p value.
_FRAMING_GAP, _FRAMING_P = 0.1, 0.001


class Feature(NamedTuple):
    """Something that an outfit has or lacks: a leading style, a word, a colour or a piece."""

    kind: Kind
    key: str
    title: str
    column: int  # of theta, or of the words
    word: Word | None = None
    colour: str = ""  # a style's
    more: tuple[Word, ...] = ()  # what is worn besides `word`, in a piece or a combination
    phrase: str = ""  # as it stands in a sentence, such as "black tops"

    @property
    def words(self) -> tuple[Word, ...]:
        """All the words that an outfit needs to have it. A style has none."""
        return (self.word, *self.more) if self.word else ()

    @property
    def name(self) -> str:
        """What a chart calls it, such as "Black tops", or a style's name."""
        return capitalised(self.phrase) if self.word else self.title

    @property
    def swatch(self) -> str:
        """The "#rrggbb" of the colour that it names, or "" if it names none or several."""
        colours = {hex_of(word) for word in self.words} - {""}
        return colours.pop() if len(colours) == 1 else ""


@dataclass(frozen=True)
class Difference:
    """How the share of outfits with a feature differs between two sides, 0 and 1."""

    feature: Feature
    counts: tuple[int, int]
    totals: tuple[int, int]
    low: float  # with `high`, the 95% interval of a - b
    high: float
    p: float
    q: float  # p, corrected for testing many features
    among: str = ""  # which outfits are counted, unless all are

    @property
    def a(self) -> float:
        """The share of the first side that has the feature."""
        return self.share(0)

    @property
    def b(self) -> float:
        """The share of the second side that has the feature."""
        return self.share(1)

    def share(self, side: int) -> float:
        """Return the share of one side that has the feature."""
        return self.counts[side] / max(1, self.totals[side])

    def tally(self, side: int) -> str:
        """Return one side's count as text, such as "12 of 40"."""
        return f"{self.counts[side]:,} of {self.totals[side]:,}"

    def figure(self, side: int) -> str:
        """Return one side's share for a headline: a percentage or, if a side has few, its count."""
        return self.tally(side) if min(self.totals) < FEW else f"{self.share(side):.0%}"

    @property
    def gap(self) -> str:
        """The difference in percentage points, with its interval, such as "+12 (+3 to +21)"."""
        gap, low, high = (f"{round(100 * x):+}" for x in (self.a - self.b, self.low, self.high))
        return f"{gap} ({low} to {high})".replace("+0", "0")

    @property
    def certainty(self) -> str:
        """Text that says whether the difference may be chance, with its q value."""
        q = "q under 0.001" if self.q < 0.001 else f"q {self.q:.2g}"
        return f"{'clear' if self.is_finding else 'may be chance'}, {q}"

    @property
    def is_finding(self) -> bool:
        """Whether the difference is statistically significant."""
        return self.q < statistics.FALSE_DISCOVERY_RATE

    def to_json(self) -> dict[str, Any]:
        """Return the difference as a line of JSON output, with its figures rounded."""
        region, group, name = self.feature.word or (None, None, self.feature.title)
        figures = {"a": self.a, "b": self.b, "low": self.low, "high": self.high}
        return (
            {"kind": self.feature.kind, "region": region, "group": group, "name": name}
            | {key: round(value, 4) for key, value in figures.items()}
            | {"p": float(f"{self.p:.4g}"), "q": float(f"{self.q:.4g}")}
            | {"among": self.among or None}
            | {"a_count": self.counts[0], "b_count": self.counts[1]}
            | {"a_total": self.totals[0], "b_total": self.totals[1]}
        )


class Survey:
    """The counts of every feature in each group of outfits.

    `theta`, `word_bits` and `group_of` have a row per outfit, and `group_of` may hold NO_GROUP.
    `counts` and `totals` are (features, groups). The `features` default to every style and word.

    Where groups differ in what their photos show, a region's words are counted only among the
    outfits that show it. Or else half-body photos would seem to wear fewer boots.
    """

    def __init__(
        self,
        styles: Sequence[Style],
        theta: Theta,
        vocabulary: Sequence[Word],
        word_bits: NDArray[np.uint8],
        group_of: Rows,
        groups: int,
        features: Sequence[Feature] | None = None,
    ) -> None:
        self._column_of = {word: column for column, word in enumerate(vocabulary)}
        self._vocabulary, self._bytes = vocabulary, np.ascontiguousarray(word_bits.T)
        self._leading, self.group_of, self._groups = leading_style(theta), group_of, groups
        self.sizes = self._count(np.ones(len(group_of), bool))
        self._framing = self._uneven_framing()
        features = _features(styles, vocabulary) if features is None else features
        counts = np.array([self._count(self.has(f)) for f in features], int).reshape(-1, groups)
        self.features = [f for f, row in zip(features, counts, strict=True) if row.any()]
        self.counts = counts[counts.any(1)]
        needs = [self._needs(feature) for feature in self.features]
        totals = {need: self._count(self._counted(need)) for need in set(needs)}
        self.totals = np.array([totals[need] for need in needs]).reshape(-1, groups)

    def has(self, feature: Feature) -> Flags:
        """Return whether each outfit has a feature, and is counted for it."""
        if not feature.word:
            return self._leading == feature.column
        flags = self._counted(self._needs(feature))
        for word in feature.words:
            flags &= self._wears(self._column_of[word])
        return flags

    def differences(
        self,
        first: Sequence[int],
        second: Sequence[int],
        is_left_out: Callable[[Feature], bool] = lambda feature: False,
    ) -> list[Difference]:
        """Test the features between two sets of groups, and return the clearest first."""
        tested = [k for k, feature in enumerate(self.features) if not is_left_out(feature)]
        counts, totals = (
            np.column_stack([table[tested][:, list(side)].sum(1) for side in (first, second)])
            for table in (self.counts, self.totals)
        )
        features = [self.features[k] for k in tested]
        p = statistics.fisher(counts, totals)
        q = statistics.q_values(p, counts.sum(1) / np.maximum(1, totals.sum(1)))
        figures = np.column_stack([*statistics.newcombe(counts, totals), p, q]).tolist()
        rows = [
            Difference(feature, tuple(count), tuple(total), low, high, p, q, self.among(feature))
            for feature, count, total, (low, high, p, q) in zip(
                features, counts.tolist(), totals.tolist(), figures, strict=True
            )
        ]
        return sorted(rows, key=lambda row: (row.q, row.p))

    def among(self, feature: Feature) -> str:
        """Say which outfits a feature is counted among, such as "in colour". Empty if all."""
        return " and ".join(
            "in colour" if need == "colour" else f"with the {need} in view"
            for need in self._needs(feature)
        )

    def _wears(self, column: int) -> Flags:
        """Return whether each outfit has the word in this column."""
        return self._bytes[column // 8] & (128 >> column % 8) > 0

    def _count(self, flags: Flags) -> Rows:
        """Count the flagged outfits of each group, as (groups,)."""
        return np.bincount(self.group_of[flags] + 1, minlength=self._groups + 1)[1:]

    def _needs(self, feature: Feature) -> tuple[str, ...]:
        """Return what a photo must show to be counted for a feature, where groups differ in it."""
        needs = dict.fromkeys(need for word in feature.words for need in _needs_of(word))
        return tuple(need for need in needs if need in self._framing)

    def _counted(self, needs: tuple[str, ...]) -> Flags:
        """Return whether each outfit's photo shows all of `needs`."""
        if not needs:
            return np.ones(len(self.group_of), bool)
        return np.all([self._framing[need] for need in needs], 0)

    def _uneven_framing(self) -> dict[str, Flags]:
        """Return (outfits,) flags for each need that some groups' photos meet less often."""
        if not self._vocabulary:
            return {}
        from scipy.stats import chi2_contingency  # an album's page opens without it

        in_view: dict[str, Flags] = {}
        for column, word in enumerate(self._vocabulary):
            if word.group in ("article", "colour", "pattern"):
                for need in _needs_of(word):
                    in_view[need] = self._wears(column) | in_view.get(need, False)
        sizes = self.sizes[self.sizes > 0]
        counts = {need: self._count(flags)[self.sizes > 0] for need, flags in in_view.items()}
        return {
            need: in_view[need]
            for need, count in counts.items()
            if len(sizes) and np.ptp(count / sizes) > _FRAMING_GAP
            if chi2_contingency([count, sizes - count]).pvalue < _FRAMING_P
        }


def _features(styles: Sequence[Style], vocabulary: Sequence[Word]) -> list[Feature]:
    """Return a feature for each style, and for each word that is not redundant."""
    features = []
    for s in styles:
        key, phrase = f"style {s.id}", f"the {quoted(s.name)} style"
        features.append(Feature("style", key, s.name, s.column, colour=s.colour, phrase=phrase))
    for column, word in enumerate(vocabulary):
        if not _is_redundant(word, vocabulary):
            kind: Kind = "colour" if word.group == "colour" else "word"
            title = word.name.capitalize() if is_one_piece(word, vocabulary) else title_of(word)
            features.append(
                Feature(kind, key_of(word), title, column, word, phrase=word_phrase(word))
            )
    return features


def _needs_of(word: Word) -> tuple[str, ...]:
    """Return what a photo must show for a word to be said: a part of the figure, and colour."""
    needs = (_IN_VIEW[word.region],) if word.region in _IN_VIEW else ()
    return (*needs, "colour") if word.group == "colour" else needs


def _is_redundant(word: Word, vocabulary: Sequence[Word]) -> bool:
    """Tell whether a word adds nothing. An article counts in its region, and a dress once."""
    if word.group != "article":
        return word.name == "flat"
    return word.region == "global" or (word.region == "upper" and is_one_piece(word, vocabulary))


def is_one_piece(word: Word, vocabulary: Sequence[Word]) -> bool:
    """Tell whether a word is an article that covers both halves, as a dress does."""
    halves = (word._replace(region=half) for half in ("upper", "lower"))
    return word.group == "article" and all(half in vocabulary for half in halves)
