"""Learns a linear probe from a name and a few examples, or from a gallery that is to be split.

Looks have the shape (outfits, LOOK_SIZE). A direction has the shape (LOOK_SIZE,), and scores a look
by their dot product. A prior is the direction that a name or a gallery gives before any example is
seen.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import LinearProbe, Scorer, sigmoid
from stylekit.core.looks import LOOK_SCALE, Looks, cosine_similarity
from stylekit.styles.lens import Lens, directions, unit_vectors

FloatArray = NDArray[np.floating]

FEWEST_EXAMPLES = 3  # where the name tells nothing

_NEIGHBOURS, _RIDGE = 15, 0.01
_STEEPNESS = 2.4  # log odds per standard deviation
_WIDENING = 0.35  # how far a step lowers the threshold
_DESCRIBES = 0.3  # the examples' least score by a name that has to do with them
_SHRINKAGE = 8  # times the mean variance, that whitening leaves in every direction
_MEANINGFUL = 0.019  # the least spread of street outfits' cosines with a name that is a look
_MOST_LEFT_OUT = 8
_WEIGHT_PENALTY, _BIAS_PENALTY, _STEPS = 12.0, 2.5, 30


class Learner(ABC):
    """Fits probes that tell examples from the background: the usual looks of a collection.

    Scores are counted from the background's median, in spreads of its lower half, which the
    outfits that are being looked for do not widen.
    """

    def __init__(self, background: Looks, lens: Lens, details: NDArray[np.float32]) -> None:
        """Compare outfits through `lens`. The axes of `details` bring out faint directions."""
        self._lens, self._detail_lens = lens, Lens(lens.mean, details)
        self._background = background - lens.mean
        self._projected = self._background @ lens.axes
        points = unit_vectors(self._projected).astype(np.float32)
        nearest = min(_NEIGHBOURS, len(points) - 1)
        self._neighbours = np.argpartition(-points @ points.T, nearest)[:, : nearest + 1]
        self._variance = float((self._background @ details).var(0).mean())

    @abstractmethod
    def prior_of_name(self, text_vector: FloatArray) -> FloatArray:
        """Return the direction that a name's text vector points in."""

    def describes(self, prior: FloatArray, examples: Looks) -> bool:
        """Tell whether a name has anything to do with these photos, as "Client 4" has not."""
        return self._scores(prior, examples).mean() >= _DESCRIBES

    def learn(
        self, prior: FloatArray, yes: Looks, no: Looks, threshold: float | None = None
    ) -> LinearProbe:
        """Fit a probe. A later round keeps the `threshold`, since its examples are borderline."""
        direction, labelled = self._standardised(self._direction(prior, yes)), np.vstack([yes, no])
        threshold = self._threshold(prior, yes) if threshold is None else threshold
        # By the whole spread, so that rivals' odds are on one scale.
        steepness = _STEEPNESS / (float((self._background @ direction).std()) + 1e-9)
        shift, lift = _logistic_update(
            steepness * (self._scores(direction, labelled) - threshold),
            (labelled - self._lens.mean) @ self._detail_lens.axes,
            np.arange(len(labelled)) < len(yes),
            self._variance,
        )
        weights = steepness * direction + self._detail_lens.axes @ shift
        middle = np.median(self._background @ direction)
        bias = lift - steepness * (middle + threshold) - self._lens.mean @ weights
        return LinearProbe(
            Scorer((weights * LOOK_SCALE).astype("f4"), float(bias)), prior.astype("f4"), threshold
        )

    def widened(self, probe: LinearProbe, steps: int) -> LinearProbe:
        """Lower the threshold, or raise it with negative `steps`. The outfits' order stays."""
        weights, bias = probe.scorer.weights, probe.scorer.bias
        low, middle = np.quantile(self._background @ weights / LOOK_SCALE, [0.16, 0.5])
        lowered = steps * _WIDENING
        scorer = Scorer(weights, bias + lowered * float(middle - low))
        return LinearProbe(scorer, probe.prior, probe.threshold - lowered)

    @abstractmethod
    def _direction(self, prior: FloatArray, yes: Looks) -> FloatArray:
        """Return the direction that the prior and the examples give together."""

    @abstractmethod
    def _threshold(self, prior: FloatArray, yes: Looks) -> float:
        """Return the score from which an outfit counts as a member."""

    def _standardised(self, direction: FloatArray) -> FloatArray:
        """Scale a direction so that the lower half of the background has a spread of 1 on it."""
        low, middle = np.quantile(self._background @ direction.astype("f4"), [0.16, 0.5])
        return (direction / max(1e-9, middle - low)).astype("f4")

    def _scores(self, direction: FloatArray, looks: Looks) -> FloatArray:
        """Return each look's standardised score, counted from the background's median."""
        direction = self._standardised(direction)
        return (looks - self._lens.mean) @ direction - np.median(self._background @ direction)

    def _similarity(self, yes: Looks) -> FloatArray:
        """Return the mean similarity of each background outfit to the examples, with spread 1."""
        alike = unit_vectors(self._projected) @ self._lens(yes).mean(0)
        return alike / (alike.std() + 1e-9)

    def _by_detail(self, yes: Looks) -> FloatArray:
        """Return the direction of the examples' mean once faint details are brought out."""
        return self._detail_lens.axes @ self._detail_lens(yes).mean(0)

    def _smoothed(self, scores: FloatArray) -> FloatArray:
        """Fit a direction by ridge regression to background scores, smoothed over neighbours."""
        moments = self._projected.T @ self._projected
        ridge = (_RIDGE * moments.trace() / len(moments) + 1e-9) * np.eye(len(moments))
        smooth = scores + scores[self._neighbours].mean(1)
        return self._lens.axes @ np.linalg.solve(moments + ridge, self._projected.T @ smooth)

    def _leave_one_out(self, direction_of: Callable[[Looks], FloatArray], yes: Looks) -> float:
        """Return the examples' mean score, each scored without itself, as a new photo would be."""
        left_out = range(min(len(yes), _MOST_LEFT_OUT))
        scores = [self._scores(direction_of(np.delete(yes, n, 0)), yes[n]) for n in left_out]
        return float(np.mean(scores))


