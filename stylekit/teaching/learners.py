"""Learning a linear probe from a name and a few examples, or from a gallery to split."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import LinearProbe, Scorer, sigmoid
from stylekit.core.looks import LOOK_SCALE, Looks, cosine_similarity
from stylekit.styles.lens import Lens, directions, unit_vectors

Vector = NDArray[np.floating]

FEWEST_EXAMPLES = 3  # where the name tells nothing

_DIMENSIONS, _NEIGHBOURS, _RIDGE = 96, 15, 0.01
_STEEPNESS = 2.4  # log odds per standard deviation
_WIDENING = 0.35  # of a bar, per step
_DESCRIBES = 0.3  # the examples' least score by a name that has to do with them
_SHRINKAGE = 8  # times the mean variance, that whitening leaves in every direction
_MEANINGFUL = 0.019
_MOST_LEFT_OUT = 8
_FIRMNESS, _BIAS_FIRMNESS, _STEPS = 12.0, 2.5, 30


class Learner(ABC):
    """It tells the examples from the background: the looks that are usual in a collection.

    Scores are counted from the background's median, in spreads of its lower half, which the
    outfits that are being looked for do not widen.
    """

    def __init__(self, background: Looks, lens: Lens, details: NDArray[np.float32]) -> None:
        """Outfits are alike through `lens`. The axes of `details` bring out faint directions."""
        self._lens, self._fine = lens, Lens(lens.mean, details)
        self._background = background - lens.mean
        self._seen = self._background @ lens.axes
        points = unit_vectors(self._seen).astype(np.float32)
        nearest = min(_NEIGHBOURS, len(points) - 1)
        self._neighbours = np.argpartition(-points @ points.T, nearest)[:, : nearest + 1]
        self._variance = float((self._background @ details).var(0).mean())

    @abstractmethod
    def prior_of_name(self, text_vector: Vector) -> Vector: ...

    def describes(self, prior: Vector, examples: Looks) -> bool:
        """Whether a name has anything to do with these photos, as "Client 4" has not."""
        return self._scores(prior, examples).mean() >= _DESCRIBES

    def learn(
        self, prior: Vector, yes: Looks, no: Looks, threshold: float | None = None
    ) -> LinearProbe:
        """Fit a probe. A later round keeps the `threshold`, since its examples are borderline."""
        direction, judged = self._standard(self._direction(prior, yes)), np.vstack([yes, no])
        threshold = self._threshold(prior, yes) if threshold is None else threshold
        # By the whole spread, so that rivals' odds are on one scale.
        steepness = _STEEPNESS / (float((self._background @ direction).std()) + 1e-9)
        shift, lift = _adjustment(
            steepness * (self._scores(direction, judged) - threshold),
            (judged - self._lens.mean) @ self._fine.axes,
            np.arange(len(judged)) < len(yes),
            self._variance,
        )
        weights = steepness * direction + self._fine.axes @ shift
        middle = np.median(self._background @ direction)
        bias = lift - steepness * (middle + threshold) - self._lens.mean @ weights
        return LinearProbe(
            Scorer((weights * LOOK_SCALE).astype("f4"), float(bias)), prior.astype("f4"), threshold
        )

    def widened(self, probe: LinearProbe, steps: int) -> LinearProbe:
        """Lower the bar, or raise it with negative `steps`. The order of the outfits stays."""
        weights, bias = probe.scorer.weights, probe.scorer.bias
        low, middle = np.quantile(self._background @ weights / LOOK_SCALE, [0.16, 0.5])
        lowered = steps * _WIDENING
        scorer = Scorer(weights, bias + lowered * float(middle - low))
        return LinearProbe(scorer, probe.prior, probe.threshold - lowered)

    @abstractmethod
    def _direction(self, prior: Vector, yes: Looks) -> Vector: ...

    @abstractmethod
    def _threshold(self, prior: Vector, yes: Looks) -> float: ...

    def _standard(self, direction: Vector) -> Vector:
        low, middle = np.quantile(self._background @ direction.astype("f4"), [0.16, 0.5])
        return (direction / max(1e-9, middle - low)).astype("f4")

    def _scores(self, direction: Vector, looks: Looks) -> Vector:
        direction = self._standard(direction)
        return (looks - self._lens.mean) @ direction - np.median(self._background @ direction)

    def _likeness(self, yes: Looks) -> Vector:
        """Of each outfit of the background to these."""
        alike = unit_vectors(self._seen) @ self._lens(yes).mean(0)
        return alike / (alike.std() + 1e-9)

    def _by_detail(self, yes: Looks) -> Vector:
        return self._fine.axes @ self._fine(yes).mean(0)

    def _smoothed(self, scores: Vector) -> Vector:
        """The direction that gives about these scores, and alike outfits alike ones."""
        moments = self._seen.T @ self._seen
        ridge = (_RIDGE * moments.trace() / len(moments) + 1e-9) * np.eye(len(moments))
        smooth = scores + scores[self._neighbours].mean(1)
        return self._lens.axes @ np.linalg.solve(moments + ridge, self._seen.T @ smooth)

    def _unseen_score(self, direction_of: Callable[[Looks], Vector], yes: Looks) -> float:
        """The examples' mean, with each scored without itself, as a new photo would be."""
        each = range(min(len(yes), _MOST_LEFT_OUT))
        return float(
            np.mean([self._scores(direction_of(np.delete(yes, n, 0)), yes[n]) for n in each])
        )


