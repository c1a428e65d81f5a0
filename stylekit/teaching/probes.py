"""Learns the first probe of a style or a word, against the collection's own outfits."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import Label, LinearProbe
from stylekit.core.looks import LOOK_SIZE, Looks
from stylekit.core.style import Style
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.styles.aesthetics import load_aesthetics, prompts
from stylekit.teaching.learners import (
    FEWEST_EXAMPLES,
    FloatArray,
    Learner,
    StyleLearner,
    WordLearner,
    is_a_look,
)
from stylekit.vision.analyser import get_analyser, require_current_nets

_MOST_BACKGROUND, _LEAST_BACKGROUND = 2100, 200
_STILL_IN = 0.8  # of a found style's gallery, by its first probe


def style_learner(lookbook: Lookbook) -> StyleLearner:
    """Return the learner of styles for a lookbook's outfits. The last one is cached."""
    return _style_learner(_background(lookbook))


def word_learner(lookbook: Lookbook) -> WordLearner:
    """Return the learner of words for a lookbook's outfits. The last one is cached."""
    return _word_learner(_background(lookbook))


def _background(lookbook: Lookbook) -> bytes:
    """Return the collection's usual looks, as bytes that can key a cache.

    A collection that is too small to tell what is usual is joined by some of the sample.
    """
    looks = lookbook.looks[lookbook.shown[:_MOST_BACKGROUND]]
    if len(looks) < _LEAST_BACKGROUND:
        looks = np.vstack([looks, shipped.looks()[: _LEAST_BACKGROUND - len(looks)]])
    return looks.tobytes()


@lru_cache(maxsize=1)
def _style_learner(looks: bytes) -> StyleLearner:
    return StyleLearner(np.frombuffer(looks, np.int8).reshape(-1, LOOK_SIZE), shipped.looks())


@lru_cache(maxsize=1)
def _word_learner(looks: bytes) -> WordLearner:
    return WordLearner(np.frombuffer(looks, np.int8).reshape(-1, LOOK_SIZE), shipped.looks())


def looks_of(labels: Sequence[Label], yes: bool) -> Looks:
    """Return the distinct looks whose last label is `yes`, of shape (looks, LOOK_SIZE)."""
    latest = {label.look.tobytes(): label for label in labels}
    looks = [label.look for label in latest.values() if label.yes == yes]
    return np.array(looks, np.int8).reshape(-1, LOOK_SIZE)


def fit_probe(
    learner: Learner, prior: FloatArray, labels: Sequence[Label], threshold: float | None = None
) -> LinearProbe:
    """Fit a probe to a prior and labelled photos."""
    return learner.learn(prior, looks_of(labels, True), looks_of(labels, False), threshold)


def first_probe(
    learner: Learner, name: str, labels: Sequence[Label], progress: Progress
) -> LinearProbe:
    """Fit a probe to a name and any labels. Refuse if together they say too little."""
    text_vector, yes = _text_vector(name, learner, progress), looks_of(labels, True)
    is_listed = load_aesthetics().vector_of(name) is not None
    if isinstance(learner, StyleLearner) and not (
        len(yes) or is_listed or is_a_look(text_vector, shipped.looks())
    ):
        raise StylekitError(
            f"We cannot tell what {name!r} looks like. Give {FEWEST_EXAMPLES} photos or more."
        )
    prior = learner.prior_of_name(text_vector)
    if 0 < len(yes) < FEWEST_EXAMPLES and not learner.describes(prior, yes):
        raise StylekitError(
            f"{count(len(yes), 'example')} {'is' if len(yes) == 1 else 'are'} too few, since "
            f"{name!r} does not describe what we see there. Give {FEWEST_EXAMPLES} different "
            "photos or more. Nothing was changed."
        )
    return fit_probe(learner, prior, labels)


def gallery_probe(
    lookbook: Lookbook, style: Style, labels: Sequence[Label], still_in: float = _STILL_IN
) -> LinearProbe:
    """Fit a probe to a style's gallery, so that it admits `still_in` times as many outfits."""
    require_current_nets(lookbook.model)  # the learner sets its looks against the sample's
    if not style.size:
        raise StylekitError(f"{style.name!r} has no {lookbook.noun}s to learn from.")
    learner = style_learner(lookbook)
    prior = learner.prior_of_gallery(lookbook.looks[lookbook.gallery(style)[:_MOST_BACKGROUND]])
    share = still_in * style.size / max(len(lookbook.shown), _LEAST_BACKGROUND)
    return fit_probe(learner, prior, labels, learner.threshold_for_share(prior, share))


def _text_vector(name: str, learner: Learner, progress: Progress) -> NDArray[np.float32]:
    """Return a name's text embedding, less what the embeddings of all looks have in common."""
    aesthetics = load_aesthetics()
    if isinstance(learner, StyleLearner) and (listed := aesthetics.vector_of(name)) is not None:
        return listed
    get_analyser().fetch(progress)
    texts = (
        [f"an outfit: {name}.", f"a photo of {name}."]
        if isinstance(learner, WordLearner)
        else prompts(name)
    )
    return get_analyser().encode_text(texts).mean(0) - aesthetics.common


def require_a_match(probe: LinearProbe, lookbook: Lookbook, name: str) -> None:
    """Refuse a probe that admits none of the shown outfits."""
    if not (probe.scorer(lookbook.looks)[lookbook.shown] >= 0).any():
        raise StylekitError(f"Nothing here looks like {name!r}. Give some example photos.")
