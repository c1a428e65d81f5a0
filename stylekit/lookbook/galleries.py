"""Each style's outfits, in order, and the words that set them apart."""

from collections.abc import Iterable, Sequence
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
from stylekit.styles.aesthetics import signs_of
from stylekit.styles.candidates import Background, GalleryNames
from stylekit.styles.phrases import MIXED, phrases_of

_WORD_SAMPLE, _PHRASE_SAMPLE = 5000, 500  # the most outfits that shares are measured on
_TELLING_SHARE, _TELLING_LIFT = 0.12, 1.2  # the least that a telling word has
_PER_REGION = 5  # a region has no more telling words than this
_SIGNS_IN = 0.5  # of a gallery, for it to go on having a look's name
_RUNNERS_UP = 6


class TellingWord(NamedTuple):
    """A word that sets a style apart from the rest of the collection."""

    word: Word
    share: float  # of the style's outfits that have it
    overall: float  # of the collection's


class Galleries:
    """The outfits in which each style leads, among the `shown` rows of a fit.

    `leading` is the column of each shown outfit's style. For a selection, give the galleries of the
    `whole` collection, against which its words are then measured.
    """

    def __init__(
        self, fit: Fit, shown: Rows, leading: Rows, whole: "Galleries | None" = None
    ) -> None:
        self._fit, self._words, self._whole = fit, fit.model.words, whole
        self._shown, self._leading = shown, leading
        self._phrases = phrases_of(tuple(self._words))
        self._ordered: dict[int, Rows] = {}

    def of(self, style: Style) -> Rows:
        """Return a style's outfits, the most typical first.

        Those that wear what its name states come first. Then theta and telling words decide.
        """
        if style.column not in self._ordered:
            rows = self._members(style)
            weights = weighted_lift(self._shares(rows), self._overall_shares).astype(np.float32)
            telling = np.einsum("ow,w->o", self.indicators(rows), weights)
            scores = self._fit.theta[rows, style.column] + 0.5 * telling / telling.max(initial=1e-6)
            scores += 2 * self.name_holds(style, rows)
            self._ordered[style.column] = rows[top_k(scores, len(rows))]
        return self._ordered[style.column]

    def indicators(self, rows: Rows) -> Flags:
        """Return whether each outfit has each word, as (rows, words)."""
        word_bits = self._fit.features.word_bits[rows]  # slicing `features` would copy looks too
        return np.unpackbits(word_bits, axis=1, count=len(self._words)).view(bool)

    def name_holds(self, style: Style, rows: Rows) -> Flags:
        """Return whether each outfit wears what the style's name states, which may be nothing."""
        return self._phrases.holds(self.indicators(rows), style.name)

    def true_names(self, styles: Sequence[Style], taken: Iterable[str]) -> list[str]:
        """Return the styles' names, with another for any that too few outfits now bear out.

        That is its `look_name`, if it was stored with one, and else a name that fits its outfits
        and is not `taken`.
        """
        names = {style.column: style.name for style in styles}
        undescribed = {}
        for style in styles:
            if style.look_name == MIXED and not self._is_borne_out(style):
                undescribed[style.column] = self._names_for(style)
            elif style.look_name and not self._is_borne_out(style):
                names[style.column] = style.look_name
        names |= naming.best_names(undescribed, [*names.values(), *taken])
        return [names[style.column] for style in styles]

    def other_names(self, style: Style, styles: Iterable[Style]) -> list[str]:
        """Return a few more names that fit a style, the best first, but none of `styles`' names."""
        used = {other.name.casefold() for other in (style, *styles)}
        names = self._names_for(style).runners_up()
        return [name for name in names if name.casefold() not in used][:_RUNNERS_UP]

    def subtitle(self, style: Style) -> str:
        """Say what a style's outfits often wear, besides what its name states."""
        truth = self._truth(self._members(style), _PHRASE_SAMPLE)
        return naming.subtitle(self._phrases, truth, self._overall_truth, style.name)

    def words_in(self, style: Style) -> list[Word]:
        """Return the words that occur in a style's gallery, the commonest first."""
        shares = self._shares(self._members(style))
        return [self._words[column] for column in top_k(shares, int((shares > 0).sum()))]

    def telling_words(self, style: Style) -> list[TellingWord]:
        """Return the words that are common in a style and less so elsewhere, the best first."""
        shares, overall = self._shares(self._members(style)), self._overall_shares
        stands_out = (shares >= _TELLING_SHARE) & (shares >= _TELLING_LIFT * overall)
        scores = weighted_lift(shares, overall) * stands_out
        scores *= [word.name not in UNREMARKABLE for word in self._words]
        telling: list[TellingWord] = []
        for column in top_k(scores, int((scores > 0.02).sum())):
            word = self._words[column]
            if sum(other.word.region == word.region for other in telling) < _PER_REGION:
                telling.append(TellingWord(word, float(shares[column]), float(overall[column])))
        return telling

    def _members(self, style: Style) -> Rows:
        return self._shown[self._leading == style.column]

    def _is_borne_out(self, style: Style) -> bool:
        """Tell whether enough of a style's outfits wear what its name states or its look needs."""
        accepted = self.indicators(_sample(self._members(style), _WORD_SAMPLE))
        if self._phrases.stated_by(style.name):
            return self._phrases.is_true(accepted, style.name)
        has_signs = signs_of(tuple(self._words)).holds(accepted, style.name)
        return bool(has_signs.sum() >= _SIGNS_IN * len(accepted))

    def _names_for(self, style: Style) -> GalleryNames:
        rows = _sample(self._members(style), _WORD_SAMPLE)
        return GalleryNames(self._fit.features[rows], self._background)

    @cached_property
    def _background(self) -> Background:
        """What is usual in the whole collection."""
        if self._whole:
            return self._whole._background
        rows = _sample(self._shown, naming.BACKGROUND_OUTFITS)
        return Background(self._fit.features[rows], self._words)

    @cached_property
    def _overall_shares(self) -> NDArray[np.float64]:
        """The share of the whole collection that has each word, as (words,)."""
        return self._whole._overall_shares if self._whole else self._shares(self._shown)

    @cached_property
    def _overall_truth(self) -> NDArray[np.float64]:
        """The share of the whole collection that each phrase is true of, as (phrases,)."""
        if self._whole:
            return self._whole._overall_truth
        truth = self._truth(self._shown, _WORD_SAMPLE)
        return truth.sum(0) / max(1, len(truth))

    def _truth(self, rows: Rows, most: int) -> Flags:
        """Return which phrases are true of a sample of `rows`, as (sample, phrases)."""
        return self._phrases.truth(self.indicators(_sample(rows, most)))

    def _shares(self, rows: Rows) -> NDArray[np.float64]:
        """Return the share of `rows` that has each word, as (words,)."""
        indicators = self.indicators(_sample(rows, _WORD_SAMPLE))
        return indicators.sum(0) / max(1, len(indicators))


def _sample(rows: Rows, most: int) -> Rows:
    """Return up to `most` of the rows, evenly spaced."""
    return rows[:: 1 + len(rows) // most]
