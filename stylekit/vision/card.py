"""The one record of the nets: their sources, their preprocessing and their version."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from stylekit.locations import bundled
from stylekit.vision.backbones import Backbone

Grid = tuple[int, int]  # rows and columns of patches


@dataclass(frozen=True)
class ModelCard:
    """The backbones, weights and preprocessing that together decide what an analysis holds."""

    dino: Backbone
    siglip: Backbone
    heads: Path  # the folder of our own weights, word vectors included
    photo_grids: tuple[Grid, ...]  # a whole photo is stretched to the nearest of these
    outfit_grids: tuple[Grid, ...]  # and its wearer to the nearest of these
    backdrop_grey: int  # that the scenery is painted out with
    revision: int  # raise it when the preprocessing or the code changes what an analysis holds

    @cached_property
    def version(self) -> str:
        """A hash of the revisions and our weights. Analyses of different versions never mix."""
        sources = f"{self.revision} {self.dino.revision} {self.siglip.revision}"
        digest = hashlib.sha256(sources.encode())
        for file in sorted(self.heads.glob("*.safetensors")):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:12]


CARD = ModelCard(
    dino=Backbone(
        repo="facebook/dinov2-small",
        revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
        megabytes=88,
        licence="Apache-2.0",
        patch=14,
        mean=(0.485, 0.456, 0.406),
        std=(0.229, 0.224, 0.225),
    ),
    siglip=Backbone(
        repo="google/siglip2-base-patch16-224",
        revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
        megabytes=1535,
        licence="Apache-2.0",
        patch=16,
        mean=(0.5, 0.5, 0.5),
        std=(0.5, 0.5, 0.5),
        companions=(
            "config.json",
            "tokenizer.json",
            "tokenizer_config.json",
            "special_tokens_map.json",
        ),
    ),
    heads=bundled("assets", "nets"),
    photo_grids=((15, 6), (12, 8), (10, 10), (8, 12), (6, 15)),
    outfit_grids=((26, 8), (23, 9), (20, 10), (17, 12), (14, 14), (11, 17)),
    backdrop_grey=210,
    revision=4,
)
