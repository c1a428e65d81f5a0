"""Word counts in several languages, checked and laid out as one run of tokens.

Column names follow scikit-learn's rules for feature names, once per language: only strings are
names, and columns are never reordered, so other names or another order are an error.
"""

import itertools
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

CountMatrices = Mapping[str, Any]  # language -> (outfits, words), sparse or dense
WordNames = Mapping[str, list[str]]  # language -> its columns' names, for those that have names


def word_names(counts: Any, sizes: Mapping[str, int]) -> WordNames:
    """Return the column names of a mapping of frames, or of one frame cut up by `sizes`."""
    if isinstance(counts, Mapping):
        names = {language: _column_names(frame) for language, frame in counts.items()}
    else:
        columns = iter(_column_names(counts))
        names = {language: list(itertools.islice(columns, n)) for language, n in sizes.items()}
    return {language: words for language, words in names.items() if words}


def check_word_names(language: str, given: list[str] | None, fitted: list[str] | None) -> None:
    """Raise if the names differ from those of the fit, and warn if only one side has names."""
    if given == fitted:
        return
    if given is None or fitted is None:
        if given is None:
            problem = "does not have valid feature names, but PolyLDA was fitted with"
        else:
            problem = "has feature names, but PolyLDA was fitted without"
        warnings.warn(f"X {problem} feature names (language {language!r})", stacklevel=4)
        return
    unseen, missing = sorted(set(given) - set(fitted)), sorted(set(fitted) - set(given))
    if unseen or missing:
        problem = f"Unseen at fit time: {unseen[:5]}. Now missing: {missing[:5]}."
    else:
        problem = "Feature names must be in the same order as they were in fit."
    raise ValueError(
        f"The feature names of {language!r} should match those that were passed during fit. "
        + problem
    )


def check_same_rows(counts: Mapping[str, Any]) -> None:
    """Raise if pandas frames differ in their index, since rows are paired by position."""
    indexes = [frame.index for frame in counts.values() if hasattr(frame, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError("Every language's DataFrame must have the same index, in the same order.")


def _column_names(frame: Any) -> list[str]:
    columns = list(getattr(frame, "columns", ()))
    names = [column for column in columns if isinstance(column, str)]
    if names and len(names) != len(columns):
        raise TypeError("Feature names are only supported if all columns have string names.")
    return names


@dataclass(frozen=True)
class Corpus:
    """The tokens of every outfit. Words are numbered across languages, in the order of `sizes`."""

    sizes: dict[str, int]  # language -> its number of words
    words: NDArray[np.int32]  # (tokens,): the word of each, outfit by outfit
    starts: NDArray[np.int64]  # outfit i has the tokens starts[i]:starts[i + 1]

    @classmethod
    def from_counts(cls, counts: CountMatrices, sizes: Mapping[str, int] | None = None) -> "Corpus":
        """Build a corpus from an (outfits, words) matrix of counts for each language.

        With `sizes`, a language that `counts` leaves out has no words in any outfit.
        """
        matrices = {language: _check_counts(language, counts[language]) for language in counts}
        heights = {matrix.shape[0] for matrix in matrices.values()}
        if len(heights) != 1:
            raise ValueError("Give at least one language, and one row per outfit in every one.")
        check_same_rows(counts)
        given = {language: matrix.shape[1] for language, matrix in matrices.items()}
        sizes = dict(sizes or given)
        if not given.items() <= sizes.items():
            raise ValueError(f"Expected the languages and word counts {sizes}, not {given}.")
        outfits = heights.pop()
        for language in sizes.keys() - given.keys():
            matrices[language] = sparse.csr_array((outfits, sizes[language]), dtype=np.int32)
        stacked = sparse.hstack([matrices[language] for language in sizes], format="csr")
        stacked.sum_duplicates()
        starts = np.concatenate([[0], stacked.sum(axis=1, dtype=np.int64).cumsum()])
        return cls(sizes, np.repeat(stacked.indices.astype(np.int32), stacked.data), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def language_of_word(self) -> NDArray[np.int32]:
        """The index of each word's language, (words,)."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), list(self.sizes.values()))

    def by_language(self, per_word: NDArray[Any]) -> list[NDArray[Any]]:
        """Split an array of shape (words, ...) into one array for each language."""
        return np.split(per_word, np.cumsum(list(self.sizes.values()))[:-1])

    def subset(self, outfits: NDArray[np.int64]) -> "Corpus":
        """Return the corpus of the outfits with these indices."""
        lengths = np.diff(self.starts)[outfits]
        starts = np.concatenate([[0], lengths.cumsum()])
        tokens = np.arange(starts[-1]) + np.repeat(self.starts[outfits] - starts[:-1], lengths)
        return Corpus(self.sizes, self.words[tokens], starts)

    def keep_tokens(self, kept: NDArray[np.bool_]) -> "Corpus":
        """Return the same outfits with only the tokens flagged in `kept`, (tokens,)."""
        return Corpus(self.sizes, self.words[kept], np.append(0, kept.cumsum())[self.starts])


def split_languages(counts: Any, sizes: Mapping[str, int] | None) -> CountMatrices:
    """Return counts by language. One matrix is cut up by `sizes`, or else is a single language."""
    if isinstance(counts, Mapping):
        return counts
    matrix = _check_counts("X", counts)
    sizes = sizes or {"words": matrix.shape[1]}
    if sum(sizes.values()) != matrix.shape[1]:
        raise ValueError(f"X has {matrix.shape[1]} features, but the languages are {dict(sizes)}.")
    edges = itertools.pairwise(np.cumsum([0, *sizes.values()]))
    return {name: matrix[:, start:end] for name, (start, end) in zip(sizes, edges, strict=True)}


def _check_counts(language: str, matrix: Any) -> sparse.csr_array:
    """Return the matrix as sparse integers, or raise unless it holds whole counts from 0."""
    matrix = check_array(  # which also reads a frame's nullable and sparse columns
        matrix,
        accept_sparse="csr",
        ensure_all_finite=False,
        ensure_min_samples=0,
        ensure_min_features=0,
    )
    counts = sparse.csr_array(matrix)
    values = counts.data
    whole = values.dtype.kind != "f" or np.all(np.isfinite(values) & (values == values.round()))
    if not whole or np.any(values < 0):
        raise ValueError(f"{language!r} must be an outfits x words matrix of whole counts from 0.")
    return counts.astype(np.int32)
