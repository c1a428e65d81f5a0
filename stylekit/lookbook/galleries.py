"""Each style's outfits, in order, and the words that set them apart."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Fit
from stylekit.core.ranking import Flags, Rows, top_k, weighted_lift
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE
from stylekit.styles import naming
from stylekit.styles.phrases import phrases_of

_WORD_SAMPLE, _PHRASE_SAMPLE = 5000, 500
_TELLING_SHARE, _TELLING_LIFT = 0.12, 1.2
_PER_REGION = 5


class TellingWord(NamedTuple):
    word: Word
    share: float  # of the style's outfits that have it
    overall: float  # of the collection's


class Galleries:
    """Of the `shown` rows. A selection's words are told apart from those of the `whole`."""

    def __init__(self, fit: Fit, shown: Rows, top: Rows, whole: "Galleries | None" = None) -> None:
        self._fit, self._words, self._whole = fit, fit.model.words, whole
        self._shown, self._top = shown, top  # each one's leading style
        self._phrases = phrases_of(tuple(self._words))
        self._ordered: dict[int, Rows] = {}

    def of(self, style: Style) -> Rows:
        """Those that its name is true of come first. Then theta decides, and telling words."""
        if style.column not in self._ordered:
            rows = self._members(style)
            weights = weighted_lift(self._shares(rows), self._overall_shares).astype(np.float32)
            telling = np.einsum("ow,w->o", self.indicators(rows), weights)
            scores = self._fit.theta[rows, style.column] + 0.5 * telling / telling.max(initial=1e-6)
            scores += 2 * self.name_holds(style, rows)
            self._ordered[style.column] = rows[top_k(scores, len(rows))]
        return self._ordered[style.column]

    def indicators(self, rows: Rows) -> Flags:
        """(rows, words)."""
        word_bits = self._fit.features.word_bits[rows]
        return np.unpackbits(word_bits, axis=1, count=len(self._words)).view(bool)

    def name_holds(self, style: Style, rows: Rows) -> Flags:
        """Whether each outfit wears what the style's name states, which may be nothing."""
        stated = self._phrases.stated_by(style.name)
        return self._phrases.truth(self.indicators(rows), stated).min(1, initial=True)

    def true_name(self, style: Style) -> str:
        """Its look's name, if its gallery has changed so much that its own is no longer true."""
        holds = self.name_holds(style, _some(self._members(style), _WORD_SAMPLE))
        return (
            style.name
            if holds.sum() >= naming.TRUE_OF * len(holds)
            else style.look_name or style.name
        )

    def subtitle(self, style: Style) -> str:
        """What its outfits often wear, besides what its name says."""
        truth = self._truth(self._members(style), _PHRASE_SAMPLE)
        return naming.subtitle(self._phrases, truth, self._overall_truth, style.name)

    def words_in(self, style: Style) -> list[Word]:
        """Those that can narrow its gallery, the commonest first."""
        shares = self._shares(self._members(style))
        return [self._words[column] for column in top_k(shares, int((shares > 0).sum()))]

    def telling_words(self, style: Style) -> list[TellingWord]:
        """The words that are common in this style and less so elsewhere, the most telling first."""
        shares, overall = self._shares(self._members(style)), self._overall_shares
        scores = weighted_lift(shares, overall) * (
            (shares >= _TELLING_SHARE) & (shares >= _TELLING_LIFT * overall)
        )
        scores *= [word.name not in UNREMARKABLE for word in self._words]
        telling: list[TellingWord] = []
        for column in top_k(scores, int((scores > 0.02).sum())):
            word = self._words[column]
            if sum(other.word.region == word.region for other in telling) < _PER_REGION:
                telling.append(TellingWord(word, float(shares[column]), float(overall[column])))
        return telling

    def _members(self, style: Style) -> Rows:
        return self._shown[self._top == style.column]

    @cached_property
    def _overall_shares(self) -> NDArray[np.float64]:
        return self._whole._overall_shares if self._whole else self._shares(self._shown)

    @cached_property
    def _overall_truth(self) -> NDArray[np.float64]:
        if self._whole:
            return self._whole._overall_truth
        truth = self._truth(self._shown, _WORD_SAMPLE)
        return truth.sum(0) / max(1, len(truth))

    def _truth(self, rows: Rows, most: int) -> Flags:
        return self._phrases.truth(self.indicators(_some(rows, most)))

    def _shares(self, rows: Rows) -> NDArray[np.float64]:
        indicators = self.indicators(_some(rows, _WORD_SAMPLE))
        return indicators.sum(0) / max(1, len(indicators))


def _some(rows: Rows, most: int) -> Rows:
    return rows[:: 1 + len(rows) // most]
