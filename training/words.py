"""Turn assets/vocabulary.toml and assets/lens.toml into the vectors that are shipped.

python -m training.words
"""

import itertools
from collections.abc import Sequence

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from stylekit.core.vocabulary import Question, Vocabulary, load_vocabulary
from stylekit.vision.questions import WORDS_FILE
from training import probes
from training.colour import train_colour_names
from training.crops import EXPERT_VIEWS
from training.examples import Labelled, allowed, training_examples
from training.lens import save_lens
from training.phrases import text_vectors

SHARPNESS = 80.0  # SigLIP's own is 112, which leaves hardly any question unsure
FEWEST_LABELS = 40
CLOTH = ("outer", "upper", "dress", "lower")


def text_weights(questions: Sequence[Question], vocabulary: Vocabulary) -> Tensor:
    nouns = {noun for q in questions for noun in vocabulary.nouns[q.garment] + q.also_as}
    wordings = [
        [p.format(n) for p in own for n in sorted(nouns)] for own in questions[0].answers.values()
    ]
    text = text_vectors(itertools.chain(*wordings))
    return SHARPNESS * functional.normalize(
        torch.stack([sum((text[p] for p in own), torch.tensor(0)) for own in wordings])
    )


def features(question: Question, example: Labelled) -> Tensor | None:
    needed = [*question.areas, *[question.garment] * (question.garment in CLOTH)]
    if all(area in example.seen for area in needed):
        return torch.cat([example.seen[area] for area in question.areas])
    return None


class Lesson:
    """The labelled garments of some questions that have the same words."""

    def __init__(self, questions: Sequence[Question], examples: Sequence[Labelled]) -> None:
        numbers = {example.photo: number for number, example in enumerate(examples)}
        self.rows = [
            (numbers[example.photo], vector, torch.tensor(answers), not example.is_street)
            for example in examples
            for question in questions
            if any(answers := allowed(question, example.labels))
            and not all(answers)
            and (vector := features(question, example)) is not None
        ]

    def teach(self, question: Question, text: Tensor) -> probes.Probe:
        photos, vectors, answers, expert = zip(*self.rows, strict=True)
        self.allowed, self.is_expert = torch.stack(answers), torch.tensor(expert)
        self.share = torch.where(self.is_expert, 1 / EXPERT_VIEWS, 1.0)
        share = self.share * torch.where(self.is_expert, question.experts, 1.0)
        _, kind = self.allowed.unique(dim=0, return_inverse=True)
        worth = share * kind.bincount(share)[kind] ** (-1.0 if question.balanced else -0.3)
        worth *= len(set(photos)) / worth.sum()
        return probes.adapt(text, torch.stack(vectors), self.allowed, worth, torch.tensor(photos))

    def bars(self, question: Question, logits: Tensor) -> Tensor:
        """By the experts' labels where they have enough, and else by all."""
        belief = logits.softmax(1)
        by_all, by_experts = (
            probes.bars(belief[rows], self.allowed[rows], self.share[rows], question.precision)
            for rows in (slice(None), self.is_expert)
        )
        enough = (belief[self.is_expert] >= 0.5).sum(0) >= 2 * probes.FEWEST_SAID * EXPERT_VIEWS
        found = torch.where(enough, by_experts, by_all)
        self._report(question, belief >= found, found)
        return found

    def _report(self, question: Question, said: Tensor, bars: Tensor) -> None:
        words = slice(len(question.words))
        figures = []
        for name, rows in (("street", ~self.is_expert), ("experts", self.is_expert)):
            if rows.any():
                own, truth = said[rows, words], self.allowed[rows, words]
                right = (own & truth).sum()
                figures.append(f"{name} {right / own.sum():.2f} / {right / truth.any(1).sum():.2f}")
        raised = {
            word: round(bar, 2)
            for word, bar in zip(question.words, bars.tolist(), strict=False)
            if bar > 0.5
        }
        print(
            f"{question.garment} {question.group}, held-out precision / recall:",
            *figures,
            raised or "",
        )


def main() -> None:
    torch.manual_seed(0)
    vocabulary, examples = load_vocabulary(), training_examples()
    torch.set_num_threads(1)  # the steps are too small to share
    street = [example for example in examples if example.is_street]
    shipped: dict[str, Tensor] = {}
    beliefs: dict[tuple[str, str], tuple[list[str], Tensor]] = {}
    # One entry of the vocabulary is a question for each of its garments.
    for _, entry in itertools.groupby(
        enumerate(vocabulary.questions), lambda pair: id(pair[1].words)
    ):
        numbers, questions = zip(*entry, strict=True)
        lesson, probe = Lesson(questions, examples), None
        if len(lesson.rows) >= FEWEST_LABELS:
            probe = lesson.teach(questions[0], text_weights(questions, vocabulary))
        bars = None
        for number, question in zip(numbers, questions, strict=True):
            weights = probe.weights if probe else text_weights([question], vocabulary)
            shown = [
                vector for example in street if (vector := features(question, example)) is not None
            ]
            logits = torch.stack(shown)[:, : weights.shape[1]] @ weights.T if shown else None
            biases = probe.biases if probe else torch.zeros(len(weights))
            if logits is not None:
                if question.rare:
                    biases = probes.keep_rare(logits, question)
                elif question.usual or not probe:
                    biases = probes.even_out(logits[asked(question, beliefs)], question)
                beliefs[question.garment, question.group] = (
                    list(question.answers),
                    (logits + biases).softmax(1),
                )
                if question.group == "colour":  # the pixels will say how likely each colour is
                    biases = -logits.mean(0)
            if probe and bars is None:
                bars = lesson.bars(question, probe.held_out + biases - probe.biases)
            shipped[f"{number}.weights"], shipped[f"{number}.biases"] = (
                weights.half(),
                biases.clone(),
            )
            shipped[f"{number}.bars"] = (
                torch.full_like(biases, 0.5) if bars is None else bars.clone()
            )
    for table in ("subject", "unworn"):
        phrases = list(itertools.chain(*getattr(vocabulary, table).values()))
        text = text_vectors(phrases)
        shipped[table] = SHARPNESS * torch.stack([text[phrase] for phrase in phrases]).half()
    plain = torch.cat([beliefs[garment, "pattern"][1][:, 0] > 0.5 for garment in CLOTH])
    names = torch.cat([beliefs[garment, "colour"][1] for garment in CLOTH])
    pixels = torch.stack([e.seen[f"{g} pixels"] for g in CLOTH for e in street if g in e.seen])
    shipped |= train_colour_names(pixels[plain], names[plain])
    shipped["vocabulary"] = torch.tensor(list(bytes.fromhex(vocabulary.digest)), dtype=torch.uint8)
    save_file({name: array.detach().contiguous() for name, array in shipped.items()}, WORDS_FILE)
    save_lens(examples)


def asked(
    question: Question, beliefs: dict[tuple[str, str], tuple[list[str], Tensor]]
) -> Tensor | slice:
    """The street garments that are of an article which it is asked of."""
    if not question.only_on:
        return slice(None)
    articles, belief = beliefs[question.garment, "article"]
    return belief[:, [article in question.only_on for article in articles]].sum(1) > 0.5


if __name__ == "__main__":
    main()
