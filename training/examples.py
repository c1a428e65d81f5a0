"""The training photos as the probes meet them: what each area shows, and what is true of it."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch

from stylekit.core.analysis import Box
from stylekit.core.vocabulary import BODY, Question, load_vocabulary
from stylekit.vision.areas import embed_body, embed_garments
from stylekit.vision.colour import pixels_of
from stylekit.vision.garments import TOPS, find_garments
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.parser import OutfitParser
from stylekit.vision.redrawing import settle_layers
from stylekit.vision.subject import apply_layout
from training.ccp import CcpPhoto
from training.colour import PIXELS_PER_GARMENT
from training.crops import Photo, painted, view_crops, views
from training.fashionpedia import FashionpediaPhoto, Labels
from training.fitting import Example, cached, on_every_core

_OF_A_SKIRT = ("shape ", "length ")


@dataclass(frozen=True)
class Labelled:
    photo: Photo
    seen: Example  # by area, and "<garment> pixels"
    labels: Labels

    @property
    def is_street(self) -> bool:
        return isinstance(self.photo, CcpPhoto)


def training_examples() -> list[Labelled]:
    seen = cached("areas", _see)
    return [
        Labelled(view.photo, own, labels_of(view.photo, own))
        for view, own in zip(views(), seen, strict=True)
        if own
    ]


def allowed(question: Question, labels: Labels) -> list[bool]:
    """For each answer, whether the labels allow it. None is allowed where they are silent."""
    own = labels.get(question.garment, set())
    if (
        question.only_on
        and not {f"{kind}{name}" for name in question.only_on for kind in ("", "article ")} & own
    ):
        own = set()
    named = {answer for answer in question.answers if f"{question.group} {answer}" in own}
    meant = named or {word for tag in own for word in question.tags.get(tag, [])}
    return [answer in meant for answer in question.answers]


def labels_of(photo: Photo, seen: Example) -> Labels:
    """CCP's tags say nothing of which garment they mean. Our patterns are of the largest top."""
    if isinstance(photo, FashionpediaPhoto):
        return photo.labels()
    tags = photo.tags() if photo.has_tags else set()
    absences = {tag for q in load_vocabulary().questions for tag in q.tags if tag[:3] == "no "}
    tags |= {tag for tag in absences - set(_ours()) if tags and tag[3:] not in tags}
    ours = {label for label, numbers in _ours().items() if photo.number in numbers}
    labels = {question.garment: set(tags) for question in load_vocabulary().questions}
    labels["arms"] |= ours
    labels["shoes"] |= ours
    for garment in ("lower", "dress"):
        labels[garment] |= {label for label in ours if label.startswith(_OF_A_SKIRT)}
    if {"coat", "blazer"} & tags and photo.number % 8 == 0:  # a few, to keep the balance
        labels["arms"].add("long sleeves")
    for part in TOPS:
        if f"{part.name.lower()} leads" in seen:
            labels[part.name.lower()] |= {
                label for label in ours if not label.startswith(_OF_A_SKIRT)
            }
    return labels


@cache
def _ours() -> dict[str, list[int]]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))


def _see() -> list[Example]:
    parser, crops = OutfitParser(choose_hardware("cpu")), painted("views", view_crops())
    siglip, photos = parser.siglip, [view.photo for view in views()]
    layout = next(
        q for q in load_vocabulary().questions if (q.garment, q.group) == (BODY, "layout")
    )

    def see(index: int) -> Example:
        if not (crop := crops[index]):
            return {}
        shapes, meanings = crop["dino"].flatten(0, 1).float(), crop["siglip"].float()
        frame, size = Box(*crop["frame"].tolist()), tuple(crop["size"].tolist())
        parsing = parser.parse(frame, crop["pixels"].numpy(), shapes, meanings, crop["kept"])
        seen = embed_body(siglip, parsing)
        parsing = settle_layers(parsing, bare_arms=False)
        # Garments are learned from as they truly are, where the labels say so.
        true = np.compress(allowed(layout, labels_of(photos[index], {})), list(layout.answers))
        if len(true) == 1 and find_garments(parsing, size).shows_legs:
            parsing = apply_layout(parsing, true[0])
        garments, random = find_garments(parsing, size), np.random.default_rng(0)
        found = {
            k: torch.tensor(v)
            for k, v in (seen | embed_garments(siglip, parsing, garments)).items()
        }
        for part in garments.worn.values():
            some = random.choice(pixels_of(parsing, part), PIXELS_PER_GARMENT)
            found[f"{part.name.lower()} pixels"] = torch.tensor(some)
            if part in TOPS and garments.share_of_top(part) > 0.5:
                found[f"{part.name.lower()} leads"] = torch.tensor(True)
        return found

    return on_every_core(see, range(len(photos)), "Areas")
