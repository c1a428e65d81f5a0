"""From analyses to style mixtures: the recipes that say which words PolyLDA reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylekit.core.analysis import REGIONS
from stylekit.core.fit import Copies, Digests, Features, Fit
from stylekit.core.looks import Looks
from stylekit.core.ranking import Theta
from stylekit.core.style import StyleModel, flattened
from stylekit.core.vocabulary import Word
from stylekit.styles.lens import Lens, Points, unit_vectors
from stylekit.styles.piece_styles import PieceStyles

if TYPE_CHECKING:
    from stylekit.topics.polylda import PolyLDA

LOOK = "look"  # the language of the look words

_PAPER_LANGUAGES = ("outer", "upper", "lower", "hosiery", "global")
_CHUNK = 20_000
_LOOK_WORDS = 900
_PULL = 0.8  # of a word towards the centre of its group
_REACH = 0.9  # the words that an outfit has, as a share of those of an average style
_STRANGE = 0.64  # of the median nearness
_HALVING_OUTFITS = 90  # measured on street photos that a fit had not seen
_MIN_SHARE = 0.03  # of all words, or the attributes would outvote them


@dataclass(frozen=True)
class LookWords:
    """A visual vocabulary: each word is a look, and an outfit has the words most like it."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]  # (look, dimensions)
    anchors: NDArray[np.float32]  # (words, dimensions)
    each: NDArray[np.int64]  # one number: the words per outfit
    # One number: the nearness below which an outfit fits no style.
    least: NDArray[np.float64] = field(default_factory=lambda: np.array([-np.inf]))

    @classmethod
    def around(cls, lens: Lens, points: Points, their_centres: Points, n_styles: int) -> Self:
        """Make words of the first `points`, each pulled towards the centre of its group.

        Both arrays are (outfits, dimensions), in random order.
        """
        anchors = unit_vectors(points + _PULL * unit_vectors(their_centres))[:_LOOK_WORDS]
        per_outfit = max(1, round(max(_REACH / n_styles, _MIN_SHARE) * len(anchors)))
        return cls(lens.mean, lens.axes, anchors.astype("f4"), np.array([per_outfit]))

    @property
    def lens(self) -> Lens:
        """The projection under which looks are compared with the words."""
        return Lens(self.mean, self.axes)

    def counts(self, looks: Looks) -> sparse.csr_array:
        """Return (outfits, words) counts. A look of zeros stands for no outfit, and gets none."""
        closeness = self.lens(looks) @ self.anchors.T
        per_outfit = int(self.each[0])
        cutoff = np.partition(closeness, -per_outfit, axis=1)[:, -per_outfit, None]
        return sparse.csr_array(((closeness >= cutoff) & looks.any(1, keepdims=True)).view("u1"))

    def calibrated(self, looks: Looks) -> Self:
        """Return a copy whose outlier threshold is set by the looks that it was made from."""
        # A new outfit is less near than they are to words and axes that they gave themselves.
        usual = np.median(self._nearness(looks)) * len(looks) / (len(looks) + _HALVING_OUTFITS)
        return replace(self, least=np.array([_STRANGE * usual]))

    def outliers(self, looks: Looks) -> NDArray[np.bool_]:
        """Return an (outfits,) mask of those that even their nearest words are far from."""
        return (self._nearness(looks) < self.least) & looks.any(1)

    def _nearness(self, looks: Looks) -> NDArray[np.float64]:
        """Return each outfit's mean similarity to its nearest words, (outfits,).

        Looks are normalised before the projection, since the lens would make a unit vector of the
        least trace.
        """
        closeness = unit_vectors(looks - self.mean.astype(float)) @ self.axes @ self.anchors.T
        nearest = max(1, round(_MIN_SHARE * len(self.anchors)))
        return np.partition(closeness, -nearest, axis=1)[:, -nearest:].mean(1)


