"""Checks on the labels of counts that are given as data frames.

They follow scikit-learn's rules for feature names, once per language: only strings are names, and
columns are never reordered, so other names or another order are an error.
"""

import itertools
import warnings
from collections.abc import Mapping
from typing import Any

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
        problem = (
            "does not have valid feature names, but PolyLDA was fitted with"
            if given is None
            else "has feature names, but PolyLDA was fitted without"
        )
        warnings.warn(f"X {problem} feature names (language {language!r})", stacklevel=4)
        return
    unseen, missing = sorted(set(given) - set(fitted)), sorted(set(fitted) - set(given))
    problem = (
        f"Unseen at fit time: {unseen[:5]}. Now missing: {missing[:5]}."
        if unseen or missing
        else "Feature names must be in the same order as they were in fit."
    )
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
