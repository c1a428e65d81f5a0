"""The word that marks a style, such as "leopard", as evidence for and against each piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Features
from stylekit.core.pieces import KINDS
from stylekit.core.ranking import Flags, Rows, weighted_lift
from stylekit.core.vocabulary import Word

_LEAST_SHARE, _LEAST_LIFT = 0.55, 3.0  # of a mark, in its style's gallery
# A piece's look has some of its outfit's in it, so only the missing word tells plain trousers from
# the leopard coat above them.
_ABSENCE_WEIGHT = 2.0
_OF_ANY_CLOTH = ("colour", "pattern", "material")


@dataclass(frozen=True)
class Marks:
    """Naive Bayes on one word per style. A style that no word marks has zeros throughout."""

    words: Flags  # (styles, words): the mark, in every region that has it
    present: NDArray[np.float32]  # (styles,): the log odds that a piece gains by having it
    absent: NDArray[np.float32]  # (styles,): and by lacking it, where it could have had it

    @classmethod
    def fit(cls, features: Features, leading: Rows, n_styles: int, words: Sequence[Word]) -> Self:
        """Find the marks of galleries. `leading` is each outfit's style, (outfits,)."""
        names = np.array([" ".join(word[1:]) for word in words])
        same = names[:, None] == np.unique(names)  # (words, names)
        has = features.indicators(len(words)) @ same.astype(np.float32) > 0
        members = np.eye(n_styles, dtype=np.float32)[leading]
        shares = (members.T @ has + 0.5) / (members.sum(0)[:, None] + 2)
        overall = has.mean(0).clip(1e-3, 0.99)
        stands_out = (shares >= _LEAST_SHARE) & (shares >= _LEAST_LIFT * overall)
        best = (weighted_lift(shares, overall) * stands_out).argmax(1)
        share, usual, is_marked = shares[range(n_styles), best], overall[best], stands_out.any(1)
        return cls(
            same.T[best] & is_marked[:, None],
            np.where(is_marked, np.log(share / usual), 0).astype("f4"),
            np.where(is_marked, _ABSENCE_WEIGHT * np.log((1 - share) / (1 - usual)), 0).astype(
                "f4"
            ),
        )

    def log_odds(self, features: Features, words: Sequence[Word]) -> NDArray[np.float32]:
        """Return what each piece's words say for each style, (pieces, styles)."""
        pieces, columns = features.pieces, np.flatnonzero(self.words.any(0))
        marked, marks = (
            [words[c] for c in columns.tolist()],
            self.words[:, columns].T.astype(np.float32),
        )
        speaks_of = np.array([[_is_about(w, kind) for w in marked] for kind in KINDS], bool)
        of_any_cloth = np.array([word.group in _OF_ANY_CLOTH for word in marked], bool)
        is_alone = (np.diff(pieces.starts) == 1)[pieces.outfits, None]
        is_its = speaks_of[pieces.kinds] | is_alone
        has = (features.indicators(len(words))[:, columns][pieces.outfits] & is_its) @ marks > 0
        could_have = (is_its | of_any_cloth) @ marks > 0
        return np.where(has, self.present, self.absent * could_have)


def _is_about(word: Word, kind: str) -> bool:
    """Tell whether a word describes an outfit's piece of this kind."""
    return word.region in (("upper", "lower") if kind == "dress" else (kind,))
