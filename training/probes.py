"""Linear probes that start from the text vectors, and the biases and bars that go with them."""

from dataclasses import dataclass

import torch
from torch import Tensor

from stylekit.core.vocabulary import Question
from stylekit.vision.areas import POOLED

PULL_TO_TEXT = 15.0  # against the summed loss
DIMENSIONS, FOLDS = 320, 5
FEWEST_SAID = 10  # with fewer, a word's precision is not known


@dataclass(frozen=True)
class Probe:
    weights: Tensor
    biases: Tensor
    held_out: Tensor  # each example's logits, from a probe that did not learn from its photo


def adapt(text: Tensor, features: Tensor, allowed: Tensor, worth: Tensor, photos: Tensor) -> Probe:
    """A label may allow several answers. `worth` weighs the examples."""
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
        optimiser = torch.optim.LBFGS(learned, max_iter=80, line_search_fn="strong_wolfe")
        x, prior, barred, weight = reduced[rows], by_text[rows], ~allowed[rows], worth[rows]

        def step() -> Tensor:
            optimiser.zero_grad()
            belief = (prior * trust.exp() + x @ shift + bias).log_softmax(1)
            right = belief.masked_fill(barred, -torch.inf).logsumexp(1)
            pull = PULL_TO_TEXT * shift.square().sum() + 0.05 * bias.square().sum() + trust**2
            (loss := (pull - right @ weight) / weight.sum()).backward()
            return loss

        optimiser.step(step)
        return [shift.detach(), bias.detach(), trust.detach().exp()]

    held_out = torch.zeros_like(by_text)
    for fold in range(FOLDS):
        shift, bias, trust = fit(~(held := photos % FOLDS == fold))
        held_out[held] = (by_text * trust + reduced @ shift + bias)[held]
    shift, bias, trust = fit(photos >= 0)
    weights = (axes @ shift).T.contiguous()
    weights[:, POOLED] += trust * text
    return Probe(weights, bias - weights @ mean, held_out)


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
    """For each answer, the least probability from a half up at which it is right often enough.

    `share` is how much of a photo each example counts as.
    """
    found, steps = torch.full(belief.shape[1:], 0.5), torch.arange(0.5, 0.96, 0.025)
    for answer, (chances, right) in enumerate(zip(belief.T, allowed.T, strict=True)):
        said = (chances >= steps[:, None]) * share
        if said[0].sum() >= FEWEST_SAID:
            good = (said.sum(1) >= 3) & (said[:, right].sum(1) >= precision * said.sum(1))
            found[answer] = next(iter(steps[good]), 1.0)
    return found
