"""The whole pipeline of the nets, from photos to analyses."""

import io
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import PIECE_SIZE, Analysis, Box, Part, empty_mask, rotated
from stylekit.core.vocabulary import BODY
from stylekit.vision import Float32s, colour, light
from stylekit.vision.areas import POOLED, embed_body, embed_garments
from stylekit.vision.attributes import WordReader
from stylekit.vision.card import CARD
from stylekit.vision.garments import find_garments
from stylekit.vision.hardware import Hardware, choose_hardware, return_freed_memory
from stylekit.vision.parser import OutfitParser, Parsing
from stylekit.vision.questions import AreaVectors, QuestionHeads
from stylekit.vision.subject import find_subject
from stylekit.vision.wearer import Sighting, WearerFinder

VECTORS_FILE = CARD.heads / "vectors.safetensors"

_KIND_WEIGHT = 2.0

_loaded: dict[Hardware, "OutfitReader"] = {}
_loading = threading.Lock()

_MIN_HAIR = 0.01  # of the figure


class Projections:
    """The shipped linear maps that make piece vectors and correct grey photos' look vectors."""

    def __init__(self, questions: QuestionHeads) -> None:
        self._questions, asked = questions, questions.vocabulary.questions
        self._articles = [q for q in asked if q.group == "article" and q.garment != BODY]
        shipped = load_file(VECTORS_FILE)
        self._weights = {name: array.astype(np.float32) for name, array in shipped.items()}

    def piece(self, part: Part, vectors: AreaVectors) -> NDArray[np.int8]:
        """Return a part's piece vector, (PIECE_SIZE,).

        It holds how the part looks, and then which article it is: a number for each article of any
        part.
        """
        kinds = np.concatenate(
            [
                np.sqrt(softmax(self._questions.logits(question, vectors)))
                if question.garment == part.name.lower()
                else np.zeros(len(question.answers))
                for question in self._articles
            ]
        )
        centred = vectors[part.name.lower()] - self._weights["piece.mean"]
        looks = centred @ self._weights["piece.axes"][:, : PIECE_SIZE - len(kinds)]
        small = np.concatenate([looks / np.linalg.norm(looks), _KIND_WEIGHT * kinds])
        return (127 * small / np.linalg.norm(small)).round().astype(np.int8)

    def as_in_colour(self, look: Float32s) -> Float32s:
        """Return a grey photo's look vector, moved by what such looks lose with their colour."""
        weights = self._weights
        look = look + look @ weights["grey.axes"] @ weights["grey.moves"] + weights["grey.offset"]
        return look / np.linalg.norm(look)


def load_reader(device: str = "auto") -> "OutfitReader":
    """Return the device's reader, which is loaded once per process and shared by its threads."""
    hardware = choose_hardware(device)
    with _loading:
        if hardware not in _loaded:
            _loaded[hardware] = OutfitReader(hardware)
            return_freed_memory()
        return _loaded[hardware]


class OutfitReader:
    """All of the nets, loaded on one device."""

    def __init__(self, hardware: Hardware) -> None:
        _keep_to_one_core()  # sums over the weights would round by the number of threads
        self.hardware, self.questions = hardware, QuestionHeads()
        self.words, self.projections = WordReader(self.questions), Projections(self.questions)
        self.finder, self.parser = WearerFinder(hardware), OutfitParser(hardware)
        self.siglip = self.parser.siglip

    @torch.inference_mode()
    def __call__(
        self, images: Sequence[Image.Image], wearer: Box | None = None
    ) -> list[Analysis | None]:
        """Return each photo's analysis, or None if it shows no outfit.

        With `wearer`, that person is read, and not the most prominent one.
        """
        _keep_to_one_core()
        sightings = [Sighting(wearer)] * len(images) if wearer else self.finder(images)
        analyses = self._read(images, sightings)
        for index, analysis in enumerate(analyses):
            if analysis and analysis.turn and not _can_trust_turn(analysis):
                one = images[index : index + 1]
                (analyses[index],) = self._read(one, self.finder(one, may_turn=False))
        return analyses

    def _read(
        self, images: Sequence[Image.Image], sightings: Sequence[Sighting | None]
    ) -> list[Analysis | None]:
        """Turn, parse and analyse the photos in which somebody was found. The rest get None."""
        people = {index: sighting for index, sighting in enumerate(sightings) if sighting}
        upright = [rotated(images[index], sighting.turn) for index, sighting in people.items()]
        parsings = self.parser(upright, [s.wearer for s in people.values()]) if people else []
        analyses = map(self._analyse, upright, people.values(), parsings)
        return [next(analyses) if sighting else None for sighting in sightings]

    def _analyse(self, image: Image.Image, sighting: Sighting, parsing: Parsing) -> Analysis | None:
        """Read the words, colours and vectors of a parsed photo, unless it shows no outfit."""
        vectors = embed_body(self.siglip, parsing)
        subject = find_subject(self.questions, parsing, vectors, image.size)
        if not subject:
            return None
        parsing = subject.parsing
        garments = find_garments(parsing, image.size)
        if not garments.worn:
            return None
        if subject.is_alone:  # its areas have been redrawn
            vectors = embed_body(self.siglip, parsing)
        vectors |= embed_garments(self.siglip, parsing, garments)
        look, parts = vectors["look"][POOLED], set(garments.worn.values())
        if not subject.is_alone and light.is_monochrome(image):  # a lone shoe may really be black
            look, parts = self.projections.as_in_colour(look), set()
        lit = replace(parsing, pixels=light.white_balance(parsing.pixels, image, sighting.wearer))
        pixels = {part: colour.cluster_colours(colour.pixels_of(lit, part)) for part in parts}
        worn = garments.worn.items()
        return Analysis(
            sighting.wearer,
            _as_png(parsing.mask),
            {region: colour.swatches(pixels.get(part, [])) for region, part in worn},
            self.words(subject, garments, vectors, pixels),
            look.astype(np.float16),
            {region: self.projections.piece(part, vectors) for region, part in worn},
            sighting.turn,
            () if subject.is_alone else sighting.others,
        )


def _can_trust_turn(analysis: Analysis) -> bool:
    """Return whether the outfit shows enough to tell which way is up.

    A shoe does not. And legs with no head pass for a torso and arms that are upside down.
    """
    areas = analysis.areas()
    has_head = areas[Part.HAIR] > _MIN_HAIR * sum(areas[Part.SKIN :])
    return len(analysis.swatches) > 1 and (analysis.turn != 2 or has_head)


def _keep_to_one_core() -> None:
    """Limit torch to one core in this thread. Callers give each core a separate batch."""
    if (usual := torch.get_num_threads()) != 1:
        torch.set_num_threads(1)
        # That also set the default for every new thread of the program, so put it back.
        restore = threading.Thread(target=torch.set_num_threads, args=(usual,))
        restore.start()
        restore.join()


def _as_png(parts: NDArray[np.uint8]) -> bytes:
    mask, file = empty_mask(parts.shape[::-1]), io.BytesIO()
    mask.frombytes(parts.tobytes())
    mask.save(file, "PNG")
    return file.getvalue()
