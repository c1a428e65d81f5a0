"""Turn assets/vocabulary.toml and assets/lens.toml into the vectors that are shipped.

python -m training.words

The weights that each fold of the photos had no part in are kept in the cache, for
cross-validation. They share the thresholds, the biases of `usual` and the colour namer.
"""

import itertools
from collections.abc import Hashable, Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from stylekit.core.analysis import Part
from stylekit.core.vocabulary import Question, Vocabulary, load_vocabulary
from stylekit.vision.questions import ALONE_FILE, PIECE_AREAS, WORN_FILE
from training import probes
from training.colour import train_colour_names
from training.cut_outs import cropped_outfit_examples, cut_out_examples
from training.examples import (
    Labelled,
    closet_examples,
    fold_of,
    worn_examples,
)
from training.fitting import CACHE
from training.labelling import allowed
from training.lens import save_lens
from training.phrases import text_vectors

SHARPNESS = 80.0  # SigLIP's own is 112, which leaves hardly any question unsure
FEWEST_LABELS = 40
CLOTH = ("outer", "upper", "dress", "lower")

Weights = dict[str, Tensor]  # each is (1 + folds, ...): what is shipped, and then each fold's

_VERSIONS = 1 + probes.FOLDS


def fold_file(shipped: Path, fold: int) -> Path:
    """Return the file of the weights that were learned as the shipped ones, but without a fold."""
    return CACHE / f"{shipped.stem}-without-{fold}.safetensors"


def text_weights(questions: Sequence[Question], vocabulary: Vocabulary) -> Tensor:
    """Return a text vector for each answer of some questions that have the same words."""
    nouns = sorted({noun for q in questions for noun in vocabulary.nouns[q.garment] + q.also_as})
    wordings = [
        [phrase.format(noun) for phrase in phrases for noun in nouns]
        for phrases in questions[0].answers.values()
    ]
    text = text_vectors(itertools.chain(*wordings))
    sums = [torch.stack([text[phrase] for phrase in phrases]).sum(0) for phrases in wordings]
    return SHARPNESS * functional.normalize(torch.stack(sums))


def features(question: Question, example: Labelled, is_alone: bool) -> Tensor | None:
    """Return what a question reads of an example, or None if its garment is not there."""
    areas = question.areas(is_alone)
    needs_garment = question.garment in (_parts() if is_alone else CLOTH)
    if set(areas) <= set(example.seen) and (question.garment in example.seen or not needs_garment):
        return torch.cat([example.seen[area] for area in areas])
    return None


def learn_question(
    questions: Sequence[Question], examples: Sequence[Labelled], is_alone: bool
) -> tuple[probes.Probe, Tensor, list[Labelled]] | None:
    """Fit one probe for questions that have the same words, if there are labels enough.

    Return it with the answers that each label allows, and the example that each is of.
    """
    rows = [
        (example, vector, answers, (example.photo, question.garment))
        for example in examples
        for question in questions
        if any(answers := allowed(question, example.labels)) and not all(answers)
        if (vector := features(question, example, is_alone)) is not None
    ]
    if len(rows) < FEWEST_LABELS:
        return None
    labelled, vectors, answers_by_row, garments = zip(*rows, strict=True)
    truth, first = torch.tensor(answers_by_row), questions[0]
    share = torch.tensor([e.share * (first.experts if e.is_expert else 1.0) for e in labelled])
    probe = probes.adapt(
        text_weights(questions, load_vocabulary()),
        torch.stack(vectors),
        truth,
        probes.worth_of(truth, share, 0.7 if first.balanced else 0.3),
        torch.tensor([fold_of(example.photo) for example in labelled]),
        _numbered(garments),
    )
    return probe, truth, list(labelled)


def thresholds(
    question: Question, logits: Tensor, truth: Tensor, labelled: Sequence[Labelled]
) -> Tensor:
    """Set each threshold by the experts' labels where they have enough, and else by all."""
    belief, share = logits.softmax(1), torch.tensor([float(e.share) for e in labelled])
    is_expert = torch.tensor([example.is_expert for example in labelled])
    by_all, by_experts = (
        probes.bars(belief[rows], truth[rows], share[rows], question.precision)
        for rows in (slice(None), is_expert)
    )
    enough = share[is_expert] @ (belief[is_expert] >= 0.5).float() >= 2 * probes.FEWEST_SAID
    return torch.where(enough, by_experts, by_all)


