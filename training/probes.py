"""Linear probes that start from the text vectors, and the biases and bars that go with them."""

from dataclasses import dataclass

import torch
from torch import Tensor

from stylekit.core.vocabulary import Question
from stylekit.vision.areas import POOLED

PULL_TO_TEXT = 20.0  # against the summed loss
STEADINESS = 1.0  # the weight of the logits' variance among views, against the mean loss
DIMENSIONS, FOLDS = 256, 5
WELL_FOUNDED = 2 / 3
FEWEST_SAID = 10  # with fewer, a word's precision is not known


@dataclass(frozen=True)
class Probe:
    """A linear classifier that learned from all examples, and then one without each fold."""

    weights: Tensor  # (1 + folds, answers, features)
    biases: Tensor  # (1 + folds, answers)
    held_out: Tensor  # each example's logits, from a probe that did not learn from its photo


def adapt(
    text: Tensor, features: Tensor, allowed: Tensor, worth: Tensor, folds: Tensor, garments: Tensor
) -> Probe:
    """Learn how far to move from the text vectors, (answers, 768), by logistic regression.

    A label may allow several answers. `worth` weighs the examples. Those with the same number in
    `garments` are views of one garment, and their logits are drawn together.
    """
    mean = features.mean(0)
    centred = features - mean
    # Each vector of each area gets the same spread.
    spreads = [
        part.square().sum(1).mean().rsqrt().expand(part.shape[1])
        for part in centred.split(POOLED.stop, 1)
    ]
    scale = torch.cat(spreads) * 10 / len(spreads) ** 0.5
    axes = scale[:, None] * torch.svd_lowrank(centred * scale, min(DIMENSIONS, len(centred)))[2]
    reduced, by_text = centred @ axes, centred[:, POOLED] @ text.T

    def fit(rows: Tensor) -> list[Tensor]:
        learned = [
            torch.zeros(shape, requires_grad=True)
            for shape in ((axes.shape[1], len(text)), (len(text),), ())
        ]
        shift, bias, trust = learned
        optimiser = torch.optim.LBFGS(learned, max_iter=60, line_search_fn="strong_wolfe")
        x, prior, barred, weight = reduced[rows], by_text[rows], ~allowed[rows], worth[rows]
        noise = _noise(torch.cat([x, prior], 1), garments[rows])

        def step() -> Tensor:
            optimiser.zero_grad()
            belief = (prior * trust.exp() + x @ shift + bias).log_softmax(1)
            right = belief.masked_fill(barred, -torch.inf).logsumexp(1)
            pull = PULL_TO_TEXT * shift.square().sum() + 0.05 * bias.square().sum() + trust**2
            both = torch.cat([shift, trust.exp() * torch.eye(len(text))])
            both = both - both.mean(1, keepdim=True)
            wobble = STEADINESS * (both * (noise @ both)).sum(0).mean()
            (loss := (pull - right @ weight) / weight.sum() + wobble).backward()
            return loss

        optimiser.step(step)
        return [shift.detach(), bias.detach(), trust.detach().exp()]

    held_out, weights, biases = torch.zeros_like(by_text), [], []
    for fold in range(-1, FOLDS):
        shift, bias, trust = fit(folds != fold)
        held_out[folds == fold] = (by_text * trust + reduced @ shift + bias)[folds == fold]
        weights.append((axes @ shift).T.contiguous())
        weights[-1][:, POOLED] += trust * text
        biases.append(bias - weights[-1] @ mean)
    return Probe(torch.stack(weights), torch.stack(biases), held_out)


def _noise(features: Tensor, garments: Tensor) -> Tensor:
    """Return the covariance of features among the views of one garment."""
    views = garments.bincount()[garments]
    sums = torch.zeros(int(garments.max()) + 1, features.shape[1]).index_add(0, garments, features)
    strays = (features - sums[garments] / views[:, None])[views > 1]
    return strays.T @ strays / max(1, len(strays))


def worth_of(allowed: Tensor, share: Tensor, evenness: float) -> Tensor:
    """Weigh examples by their `share` of a photo, and rare labels more: all the same at 1."""
    _, label = allowed.unique(dim=0, return_inverse=True)
    worth = share * label.bincount(share)[label] ** -evenness
    return worth * share.sum() / worth.sum()


def even_out(logits: Tensor, question: Question) -> Tensor:
    """Biases under which each word is as common as it usually is. Prompts alone favour some."""
    rest = (1 - sum(question.usual.values())) / max(1, len(question.answers) - len(question.usual))
    usual = torch.tensor([question.usual.get(answer, rest) for answer in question.answers])
    biases = usual.log() - logits.mean(0)
    for _ in range(300):
        biases += (usual / (logits + biases).softmax(1).mean(0)).log()
    return biases


def keep_rare(logits: Tensor, question: Question) -> Tensor:
    """Biases under which no more than `question.rare` of these photos get one of its words."""
    is_word = torch.arange(logits.shape[1]) < len(question.words)
    for shift in torch.arange(1, -12, -0.1):
        said = (logits + shift * is_word).softmax(1)[:, is_word].amax(1) >= 0.5
        if said.float().mean() <= question.rare:
            break
    return shift * is_word


def bars(belief: Tensor, allowed: Tensor, share: Tensor, precision: float) -> Tensor:
    """Return the probability from which each answer is said, where it is the likeliest.

    That is the least from a half up at which it is right with this `precision`. It is lower for an
    answer that is right twice in three even so. `share` is how much of a photo each example is.
    """
    found, steps = torch.full(belief.shape[1:], 0.5), torch.arange(14, 39) / 40
    needed = torch.where(steps < 0.5, max(precision, WELL_FOUNDED), precision)
    winning = belief * (belief == belief.amax(1, keepdim=True))
    for answer, (chances, right) in enumerate(zip(winning.T, allowed.T, strict=True)):
        said = (chances >= steps[:, None]) * share
        if said[0].sum() >= FEWEST_SAID:
            good = (said.sum(1) >= 3) & (said[:, right].sum(1) >= needed * said.sum(1))
            found[answer] = next(iter(steps[good]), 1.0)
    return found
