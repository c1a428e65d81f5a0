"""Turn assets/vocabulary.toml and assets/lens.toml into the vectors that are shipped.

python -m training.words
"""

import tomllib
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from stylekit.core.vocabulary import Question, load_vocabulary
from stylekit.vision.attributes import WORDS_FILE
from stylekit.vision.colour import pixels_of
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.garments import TOPS, area_name, find_garments, pool_areas
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.layers import settle_layers
from stylekit.vision.parser import OutfitParser
from stylekit.vision.wearer import WearerFinder
from training.ccp import CcpPhoto, ccp_photos
from training.colour import PIXELS_PER_GARMENT, train_colour_names
from training.fitting import Example, cached, on_every_core
from training.lens import save_lens
from training.phrases import text_vectors

SHARPNESS = 80.0  # SigLIP's own is 112, which leaves hardly any question unsure
PULL_TO_TEXT = 1e-3
MAIN_TOP = "main top"
CLOTH = ("outer", "upper", "dress", "lower")


def read_garments() -> list[Example]:
    """For each training photo: a vector per area, and some pixels of each garment."""
    hardware = choose_hardware("cpu")
    dino, siglip = Dino(hardware), Siglip(hardware)
    finder, parser = WearerFinder(dino), OutfitParser(dino, siglip)

    def example(photo: CcpPhoto) -> Example:
        found = {"number": torch.tensor(photo.number)}
        if wearer := finder([image := photo.image()])[0]:
            parsing = settle_layers(parser([image], [wearer])[0], bare_arms=False)
            garments, random = find_garments(parsing, image.size), np.random.default_rng(0)
            found |= {k: torch.tensor(v) for k, v in pool_areas(siglip, parsing, garments).items()}
            for part in garments.worn.values():
                pixels = random.choice(pixels_of(parsing, part), PIXELS_PER_GARMENT)
                found[f"{part.name.lower()} pixels"] = torch.tensor(pixels)
                if part in TOPS and garments.share_of_top(part) > 0.5:
                    found[MAIN_TOP] = found[part.name.lower()]
        return found

    return on_every_core(example, ccp_photos("train"), "Garments")


def labels_of(examples: list[Example]) -> list[set[str]]:
    """CCP's tags, "no ..." for the accessories that a photo lacks, and our own labels."""
    ours = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))
    absences = {tag for q in load_vocabulary().questions for tag in q.tags if tag[:3] == "no "}
    labels = []
    for example in examples:
        photo = CcpPhoto(int(example["number"]))
        tags = photo.tags() if photo.has_tags else set()
        tags |= {tag for tag in absences - set(ours) if tags and tag[3:] not in tags}
        tags |= {label for label, numbers in ours.items() if photo.number in numbers}
        if {"coat", "blazer"} & tags and photo.number % 8 == 0:  # a few, to keep the balance
            tags.add("long sleeves")
        labels.append(tags)
    return labels


def taught(question: Question, examples: list[Example], labels: list[set[str]]) -> list[Tensor]:
    """The vectors of the labelled garments, and the answers that each one's label allows."""
    area = MAIN_TOP if question.group == "pattern" else area_name(question)
    vectors, allowed = [], []
    for example, own in zip(examples, labels, strict=True):
        meant = {word for tag in own for word in question.tags.get(tag, [])}
        if meant and area in example:
            vectors.append(example[area])
            allowed.append(torch.tensor([answer in meant for answer in question.answers]))
    return [torch.stack(vectors), torch.stack(allowed)]


def adapt(text: Tensor, vectors: Tensor, allowed: Tensor, balanced: bool) -> tuple[Tensor, Tensor]:
    """A linear probe that stays near the text vectors. A label may allow several answers."""
    _, kind, counts = allowed.unique(dim=0, return_inverse=True, return_counts=True)
    weights = counts[kind] ** (-1.0 if balanced else -0.5)
    learned = torch.zeros_like(text), torch.zeros(len(text))
    shift, bias = (part.requires_grad_() for part in learned)
    optimiser = torch.optim.LBFGS(learned, max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        belief = (vectors @ (text + shift).T + bias).log_softmax(1)
        right = belief.masked_fill(~allowed, -torch.inf).logsumexp(1)
        loss = PULL_TO_TEXT * shift.square().sum() - right @ weights / weights.sum()
        loss.backward()
        return loss

    optimiser.step(step)
    return text + shift.detach(), bias.detach()


def even_out(logits: Tensor, question: Question) -> Tensor:
    """Biases under which each word is as common as it usually is. Prompts alone favour some."""
    rest = (1 - sum(question.usual.values())) / max(1, len(question.answers) - len(question.usual))
    usual = torch.tensor([question.usual.get(answer, rest) for answer in question.answers])
    biases = usual.log() - logits.mean(0)
    for _ in range(300):
        biases += (usual / (logits + biases).softmax(1).mean(0)).log()
    return biases


def main() -> None:
    torch.manual_seed(0)
    vocabulary, examples = load_vocabulary(), cached("garments", read_garments)
    wordings = [
        [
            [
                phrase.format(noun)
                for phrase in phrases
                for noun in vocabulary.nouns[q.garment] + q.also_as
            ]
            for phrases in q.answers.values()
        ]
        for q in vocabulary.questions
    ]
    subjects = vocabulary.subject["outfit"] + vocabulary.subject["other"]
    text = text_vectors([p for own in wordings for phrases in own for p in phrases] + subjects)
    save_lens()
    labels = labels_of(examples)
    answers, biases = [], []
    beliefs: dict[tuple[str, str], tuple[list[str], Tensor]] = {}
    for question, wording in zip(vocabulary.questions, wordings, strict=True):
        area, garment = area_name(question), question.garment
        rows = [row for row, example in enumerate(examples) if area in example]
        vectors = torch.stack([examples[row][area] for row in rows])
        sums = torch.stack([sum((text[p] for p in own), torch.tensor(0)) for own in wording])
        weights = SHARPNESS * functional.normalize(sums)
        if question.tags:
            shown, allowed = taught(question, examples, labels)
            weights, learned = adapt(weights, shown, allowed, question.balanced)
        logits, asked = vectors @ weights.T, torch.ones(len(rows), dtype=torch.bool)
        if question.only_on:
            articles, belief = beliefs[garment, "article"]
            asked = belief[:, [article in question.only_on for article in articles]].sum(1) > 0.5
        answers.append(weights)
        by_labels = question.tags and not question.usual
        biases.append(learned if by_labels else even_out(logits[asked], question))
        beliefs[garment, question.group] = list(question.answers), (logits + biases[-1]).softmax(1)
        if question.group == "colour":  # the pixels will say how likely each colour is
            biases[-1] = -logits.mean(0)
    plain = torch.cat([beliefs[garment, "pattern"][1][:, 0] > 0.5 for garment in CLOTH])
    names = torch.cat([beliefs[garment, "colour"][1] for garment in CLOTH])
    pixels = torch.stack([e[f"{g} pixels"] for g in CLOTH for e in examples if g in e])
    shipped = train_colour_names(pixels[plain], names[plain]) | {
        "answers": torch.cat(answers),
        "subject": SHARPNESS * torch.stack([text[phrase] for phrase in subjects]),
    }
    shipped = {name: array.detach().half().contiguous() for name, array in shipped.items()}
    digest = torch.tensor(list(bytes.fromhex(vocabulary.digest)), dtype=torch.uint8)
    save_file(shipped | {"biases": torch.cat(biases), "vocabulary": digest}, WORDS_FILE)


if __name__ == "__main__":
    main()