def learn_questions(examples: Sequence[Labelled], is_alone: bool) -> Weights:
    """Return the weights, biases and thresholds of every question."""
    vocabulary, learned = load_vocabulary(), Weights()
    ordinary = [e for e in examples if not (e.is_expert or e.view)]  # which `usual` is true of
    articles: dict[str, tuple[list[str], Tensor]] = {}
    # One entry of the vocabulary is a question for each of its garments.
    numbered = enumerate(vocabulary.questions)
    for _, entry in itertools.groupby(numbered, lambda pair: id(pair[1].words)):
        numbers, questions = zip(*entry, strict=True)
        taught = learn_question(questions, examples, is_alone)
        for number, question in zip(numbers, questions, strict=True):
            if taught:
                weights, biases = taught[0].weights, taught[0].biases
            else:
                weights = text_weights([question], vocabulary).expand(_VERSIONS, -1, -1)
                biases = torch.zeros(weights.shape[:2])
            found = (features(question, example, is_alone) for example in ordinary)
            shown = [vector[: weights.shape[2]] for vector in found if vector is not None]
            shift = torch.zeros_like(biases[0])
            if shown:
                logits = torch.stack(shown) @ weights[0].T + biases[0]
                if question.rare:
                    shift = probes.keep_rare(logits, question)
                elif question.usual or not taught:
                    shift = probes.even_out(logits[_asked(question, articles)], question)
                if question.group == "article":
                    articles[question.garment] = list(question.answers), (logits + shift).softmax(1)
            bars = torch.full_like(shift, 0.5)
            if taught:
                bars = thresholds(question, taught[0].held_out + shift, *taught[1:])
            learned[f"{number}.weights"], learned[f"{number}.biases"] = (
                weights.half(),
                biases + shift,
            )
            learned[f"{number}.bars"] = bars.expand(_VERSIONS, -1)
    return learned


def learn_pieces(examples: Sequence[Labelled]) -> Weights:
    """Fit the probe that tells which piece a garment alone is. It has a logit for each phrase."""
    table = load_vocabulary().piece
    phrases = [(part, phrase) for part, some in table.items() for phrase in some]

    def allows(example: Labelled) -> list[bool]:
        # As a label of its own, a cardigan is not outweighed by all the sweaters.
        if any("article cardigan" in labels for labels in example.labels.values()):
            return ["cardigan" in phrase for _, phrase in phrases]
        true = next((part for part in table if part != "outfit" and part in example.seen), "outfit")
        return [part == true for part, _ in phrases]

    truth = torch.tensor(list(map(allows, examples)))
    probe = probes.adapt(
        _phrase_weights(table),
        torch.stack([torch.cat([e.seen[area] for area in PIECE_AREAS]) for e in examples]),
        truth,
        probes.worth_of(truth, torch.tensor([example.share for example in examples]), 0.7),
        torch.tensor([fold_of(example.photo) for example in examples]),
        torch.arange(len(examples)),  # drawing the views together costs accuracy here
    )
    return {"piece.weights": probe.weights.half(), "piece.biases": probe.biases}


def learn_colours(examples: Sequence[Labelled]) -> dict[str, Tensor]:
    """Fit the namer of pixels on the garments that have a colour label."""
    questions = [q for q in load_vocabulary().questions if q.group == "colour"]
    rows = [
        (example.seen[f"{question.garment} pixels"], torch.tensor(answers).float())
        for example in examples
        for question in questions
        if question.garment in example.seen and any(answers := allowed(question, example.labels))
    ]
    return train_colour_names(*map(torch.stack, zip(*rows, strict=True)))


def _numbered(keys: Sequence[Hashable]) -> Tensor:
    numbers: dict[Hashable, int] = {}
    return torch.tensor([numbers.setdefault(key, len(numbers)) for key in keys])


def _parts() -> set[str]:
    return {part.name.lower() for part in Part}


def _phrase_weights(table: dict[str, list[str]]) -> Tensor:
    phrases = list(itertools.chain(*table.values()))
    text = text_vectors(phrases)
    return SHARPNESS * torch.stack([text[phrase] for phrase in phrases])


def _asked(question: Question, articles: dict[str, tuple[list[str], Tensor]]) -> Tensor | slice:
    """Select the garments that are of an article which the question is asked of."""
    if not question.only_on:
        return slice(None)
    names, belief = articles[question.garment]
    return belief[:, [name in question.only_on for name in names]].sum(1) > 0.5


def _save(learned: Weights, common: dict[str, Tensor], shipped: Path) -> None:
    files = [shipped, *(fold_file(shipped, fold) for fold in range(probes.FOLDS))]
    for version, file in enumerate(files):
        arrays = common | {name: array[version] for name, array in learned.items()}
        save_file(
            {name: array.detach().contiguous().clone() for name, array in arrays.items()}, file
        )


def main() -> None:
    """Learn the weights for outfits and for garments alone, and save them in assets/."""
    torch.manual_seed(0)
    vocabulary, worn, closet = load_vocabulary(), worn_examples(), closet_examples()
    alone = closet + cut_out_examples()
    torch.set_num_threads(1)  # the steps are too small to share
    common = learn_colours(worn + closet) | {
        "subject": _phrase_weights(vocabulary.subject).half(),
        "held": _phrase_weights(vocabulary.held).half(),
        "vocabulary": torch.tensor(list(bytes.fromhex(vocabulary.digest)), dtype=torch.uint8),
    }
    _save(learn_questions(worn, is_alone=False), common, WORN_FILE)
    _save(
        learn_questions(alone, is_alone=True) | learn_pieces(alone + cropped_outfit_examples()),
        common,
        ALONE_FILE,
    )
    save_lens(worn)


if __name__ == "__main__":
    main()