class StyleLearner(Learner):
    """The learner for styles, which goes by the whole look as the styles' lens sees it."""

    _AGREES = 0.8  # the examples' score by the prior, to trust it wholly
    _THRESHOLD_BY_NAME, _THRESHOLD_SHARE, _MIN_THRESHOLD = 2.1, 0.7, 1.25
    _DETAIL_HANDICAP = 1.0

    def __init__(self, background: Looks, street: Looks) -> None:
        details = (directions()[0] @ _whitening(street)).astype("f4")
        super().__init__(background, Lens.fit(background), details)

    def prior_of_name(self, text_vector: FloatArray) -> FloatArray:
        """Return the name's direction, less what styles must not depend on."""
        return self._standardised(directions()[0] @ text_vector)

    def prior_of_gallery(self, looks: Looks) -> FloatArray:
        """Return the direction of a gallery's mean look."""
        return self._standardised(self._lens.axes @ self._lens(looks).mean(0))

    def threshold_for_share(self, prior: FloatArray, share: float) -> float:
        """Return the score above which this share of the background lies."""
        scores = self._background @ self._standardised(self._smoothed(self._background @ prior))
        return float(np.quantile(scores, 1 - share) - np.median(scores))

    def _direction(self, prior: FloatArray, yes: Looks) -> FloatArray:
        """Return the whole look's direction, plus the details' where they find examples better.

        Examples unlike any outfit here stand out in directions that the lens has dropped.
        """
        broad = self._standardised(self._by_whole_look(prior, yes))
        if len(yes) < 2:
            return broad
        by_detail, by_look = self._compare_methods(prior, yes)
        lead = np.clip(by_detail - by_look - self._DETAIL_HANDICAP, 0, 3)
        return broad + lead * self._standardised(self._by_detail(yes))

    def _compare_methods(self, prior: FloatArray, yes: Looks) -> tuple[float, float]:
        """Return the examples' leave-one-out scores by their details, and by their whole look."""
        by_look = partial(self._by_whole_look, prior)
        return self._leave_one_out(self._by_detail, yes), self._leave_one_out(by_look, yes)

    def _by_whole_look(self, prior: FloatArray, yes: Looks) -> FloatArray:
        """Mix the prior, as far as it fits the examples, with similarity to the examples."""
        scores = self._background @ prior
        scores /= scores.std() + 1e-9
        if len(yes):
            scores *= np.clip(self._scores(prior, yes).mean() / self._AGREES, 0, 1)
            scores += 1.2 * len(yes) / (len(yes) + 1) * self._similarity(yes)
        return self._smoothed(scores)

    def _threshold(self, prior: FloatArray, yes: Looks) -> float:
        if len(yes) < 2:
            return self._THRESHOLD_BY_NAME
        by_detail, by_look = self._compare_methods(prior, yes)
        typical = max(by_look, by_detail - self._DETAIL_HANDICAP)
        # Examples with little in common say little of other photos.
        return max(self._THRESHOLD_SHARE * typical, self._MIN_THRESHOLD, 0.75 / max(typical, 0.25))


