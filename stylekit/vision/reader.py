"""From upright photos to analyses: the whole of the attribute nets."""

import io
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Analysis, empty_mask
from stylekit.core.boxes import Box
from stylekit.core.regions import GARMENTS
from stylekit.vision import colour
from stylekit.vision.attributes import WordReader
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.garments import find_garments, pool_areas
from stylekit.vision.hardware import Hardware, choose_hardware
from stylekit.vision.layers import settle_layers
from stylekit.vision.parser import OutfitParser, Parsing
from stylekit.vision.wearer import WearerFinder

_loaded: dict[Hardware, "OutfitReader"] = {}
_loading = threading.Lock()


def load_reader(device: str = "auto") -> "OutfitReader":
    """Loaded once per process, and shared by its threads."""
    hardware = choose_hardware(device)
    with _loading:
        if hardware not in _loaded:
            _loaded[hardware] = OutfitReader(hardware)
        return _loaded[hardware]


class OutfitReader:
    def __init__(self, hardware: Hardware) -> None:
        _keep_to_one_core()  # sums over the weights would round by the number of threads
        self.hardware, self.words = hardware, WordReader()
        dino, self.siglip = Dino(hardware), Siglip(hardware)
        self.parser = OutfitParser(dino, self.siglip)
        # Never in 8 bits: a box that moves by a pixel changes every patch that is cut from it.
        floating = replace(hardware, dtype=hardware.float_dtype)
        self.finder = WearerFinder(dino if floating == hardware else Dino(floating))

    @torch.inference_mode()
    def __call__(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """None for a photo that shows no outfit."""
        _keep_to_one_core()
        wearers = {index: box for index, box in enumerate(self.finder(images)) if box}
        analyses: list[Analysis | None] = [None] * len(images)
        if wearers:
            parsings = self.parser([images[index] for index in wearers], list(wearers.values()))
            for (index, wearer), parsing in zip(wearers.items(), parsings, strict=True):
                analyses[index] = self._analyse(images[index], wearer, parsing)
        return analyses

    def _analyse(self, image: Image.Image, wearer: Box, parsing: Parsing) -> Analysis | None:
        everything = parsing.tokens.new_ones(1, len(parsing.tokens))
        figure = self.siglip.pool(parsing.tokens, everything)[0].cpu().numpy()
        if not self.words.shows_clothes(figure):
            return None
        parsing = settle_layers(parsing, self.words.has_bare_arms(figure))
        garments = find_garments(parsing, image.size)
        if not set(GARMENTS) & set(garments.worn.values()):
            return None
        vectors = pool_areas(self.siglip, parsing, garments)
        parts = set(garments.worn.values())
        pixels = {part: colour.split(colour.pixels_of(parsing, part)) for part in parts}
        return Analysis(
            wearer,
            _as_png(parsing.mask),
            {region: colour.swatches(pixels[part]) for region, part in garments.worn.items()},
            self.words(garments, vectors, pixels),
            vectors["outfit"].astype(np.float16),
        )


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
