"""Learning a style or a word from its name and a few examples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import Notion, Scorer, chance
from stylekit.core.looks import LOOK_SCALE, Looks
from stylekit.styles.lens import Lens, Points, directions, unit

Vector = NDArray[np.floating]

FEWEST_EXAMPLES = 3  # where the name tells nothing

_DIMENSIONS, _NEIGHBOURS = 96, 15
_RIDGE = 0.01
_STEEPNESS = 3.0  # log odds per standard deviation
_BAR_SHARE, _BARS = 0.6, (0.7, 2.5)  # of the examples' score; and its bounds
_TAIL = 0.95  # the quantile of scores that a name alone takes for its bar
_AGREES, _DESCRIBES = 0.8, 0.3  # the examples' score by the cue, to trust it wholly and at all
_FIRMNESS, _BIAS_FIRMNESS, _STEPS = 12.0, 1.5, 30


@dataclass(frozen=True)
class Learner:
    """It tells the examples from the background: the looks that are usual in a collection."""

    lens: Lens
    background: Looks
    neighbours: NDArray[np.int64]
    is_for_words: bool

    @classmethod
    def of(cls, background: Looks, for_words: bool = False) -> Self:
        """The lens is blind to kinds of garment, which a word may well be about."""
        lens = (Lens.plain if for_words else Lens.fit)(background, _DIMENSIONS)
        points = lens(background).astype(np.float32)
        nearest = min(_NEIGHBOURS, len(points) - 1)
        neighbours = np.argpartition(-points @ points.T, nearest)[:, : nearest + 1]
        return cls(lens, background, neighbours, for_words)

    def cue_of_name(self, text_vector: Vector) -> Vector:
        return self._standard(text_vector if self.is_for_words else directions()[0] @ text_vector)

    def cue_of_gallery(self, looks: Looks) -> Vector:
        return self._standard(self.lens.axes @ self.lens(looks).mean(0))

    def describes(self, cue: Vector, examples: Looks) -> bool:
        """Whether a name has anything to do with these photos, as "Client 4" has not."""
        return self._agreement(cue, examples) >= _DESCRIBES

    def learn(self, cue: Vector, yes: Looks, no: Looks, bar: float | None = None) -> Notion:
        """A later round keeps the first one's `bar`, since its examples are borderline ones."""
        direction = self._direction(cue, yes)
        bar = self._bar(cue, yes, direction) if bar is None else bar
        start = _STEEPNESS * np.append(direction, -bar)
        shown = self._features(np.vstack([yes, no]))
        fitted = _logistic(start, shown, np.arange(len(shown)) < len(yes), self._spreads)
        weights = self.lens.axes @ fitted[:-1]
        scorer = Scorer(
            (weights * LOOK_SCALE).astype("f4"), float(fitted[-1] - self.lens.mean @ weights)
        )
        return Notion(scorer, np.asarray(cue, "f4"), float(bar))

    def bar_for_share(self, cue: Vector, share: float) -> float:
        """Above which lies this share of the background."""
        scores = self._projected(self.background) @ self._direction(cue, self.background[:0])
        return float(np.quantile(scores, 1 - share))

    @property
    def _spreads(self) -> Vector:
        return self._projected(self.background).std(0)

    def _projected(self, looks: Looks) -> Points:
        return (looks - self.lens.mean) @ self.lens.axes

    def _features(self, looks: Looks) -> Points:
        return np.column_stack([self._projected(looks), np.ones(len(looks))])

    def _standard(self, direction: Vector) -> Vector:
        return direction / max(1e-9, float((self.background @ direction.astype("f4")).std()))

    def _agreement(self, cue: Vector, examples: Looks) -> float:
        return float(((examples - self.lens.mean) @ cue).mean())

    def _direction(self, cue: Vector, yes: Looks) -> Vector:
        """Among the lens's axes. The background's scores along it have a spread of 1."""
        seen, cue = self._projected(self.background), self._standard(cue)
        scores = (self.background - self.lens.mean) @ cue.astype("f4")
        if len(yes):
            trust = np.clip(self._agreement(cue, yes) / _AGREES, 0, 0.4 if self.is_for_words else 1)
            alike = unit(seen) @ self.lens(yes).mean(0)
            scores = trust * scores + 1.2 * len(yes) / (len(yes) + 1) * alike / (alike.std() + 1e-9)
        # Outfits that are alike should score alike.
        scores = scores + scores[self.neighbours].mean(1)
        moments = seen.T @ seen
        ridge = (_RIDGE * moments.trace() / len(moments) + 1e-9) * np.eye(len(moments))
        direction = np.linalg.solve(moments + ridge, seen.T @ scores)
        return direction / max(1e-9, (seen @ direction).std())

    def _bar(self, cue: Vector, yes: Looks, direction: Vector) -> float:
        """An example is scored without itself, as a new photo would be."""
        typical = [float(np.quantile(self._projected(self.background) @ direction, _TAIL))]
        if len(yes) < 2:
            return typical[0]
        for left_out in range(min(len(yes), 8)):
            others = self._direction(cue, np.delete(yes, left_out, 0))
            typical.append(float(self._projected(yes[left_out]) @ others))
        return float(np.clip(_BAR_SHARE * np.mean(typical), *_BARS))


def halves(looks: Looks, lens: Lens) -> Scorer:
    """The border between the two groups that these outfits fall into. It is for the smaller."""
    points = (looks - lens.mean) @ lens.axes
    centred = points - points.mean(0)
    side = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
    normal, middle = np.zeros(points.shape[1]), points[0]
    for _ in range(30):  # two means, from the axis along which they differ most
        if side.all() or not side.any():
            break
        first, second = points[~side].mean(0), points[side].mean(0)
        normal, middle = second - first, (first + second) / 2
        side = (points - middle) @ normal > 0
    sharpness = 20 * (-1 if side.mean() > 0.5 else 1) / max(1e-9, float(normal @ normal))
    weights = sharpness * lens.axes @ normal
    bias = -lens.mean @ weights - sharpness * middle @ normal
    return Scorer((weights * LOOK_SCALE).astype("f4"), float(bias))


def _logistic(start: Vector, features: Points, yes: NDArray[np.bool_], spreads: Vector) -> Vector:
    """Logistic regression that is held towards `start`, so that a few verdicts only adjust it."""
    firmness = np.append(
        np.full(len(spreads), _FIRMNESS * np.mean(spreads**2) + 1e-9), _BIAS_FIRMNESS
    )
    fitted = start
    for _ in range(_STEPS):
        chances = chance((features @ fitted).astype("f4"))
        slope = features.T @ (chances - yes) + firmness * (fitted - start)
        # The greatest curvature that the loss can have, with which no step overshoots.
        fitted = fitted - np.linalg.solve(features.T @ features / 4 + np.diag(firmness), slope)
    return fitted
