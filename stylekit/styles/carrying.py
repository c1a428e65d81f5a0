"""Carrying what was taught over to new nets, by the photos that both have read."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Fit
from stylekit.core.lessons import Change, Notion, Scorer, Split, TaughtStyle, TaughtWord, Verdict
from stylekit.core.looks import Looks, cosines, pack_looks, unpack_looks

_MOST_OUTFITS = 5000
_RIDGE = 0.01  # towards no change, in the directions that those photos do not show


class Carrier:
    """An example may be in no folder, so its photo cannot be read again."""

    def __init__(self, old: Fit, new: Fit) -> None:
        _, then, now = np.intersect1d(old.digests, new.digests, True, True)
        before = unpack_looks(old.evidence.looks[then[:_MOST_OUTFITS]])
        after = unpack_looks(new.evidence.looks[now[:_MOST_OUTFITS]])
        self._old, self._new = old, new
        self._forward, self._back = _map(before, after), _map(after, before)

    def __call__(self, change: Change) -> Change:
        match change:
            case TaughtStyle(notion=notion) | TaughtWord(notion=Notion() as notion):
                cue = (self._back @ notion.cue).astype("f4")
                return replace(change, notion=Notion(self._scorer(notion.scorer), cue, notion.bar))
            case Split(scorer=scorer):
                return replace(change, scorer=self._scorer(scorer))
            case Verdict(picture, look=look):
                if (row := self._new.index.find([picture])[0]) >= 0:
                    look = np.array(self._new.evidence.looks[row])
                else:
                    look = pack_looks(unpack_looks(look) @ self._forward)
                return replace(change, look=look, reach=self._reach(change, look))
        return change

    def _reach(self, verdict: Verdict, look: Looks) -> float | None:
        """Return a reach that takes in as many outfits as before. New nets have other cosines."""
        if verdict.reach is None:
            return None
        reached = int((cosines(self._old.evidence.looks, verdict.look) >= verdict.reach).sum())
        nearest = np.sort(cosines(self._new.evidence.looks, look))[::-1]
        border = nearest[reached - 1 : reached + 1]
        return float(border.mean()) if reached and len(border) else None

    def _scorer(self, old: Scorer) -> Scorer:
        return Scorer((self._back @ old.weights).astype("f4"), old.bias)


def _map(source: NDArray[np.float32], target: NDArray[np.float32]) -> NDArray[np.float64]:
    """The matrix that takes rows of `source` nearest to those of `target`."""
    ridge = _RIDGE * np.eye(source.shape[1])
    return np.linalg.solve(source.T @ source + ridge, source.T @ target + ridge)
