"""Each style's outfits, in order, and the words that set them apart."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows, best, distinction
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import UNREMARKABLE

_WORD_SAMPLE = 5000
_TELLING_SHARE = 0.12


class Galleries:
    """Of the `shown` rows. A selection's words are told apart from those of the `whole`."""

    def __init__(self, fit: Fit, shown: Rows, top: Rows, whole: "Galleries | None" = None) -> None:
        self._fit, self._words, self._whole = fit, fit.model.words, whole
        self._shown, self._top = shown, top  # each one's leading style
        self._ordered: dict[int, Rows] = {}

    def of(self, style: Style) -> Rows:
        """By theta. Many outfits are nearly pure, so telling words decide among those."""
        if style.column not in self._ordered:
            rows = self._shown[self._top == style.column]
            weights = distinction(self._shares(rows), self._overall_shares).astype(np.float32)
            telling = np.einsum("ow,w->o", self.indicators(rows), weights)
            scores = self._fit.theta[rows, style.column] + 0.5 * telling / telling.max(initial=1e-6)
            self._ordered[style.column] = rows[best(scores, len(rows))]
        return self._ordered[style.column]

    def indicators(self, rows: Rows) -> NDArray[np.bool_]:
        """(rows, words)."""
        word_bits = self._fit.evidence.word_bits[rows]
        return np.unpackbits(word_bits, axis=1, count=len(self._words)).view(bool)

    def words_in(self, style: Style) -> list[Word]:
        """Those that can narrow its gallery, the commonest first."""
        shares = self._shares(np.sort(self.of(style)))
        return [self._words[column] for column in best(shares, int((shares > 0).sum()))]

    def telling_words(self, style: Style, per_region: int = 5) -> dict[str, list[Word]]:
        """By region, the words that are common in this style and less so elsewhere."""
        shares = self._shares(np.sort(self.of(style)))
        scores = distinction(shares, self._overall_shares) * (shares >= _TELLING_SHARE)
        scores *= [word.name not in UNREMARKABLE for word in self._words]
        telling: dict[str, list[Word]] = {word.region: [] for word in self._words}
        for column in best(scores, int((scores > 0.02).sum())):
            telling[self._words[column].region].append(self._words[column])
        return {region: words[:per_region] for region, words in telling.items() if words}

    @cached_property
    def _overall_shares(self) -> NDArray[np.float64]:
        return self._whole._overall_shares if self._whole else self._shares(self._shown)

    def _shares(self, rows: Rows) -> NDArray[np.float64]:
        indicators = self.indicators(rows[:: 1 + len(rows) // _WORD_SAMPLE])
        return indicators.sum(0) / max(1, len(indicators))
