"""From upright photos to analyses: the whole of the attribute nets."""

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
from stylekit.vision import colour, light
from stylekit.vision.areas import POOLED, Vector, see_body, see_garments
from stylekit.vision.attributes import WordReader
from stylekit.vision.card import CARD
from stylekit.vision.garments import find_garments
from stylekit.vision.hardware import Hardware, choose_hardware, return_freed_memory
from stylekit.vision.parser import OutfitParser, Parsing
from stylekit.vision.questions import Questions, Seen
from stylekit.vision.subject import find_subject
from stylekit.vision.wearer import Sighting, WearerFinder

VECTORS_FILE = CARD.heads / "vectors.safetensors"

_KIND_WEIGHT = 2.0


class Vectors:
    def __init__(self, questions: Questions) -> None:
        self._questions, every = questions, questions.vocabulary.questions
        self._articles = [q for q in every if q.group == "article" and q.garment != BODY]
        self._weights = {
            name: array.astype(np.float32) for name, array in load_file(VECTORS_FILE).items()
        }

    def piece(self, part: Part, seen: Seen) -> NDArray[np.int8]:
        """How it looks, and then which article it is: a number for each article of any part."""
        kinds = np.concatenate(
            [
                np.sqrt(softmax(self._questions.logits(question, seen)))
                if question.garment == part.name.lower()
                else np.zeros(len(question.answers))
                for question in self._articles
            ]
        )
        centred = seen[part.name.lower()] - self._weights["piece.mean"]
        looks = centred @ self._weights["piece.axes"][:, : PIECE_SIZE - len(kinds)]
        small = np.concatenate([looks / np.linalg.norm(looks), _KIND_WEIGHT * kinds])
        return (127 * small / np.linalg.norm(small)).round().astype(np.int8)

    def as_in_colour(self, look: Vector) -> Vector:
        """A grey photo's, moved by as much as such looks lose when their colour goes."""
        weights = self._weights
        look = look + look @ weights["grey.axes"] @ weights["grey.moves"] + weights["grey.offset"]
        return look / np.linalg.norm(look)


_loaded: dict[Hardware, "OutfitReader"] = {}
_loading = threading.Lock()


def load_reader(device: str = "auto") -> "OutfitReader":
    """Loaded once per process, and shared by its threads."""
    hardware = choose_hardware(device)
    with _loading:
        if hardware not in _loaded:
            _loaded[hardware] = OutfitReader(hardware)
            return_freed_memory()
        return _loaded[hardware]


_LEAST_HAIR = 0.01  # of the figure


class OutfitReader:
    def __init__(self, hardware: Hardware) -> None:
        _keep_to_one_core()  # sums over the weights would round by the number of threads
        self.hardware, self.questions = hardware, Questions()
        self.words, self.vectors = WordReader(self.questions), Vectors(self.questions)
        self.finder, self.parser = WearerFinder(hardware), OutfitParser(hardware)
        self.siglip = self.parser.siglip

    @torch.inference_mode()
    def __call__(
        self, images: Sequence[Image.Image], wearer: Box | None = None
    ) -> list[Analysis | None]:
        """None for a photo that shows no outfit. With `wearer`, that person is read."""
        _keep_to_one_core()
        analyses = self._read(
            images, [Sighting(wearer)] * len(images) if wearer else self.finder(images)
        )
        for index, analysis in enumerate(analyses):
            if analysis and analysis.turn and not _has_a_right_way_up(analysis):
                one = images[index : index + 1]
                (analyses[index],) = self._read(one, self.finder(one, may_turn=False))
        return analyses

    def _read(
        self, images: Sequence[Image.Image], sightings: Sequence[Sighting | None]
    ) -> list[Analysis | None]:
        found = {index: sighting for index, sighting in enumerate(sightings) if sighting}
        upright = [rotated(images[index], sighting.turn) for index, sighting in found.items()]
        parsings = self.parser(upright, [s.wearer for s in found.values()]) if found else []
        analyses = dict(
            zip(found, map(self._analyse, upright, found.values(), parsings), strict=True)
        )
        return [analyses.get(index) for index in range(len(images))]

    def _analyse(self, image: Image.Image, sighting: Sighting, parsing: Parsing) -> Analysis | None:
        seen = see_body(self.siglip, parsing)
        if not (subject := find_subject(self.questions, parsing, seen, image.size)):
            return None
        parsing = subject.parsing
        garments = find_garments(parsing, image.size)
        if not garments.worn:
            return None
        if subject.is_alone:  # its areas have been redrawn
            seen = see_body(self.siglip, parsing)
        seen |= see_garments(self.siglip, parsing, garments)
        look, parts = seen["look"][POOLED], set(garments.worn.values())
        if not subject.is_alone and light.is_monochrome(image):  # a black shoe on white is no such
            look, parts = self.vectors.as_in_colour(look), set()
        lit = replace(parsing, pixels=light.in_daylight(parsing.pixels, image, sighting.wearer))
        pixels = {part: colour.split(colour.pixels_of(lit, part)) for part in parts}
        worn = garments.worn.items()
        return Analysis(
            sighting.wearer,
            _as_png(parsing.mask),
            {region: colour.swatches(pixels.get(part, [])) for region, part in worn},
            self.words(subject, garments, seen, pixels),
            look.astype(np.float16),
            {region: self.vectors.piece(part, seen) for region, part in worn},
            sighting.turn,
            () if subject.is_alone else sighting.others,
        )


def _has_a_right_way_up(analysis: Analysis) -> bool:
    """A shoe has none. And legs with no head pass for a torso and arms that are upside down."""
    areas = analysis.areas()
    has_head = areas[Part.HAIR] > _LEAST_HAIR * sum(areas[Part.SKIN :])
    return len(analysis.swatches) > 1 and (analysis.turn != 2 or has_head)


def _keep_to_one_core() -> None:
    """For this thread. Callers give each core a batch of its own."""
    if (usual := torch.get_num_threads()) != 1:
        torch.set_num_threads(1)
        # That also set the default for every new thread of the program, so put it back.
        (restore := threading.Thread(target=torch.set_num_threads, args=(usual,))).start()
        restore.join()


def _as_png(parts: NDArray[np.uint8]) -> bytes:
    mask, file = empty_mask(parts.shape[::-1]), io.BytesIO()
    mask.frombytes(parts.tobytes())
    mask.save(file, "PNG")
    return file.getvalue()
