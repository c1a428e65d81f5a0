"""From analyses to style mixtures: the recipes that say which words PolyLDA reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylekit.core.analysis import REGIONS
from stylekit.core.fit import Evidence
from stylekit.core.style import StyleModel, evened_out
from stylekit.core.vocabulary import Word
from stylekit.styles.look_words import LookWords
from stylekit.topics.polylda import PolyLDA

Arrays = dict[str, NDArray[Any]]

LOOK = "look"

_PAPER_LANGUAGES = ("outer", "upper", "lower", "hosiery", "global")
_CHUNK = 20_000


@dataclass(frozen=True)
class Recipe:
    """With no `look_words` it is the paper's: its five languages, and fixed priors."""

    words: Sequence[Word]
    look_words: LookWords | None

    @property
    def languages(self) -> tuple[str, ...]:
        return (*REGIONS, LOOK) if self.look_words else _PAPER_LANGUAGES

    def counts(self, evidence: Evidence, rows: NDArray[np.int64]) -> dict[str, sparse.csr_array]:
        starts = range(0, max(1, len(rows)), _CHUNK)
        chunks = [self._counts(evidence[rows[start : start + _CHUNK]]) for start in starts]
        return {
            key: sparse.vstack([chunk[key] for chunk in chunks], "csr") for key in self.languages
        }

    def _counts(self, evidence: Evidence) -> dict[str, sparse.csr_array]:
        accepted = evidence.indicators(len(self.words)).view(np.uint8)
        regions = np.array([word.region for word in self.words])
        counts = {region: sparse.csr_array(accepted[:, regions == region]) for region in REGIONS}
        return counts | ({LOOK: self.look_words.counts(evidence.looks)} if self.look_words else {})


@dataclass(frozen=True)
class FittedRecipe:
    recipe: Recipe
    lda: PolyLDA

    def theta(self, evidence: Evidence) -> NDArray[np.float32]:
        """The one inference routine, for stored and uploaded photos alike."""
        chunks = np.array_split(np.arange(len(evidence)), len(evidence) // _CHUNK + 1)
        return np.vstack([self._theta(evidence, rows) for rows in chunks])

    def _theta(self, evidence: Evidence, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        theta = self.lda.transform(self.recipe.counts(evidence, rows))
        if look_words := self.recipe.look_words:
            strangers = look_words.strangers(evidence.looks[rows])
            theta[strangers] = evened_out(theta[strangers])
        return theta

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {f"phi.{language}": phi for language, phi in self.lda.phi_.items()}
        arrays |= {"alpha": self.lda.alpha_, "beta": np.array(list(self.lda.beta_.values()))}
        if look_words := self.recipe.look_words:
            arrays |= {f"look.{name}": array for name, array in vars(look_words).items()}
        return {name: np.ascontiguousarray(array) for name, array in arrays.items()}

    @classmethod
    def of(cls, model: StyleModel) -> "FittedRecipe":
        words, arrays = model.words, model.arrays
        look = {key[5:]: array for key, array in arrays.items() if key.startswith("look.")}
        recipe = Recipe(words, LookWords(**look) if look else None)
        lda = PolyLDA(len(arrays["alpha"]))
        lda.alpha_ = arrays["alpha"]
        lda.beta_ = dict(zip(recipe.languages, arrays["beta"].tolist(), strict=True))
        lda.phi_ = {language: arrays[f"phi.{language}"] for language in recipe.languages}
        return cls(recipe, lda)
