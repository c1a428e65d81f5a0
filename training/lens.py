"""Turn assets/lens.toml into directions among look vectors."""

import tomllib
from collections import defaultdict

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.locations import bundled
from stylekit.vision.areas import POOLED
from training.examples import Labelled
from training.phrases import text_vectors

UNSTEADY_AXES, DAMPING = 96, 2.4
FAINT_AXIS = 48  # noise is measured against the spread of looks along this principal axis


def differences(vectors: dict[str, Tensor]) -> Tensor:
    stacked = torch.stack(list(vectors.values()))
    return stacked - stacked.mean(0)


def unsteady(examples: list[Labelled]) -> Tensor:
    """The directions in which views of one photo differ, each as long as it should be damped."""
    views = defaultdict(list)
    for example in examples:
        views[example.photo].append(example.seen["look"][POOLED])
    looks = [torch.stack(seen) for seen in views.values()]
    faintest = torch.linalg.eigvalsh(torch.stack([seen[0] for seen in looks]).T.cov())[-FAINT_AXIS]
    noise, axes = torch.linalg.eigh(
        torch.cat([seen - seen.mean(0) for seen in looks if len(seen) > 1]).T.cov()
    )
    damped = DAMPING * noise / (DAMPING * noise + faintest)
    return (axes * damped.clamp(min=0).sqrt()).T[-UNSTEADY_AXES:]


def save_lens(examples: list[Labelled]) -> None:
    lens = tomllib.loads(bundled("assets", "lens.toml").read_text(encoding="utf-8"))
    ignored = torch.cat(
        [differences(text_vectors(phrases)) for phrases in lens["ignored"].values()]
    )
    _, strengths, axes = torch.linalg.svd(ignored, full_matrices=False)
    moods = differences(text_vectors(lens["moods"], "{} aesthetic outfit"))
    arrays = {"ignored": axes[strengths > 1e-3].half().contiguous(), "moods": moods.half()}
    arrays["unsteady"] = unsteady(examples).half().contiguous()
    save_file(arrays, bundled("assets", "lens.safetensors"))
