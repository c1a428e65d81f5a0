"""How many outfits of each group have each style, word and colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.comparing import statistics
from stylekit.core.ranking import Flags, Rows, Theta
from stylekit.core.style import Style, leading_style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import key_of, title_of
from stylekit.filters.buckets import NO_GROUP

Kind = Literal["style", "word", "colour"]


# What must be in the photo for a region's words to be said.
_IN_VIEW = {"outer": "top", "upper": "top", "lower": "bottom", "hosiery": "shoes", "shoes": "shoes"}
_FRAMING_GAP, _FRAMING_P = 0.1, 0.001


class Feature(NamedTuple):
    kind: Kind
    key: str
    title: str
    column: int  # of theta, or of the words
    word: Word | None = None
    colour: str = ""  # a style's


@dataclass(frozen=True)
class Difference:
    """Of the first group from the second. `among` says which outfits count, unless all do."""

    feature: Feature
    counts: tuple[int, int]
    totals: tuple[int, int]
    low: float
    high: float
    p: float
    q: float
    among: str = ""

    @property
    def a(self) -> float:
        return self.share(0)

    @property
    def b(self) -> float:
        return self.share(1)

    def share(self, side: int) -> float:
        return self.counts[side] / max(1, self.totals[side])

    def tally(self, side: int) -> str:
        return f"{self.counts[side]:,} of {self.totals[side]:,}"

    @property
    def gap(self) -> str:
        """In points, with its interval."""
        gap, low, high = (f"{round(100 * own):+}" for own in (self.a - self.b, self.low, self.high))
        return f"{gap} ({low} to {high})".replace("+0", "0")

    @property
    def certainty(self) -> str:
        q = "q under 0.001" if self.q < 0.001 else f"q {self.q:.2g}"
        return f"{'clear' if self.is_finding else 'may be chance'}, {q}"

    @property
    def is_finding(self) -> bool:
        return self.q < statistics.FINDING

    def to_json(self) -> dict[str, Any]:
        region, group, name = self.feature.word or (None, None, self.feature.title)
        figures = {"a": self.a, "b": self.b, "low": self.low, "high": self.high}
        return (
            {"kind": self.feature.kind, "region": region, "group": group, "name": name}
            | {key: round(value, 4) for key, value in figures.items()}
            | {
                "p": float(f"{self.p:.4g}"),
                "q": float(f"{self.q:.4g}"),
                "among": self.among or None,
            }
            | dict(
                zip(
                    ("a_count", "b_count", "a_total", "b_total"),
                    self.counts + self.totals,
                    strict=True,
                )
            )
        )


class Survey:
    """`group_of` holds each outfit's, or NO_GROUP. `counts` and `totals` are (features, groups).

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
    ) -> None:
        self._vocabulary, self._bytes = vocabulary, np.ascontiguousarray(word_bits.T)
        self._leading, self.group_of, self._groups = leading_style(theta), group_of, groups
        self.sizes = self._count(np.ones(len(group_of), bool))
        self._framing = self._uneven_framing()
        every = [
            Feature("style", f"style {s.id}", s.name, s.column, colour=s.colour) for s in styles
        ]
        titles = {w: w.name.capitalize() for w in vocabulary if _is_one_piece(w, vocabulary)}
        every += [
            Feature(
                "colour" if word.group == "colour" else "word",
                key_of(word),
                titles.get(word) or title_of(word),
                column,
                word,
            )
            for column, word in enumerate(vocabulary)
            if not _says_nothing_new(word, vocabulary)
        ]
        counts = np.array([self._count(self.has(feature)) for feature in every])
        self.features = [feature for feature, own in zip(every, counts, strict=True) if own.any()]
        self.counts = counts[counts.any(1)]
        totals = {
            needs: self._count(self._counted(needs)) for needs in set(map(self._needs, every))
        }
        self.totals = np.array([totals[self._needs(own)] for own in self.features]).reshape(
            -1, groups
        )

    def has(self, feature: Feature) -> Flags:
        if not feature.word:
            return self._leading == feature.column
        return self._wears(feature.column) & self._counted(self._needs(feature))

    def differences(self, first: Sequence[int], second: Sequence[int]) -> list[Difference]:
        """Between some groups together and some others, the clearest first."""
        counts, totals = (
            np.column_stack([own[:, list(side)].sum(1) for side in (first, second)])
            for own in (self.counts, self.totals)
        )
        p = statistics.fisher(counts, totals)
        q = statistics.q_values(p, counts.sum(1) / np.maximum(1, totals.sum(1)))
        figures = np.column_stack([*statistics.newcombe(counts, totals), p, q]).tolist()
        found = [
            Difference(feature, tuple(count), tuple(total), low, high, p, q, self.among(feature))
            for feature, count, total, (low, high, p, q) in zip(
                self.features, counts.tolist(), totals.tolist(), figures, strict=True
            )
        ]
        return sorted(found, key=lambda row: (row.q, row.p))

    def among(self, feature: Feature) -> str:
        said = (
            "in colour" if own == "colour" else f"with the {own} in view"
            for own in self._needs(feature)
        )
        return " and ".join(said)

    def _wears(self, column: int) -> Flags:
        return self._bytes[column // 8] & (128 >> column % 8) > 0

    def _count(self, flags: Flags) -> Rows:
        return np.bincount(self.group_of[flags] + 1, minlength=self._groups + 1)[1:]

    def _needs(self, feature: Feature) -> tuple[str, ...]:
        needs = _needs_of(feature.word) if feature.word else ()
        return tuple(own for own in needs if own in self._framing)

    def _counted(self, needs: tuple[str, ...]) -> Flags:
        return (
            np.all([self._framing[own] for own in needs], 0) if needs else self.group_of >= NO_GROUP
        )

    def _uneven_framing(self) -> dict[str, Flags]:
        if not self._vocabulary:
            return {}
        from scipy.stats import chi2_contingency  # an album's page opens without it

        in_view: dict[str, Flags] = {}
        for column, word in enumerate(self._vocabulary):
            for own in _needs_of(word) if word.group in ("article", "colour", "pattern") else ():
                in_view[own] = self._wears(column) | in_view.get(own, False)
        sizes = self.sizes[self.sizes > 0]
        seen = {own: self._count(flags)[self.sizes > 0] for own, flags in in_view.items()}
        return {
            own: in_view[own]
            for own, count in seen.items()
            if len(sizes) and np.ptp(count / sizes) > _FRAMING_GAP
            if chi2_contingency([count, sizes - count]).pvalue < _FRAMING_P
        }


def _needs_of(word: Word) -> tuple[str, ...]:
    return (*filter(None, [_IN_VIEW.get(word.region)]), *["colour"] * (word.group == "colour"))


def _says_nothing_new(word: Word, vocabulary: Sequence[Word]) -> bool:
    """An article is counted in its own region, and a dress once."""
    if word.group != "article":
        return word.name == "flat"
    return word.region == "global" or (word.region == "upper" and _is_one_piece(word, vocabulary))


def _is_one_piece(word: Word, vocabulary: Sequence[Word]) -> bool:
    halves = (word._replace(region=half) for half in ("upper", "lower"))
    return word.group == "article" and all(half in vocabulary for half in halves)
