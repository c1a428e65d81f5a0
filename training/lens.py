"""Turn assets/lens.toml into directions among look vectors."""

import tomllib

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.locations import bundled
from training.phrases import text_vectors


def differences(vectors: dict[str, Tensor]) -> Tensor:
    stacked = torch.stack(list(vectors.values()))
    return stacked - stacked.mean(0)


def save_lens() -> None:
    lens = tomllib.loads(bundled("assets", "lens.toml").read_text(encoding="utf-8"))
    ignored = torch.cat([differences(text_vectors(own)) for own in lens["ignored"].values()])
    _, strengths, axes = torch.linalg.svd(ignored, full_matrices=False)
    moods = differences(text_vectors(lens["moods"], "{} aesthetic outfit"))
    arrays = {"ignored": axes[strengths > 1e-3].half().contiguous(), "moods": moods.half()}
    save_file(arrays, bundled("assets", "lens.safetensors"))
