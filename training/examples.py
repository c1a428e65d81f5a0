"""The training photos as the probes meet them: what each area shows, and what is true of it."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch

from stylekit.core.boxes import Box
from stylekit.core.vocabulary import BODY, Question, load_vocabulary
from stylekit.vision.areas import see_body, see_garments
from stylekit.vision.colour import pixels_of
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.garments import TOPS, find_garments
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.layers import settle_layers
from stylekit.vision.parser import OutfitParser, Parsing
from stylekit.vision.subject import laid_out
from stylekit.vision.wearer import WearerFinder
from training.ccp import CcpPhoto, ccp_photos
from training.colour import PIXELS_PER_GARMENT
from training.fashionpedia import FashionpediaPhoto, Labels, fashionpedia_photos
from training.fitting import Example, cached, on_every_core

_OF_A_SKIRT = ("shape ", "length ")

Photo = CcpPhoto | FashionpediaPhoto


@dataclass(frozen=True)
class Labelled:
    photo: Photo
    seen: Example  # by area, and "<garment> pixels"
    labels: Labels

    @property
    def is_street(self) -> bool:
        return isinstance(self.photo, CcpPhoto)


def training_examples() -> list[Labelled]:
    photos: list[Photo] = [*ccp_photos("train"), *fashionpedia_photos("train")]
    seen = cached("areas", lambda: _see(photos, cached("parsings", lambda: _parse(photos))))
    return [Labelled(p, own, labels_of(p, own)) for p, own in zip(photos, seen, strict=True) if own]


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


def _parse(photos: list[Photo]) -> list[Example]:
    hardware = choose_hardware("cpu")
    finder = WearerFinder(Dino(choose_hardware("cpu-fp32")))
    parser = OutfitParser(Dino(hardware), Siglip(hardware))

    def parse(photo: Photo) -> Example:
        if not (found := finder([image := photo.image()], may_turn=False)[0]):
            return {}
        parsing = parser([image], [found.wearer])[0]
        fields = vars(parsing) | {"size": image.size, "tokens": parsing.tokens.half()}
        return {name: torch.as_tensor(value) for name, value in fields.items()}

    return on_every_core(parse, photos, "Parsing")


def _see(photos: list[Photo], parsings: list[Example]) -> list[Example]:
    siglip = Siglip(choose_hardware("cpu"))
    layout = next(
        q for q in load_vocabulary().questions if (q.garment, q.group) == (BODY, "layout")
    )

    def see(index: int) -> Example:
        if not (saved := parsings[index]):
            return {}
        pixels, mask, certainty = (saved[name].numpy() for name in ("pixels", "mask", "certainty"))
        frame = Box(*saved["frame"].tolist())
        parsing = Parsing(frame, pixels, mask, certainty, saved["tokens"].float(), saved["kept"])
        seen, size = see_body(siglip, parsing), tuple(saved["size"].tolist())
        parsing = settle_layers(parsing, bare_arms=False)
        # Garments are learned from as they truly are, where the labels say so.
        true = np.compress(allowed(layout, labels_of(photos[index], {})), list(layout.answers))
        if len(true) == 1 and find_garments(parsing, size).shows_legs:
            parsing = laid_out(parsing, true[0])
        garments, random = find_garments(parsing, size), np.random.default_rng(0)
        found = {
            k: torch.tensor(v) for k, v in (seen | see_garments(siglip, parsing, garments)).items()
        }
        for part in garments.worn.values():
            some = random.choice(pixels_of(parsing, part), PIXELS_PER_GARMENT)
            found[f"{part.name.lower()} pixels"] = torch.tensor(some)
            if part in TOPS and garments.share_of_top(part) > 0.5:
                found[f"{part.name.lower()} leads"] = torch.tensor(True)
        return found

    return on_every_core(see, range(len(photos)), "Areas")
