"""Text vectors, kept so that an edit of the vocabulary costs only its new phrases."""

from collections.abc import Iterable

import torch
from torch import Tensor

from stylekit.vision.text import encode_text
from training.fitting import CACHE


def text_vectors(phrases: Iterable[str], template: str = "a photo of {}.") -> dict[str, Tensor]:
    path, texts = CACHE / "phrases.pt", {phrase: template.format(phrase) for phrase in phrases}
    known = torch.load(path, weights_only=True) if path.exists() else {}
    if new := sorted(set(texts.values()) - set(known)):
        known.update(zip(new, map(torch.tensor, encode_text(new)), strict=True))
        CACHE.mkdir(parents=True, exist_ok=True)
        torch.save(known, path)
    return {phrase: known[text] for phrase, text in texts.items()}