@dataclass(frozen=True)
class Recipe:
    """The words that the topic model reads.

    With no `look_words` it is the paper's: its five languages, and fixed priors.
    """

    words: Sequence[Word]
    look_words: LookWords | None

    @classmethod
    def of(cls, model: StyleModel) -> Self:
        """Rebuild a model's recipe from its stored arrays."""
        look = model.arrays_under("look.")
        return cls(model.words, LookWords(**look) if look else None)

    @property
    def languages(self) -> tuple[str, ...]:
        """The topic model's languages: regions, and the look words if there are any."""
        return (*REGIONS, LOOK) if self.look_words else _PAPER_LANGUAGES

    def counts(self, features: Features, rows: NDArray[np.int64]) -> dict[str, sparse.csr_array]:
        """Return the (rows, words) counts of each language."""
        starts = range(0, max(1, len(rows)), _CHUNK)
        chunks = [self._counts(features[rows[start : start + _CHUNK]]) for start in starts]
        return {
            key: sparse.vstack([chunk[key] for chunk in chunks], "csr") for key in self.languages
        }

    def mixtures(self, features: Features, reader: "PieceStyles | PolyLDA") -> tuple[Theta, Theta]:
        """Infer the outfits' mixtures and their pieces'. A topic model reads an outfit whole."""
        starts = range(0, max(1, len(features)), _CHUNK)
        chunks = [self._mixtures(features[start : start + _CHUNK], reader) for start in starts]
        return np.vstack([of[0] for of in chunks]), np.vstack([of[1] for of in chunks])

    def _mixtures(self, features: Features, reader: "PieceStyles | PolyLDA") -> tuple[Theta, Theta]:
        look_words, pieces = self.look_words, features.pieces
        if isinstance(reader, PieceStyles):
            assert look_words
            piece_theta = reader.theta(features, look_words.lens, self.words)
        else:
            counts = self.counts(features, np.arange(len(features)))
            piece_theta = reader.transform(counts)[pieces.outfits]
        if look_words:
            outliers = look_words.outliers(features.looks)[pieces.outfits]
            piece_theta[outliers] = flattened(piece_theta[outliers])
        return pieces.theta(piece_theta), piece_theta

    def _counts(self, features: Features) -> dict[str, sparse.csr_array]:
        accepted = features.indicators(len(self.words)).view(np.uint8)
        regions = np.array([word.region for word in self.words])
        counts = {region: sparse.csr_array(accepted[:, regions == region]) for region in REGIONS}
        return counts | ({LOOK: self.look_words.counts(features.looks)} if self.look_words else {})


@dataclass(frozen=True)
class FittedRecipe:
    """A recipe, and the topic model that was fitted to its counts."""

    recipe: Recipe
    lda: "PolyLDA"
    piece_styles: PieceStyles | None = None  # without it, an outfit is read as a whole

    def theta(self, features: Features) -> Theta:
        """Infer the (outfits, styles) mixtures."""
        return self.mixtures(features)[0]

    def mixtures(self, features: Features) -> tuple[Theta, Theta]:
        """Infer the outfits' mixtures and their pieces', for stored and uploaded photos alike."""
        return self.recipe.mixtures(features, self.piece_styles or self.lda)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays that a `StyleModel` stores, by name."""
        arrays: dict[str, NDArray[Any]] = {
            f"phi.{language}": phi for language, phi in self.lda.phi_.items()
        }
        arrays |= {"alpha": self.lda.alpha_, "beta": np.array(list(self.lda.beta_.values()))}
        if look_words := self.recipe.look_words:
            arrays |= {f"look.{name}": array for name, array in vars(look_words).items()}
        if self.piece_styles:
            arrays |= self.piece_styles.to_arrays()
        return {name: np.ascontiguousarray(array) for name, array in arrays.items()}

    @classmethod
    def of(cls, model: StyleModel) -> "FittedRecipe":
        """Rebuild the fitted recipe from a model's stored arrays."""
        from stylekit.topics.polylda import PolyLDA  # pieces are read without scikit-learn

        recipe, arrays = Recipe.of(model), model.arrays
        lda = PolyLDA(len(arrays["alpha"]))
        lda.alpha_ = arrays["alpha"]
        lda.beta_ = dict(zip(recipe.languages, arrays["beta"].tolist(), strict=True))
        lda.phi_ = {language: arrays[f"phi.{language}"] for language in recipe.languages}
        return cls(recipe, lda, PieceStyles.of(model))


def assign(model: StyleModel, digests: Digests, features: Features, copies: Copies) -> Fit:
    """Return a fit that gives these outfits and their pieces mixtures of the model's styles."""
    reader = PieceStyles.of(model) or FittedRecipe.of(model).lda
    return Fit(model, digests, *Recipe.of(model).mixtures(features, reader), features, copies)