class StyleLearner(Learner):
    _AGREES = 0.8  # the examples' score by the cue, to trust it wholly
    _BAR_BY_NAME, _BAR_SHARE, _LEAST_BAR = 2.1, 0.7, 1.25
    _DETAIL_HANDICAP = 1.0

    def __init__(self, background: Looks, street: Looks) -> None:
        details = (directions()[0] @ _whitening(street)).astype("f4")
        super().__init__(background, Lens.fit(background, _DIMENSIONS), details)

    def prior_of_name(self, text_vector: Vector) -> Vector:
        return self._standard(directions()[0] @ text_vector)

    def prior_of_gallery(self, looks: Looks) -> Vector:
        return self._standard(self._lens.axes @ self._lens(looks).mean(0))

    def threshold_for_share(self, prior: Vector, share: float) -> float:
        """Above which lies this share of the background."""
        scores = self._background @ self._standard(self._smoothed(self._background @ prior))
        return float(np.quantile(scores, 1 - share) - np.median(scores))

    def _direction(self, prior: Vector, yes: Looks) -> Vector:
        """Examples unlike any outfit here stand out in directions that the lens has dropped."""
        broad = self._standard(self._broadly(prior, yes))
        if len(yes) < 2:
            return broad
        by_detail, broadly = (
            self._unseen_score(way, yes) for way in (self._by_detail, partial(self._broadly, prior))
        )
        lead = np.clip(by_detail - broadly - self._DETAIL_HANDICAP, 0, 3)
        return broad + lead * self._standard(self._by_detail(yes))

    def _broadly(self, prior: Vector, yes: Looks) -> Vector:
        scores = self._background @ prior
        scores /= scores.std() + 1e-9
        if len(yes):
            scores *= np.clip(self._scores(prior, yes).mean() / self._AGREES, 0, 1)
            scores += 1.2 * len(yes) / (len(yes) + 1) * self._likeness(yes)
        return self._smoothed(scores)

    def _threshold(self, prior: Vector, yes: Looks) -> float:
        if len(yes) < 2:
            return self._BAR_BY_NAME
        ways = self._by_detail, partial(self._broadly, prior)
        by_detail, broadly = (self._unseen_score(way, yes) for way in ways)
        typical = max(broadly, by_detail - self._DETAIL_HANDICAP)
        # Examples with little in common say little of other photos.
        return max(self._BAR_SHARE * typical, self._LEAST_BAR, 0.75 / max(typical, 0.25))


class WordLearner(Learner):
    """Our lens is blind to kinds of garment, and a detail is a faint direction that it drops."""

    _BAR = 3.3  # high, since a word should be right more often than wrong

    def __init__(self, background: Looks, street: Looks) -> None:
        super().__init__(background, Lens.plain(background, _DIMENSIONS), _whitening(street))

    def prior_of_name(self, text_vector: Vector) -> Vector:
        return self._standard(text_vector)

    def _direction(self, prior: Vector, yes: Looks) -> Vector:
        """By the name, the whole look and its details, each as far as it finds the examples."""
        if not len(yes):
            return prior
        ways = [lambda _: prior, self._by_detail, lambda own: self._smoothed(self._likeness(own))]
        worth = np.array([self._unseen_score(way, yes) if len(yes) > 1 else 1 for way in ways])
        trust = (worth.clip(min=0) + np.array([0, 0.1, 0])) ** 3
        return trust @ np.array([self._standard(way(yes)) for way in ways])

    def _threshold(self, prior: Vector, yes: Looks) -> float:
        return self._BAR


def is_a_look(text_vector: Vector, street: Looks) -> bool:
    """Street outfits differ along a name that means something, and hardly along "Client 4"."""
    direction = unit_vectors(directions()[0] @ text_vector)
    return bool(cosine_similarity(street, direction).std() >= _MEANINGFUL)


def _whitening(street: Looks) -> NDArray[np.float32]:
    """By street wear, since a collection's own spread includes what is being looked for."""
    variances, axes = np.linalg.eigh(np.cov(street.T))
    return (axes * (variances / variances.mean() + _SHRINKAGE) ** -0.5).astype("f4")


def _adjustment(
    log_odds: Vector, points: Vector, yes: NDArray[np.bool_], variance: float
) -> tuple[Vector, float]:
    """Weights and a bias to add, by a logistic regression that a few verdicts move a little."""
    features = np.column_stack([points, np.ones(len(points))])
    give = np.append(
        np.full(points.shape[1], 1 / (_FIRMNESS * variance + 1e-9)), 1 / _BIAS_FIRMNESS
    )
    kernel, pulls = features * give @ features.T, np.zeros(len(points))
    # By the greatest curvature that the loss can have, with which no step overshoots.
    step = np.linalg.inv(np.eye(len(points)) + kernel / 4)
    for _ in range(_STEPS):
        pulls += step @ (yes - sigmoid((log_odds + kernel @ pulls).astype("f4")) - pulls)
    fitted = give * (pulls @ features)
    return fitted[:-1], float(fitted[-1])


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