class WordLearner(Learner):
    """The learner for words, which uses plain principal axes.

    The styles' lens is blind to kinds of garment, and a detail is a faint direction that it drops.
    """

    _THRESHOLD = 3.3  # high, since a word should be right more often than wrong

    def __init__(self, background: Looks, street: Looks) -> None:
        super().__init__(background, Lens.plain(background), _whitening(street))

    def prior_of_name(self, text_vector: FloatArray) -> FloatArray:
        """Return the name's text vector, standardised."""
        return self._standardised(text_vector)

    def _direction(self, prior: FloatArray, yes: Looks) -> FloatArray:
        """Mix the name, the details and the whole look, each as far as it finds the examples."""
        if not len(yes):
            return prior
        methods = [
            lambda _: prior,
            self._by_detail,
            lambda looks: self._smoothed(self._similarity(looks)),
        ]
        scores = np.array([self._leave_one_out(m, yes) if len(yes) > 1 else 1 for m in methods])
        weights = (scores.clip(min=0) + np.array([0, 0.1, 0])) ** 3
        return weights @ np.array([self._standardised(method(yes)) for method in methods])

    def _threshold(self, prior: FloatArray, yes: Looks) -> float:
        return self._THRESHOLD


def is_a_look(text_vector: FloatArray, street: Looks) -> bool:
    """Tell whether a name describes a look.

    Street outfits differ along a name that means something, and hardly along "Client 4".
    """
    direction = unit_vectors(directions()[0] @ text_vector)
    return bool(cosine_similarity(street, direction).std() >= _MEANINGFUL)


def _whitening(street: Looks) -> NDArray[np.float32]:
    """Return a whitening matrix with shrinkage, of shape (LOOK_SIZE, LOOK_SIZE).

    It is fitted to street wear, since a collection's own spread includes what is being looked for.
    """
    variances, axes = np.linalg.eigh(np.cov(street.T))
    return (axes * (variances / variances.mean() + _SHRINKAGE) ** -0.5).astype("f4")


def _logistic_update(
    log_odds: FloatArray,
    points: FloatArray,
    yes: NDArray[np.bool_],
    variance: float,
) -> tuple[FloatArray, float]:
    """Return the weights and the bias to add to a probe, so that it fits its labels better.

    This is a logistic regression with a strong L2 penalty, solved in the dual, so a few labels move
    it only a little. `points` is (labels, dimensions), and `log_odds` are the probe's so far.
    """
    features = np.column_stack([points, np.ones(len(points))])
    prior_variance = np.append(
        np.full(points.shape[1], 1 / (_WEIGHT_PENALTY * variance + 1e-9)), 1 / _BIAS_PENALTY
    )
    kernel, dual = features * prior_variance @ features.T, np.zeros(len(points))
    # By the greatest curvature that the loss can have, with which no step overshoots.
    step = np.linalg.inv(np.eye(len(points)) + kernel / 4)
    for _ in range(_STEPS):
        dual += step @ (yes - sigmoid((log_odds + kernel @ dual).astype("f4")) - dual)
    fitted = prior_variance * (dual @ features)
    return fitted[:-1], float(fitted[-1])


def two_means_scorer(looks: Looks, lens: Lens) -> Scorer:
    """Cluster outfits in two by k-means, and return a scorer that is positive for the smaller."""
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
