"""SigLIP 2's text tower. Indexing never loads it: the vocabulary's vectors ship precomputed."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from stylekit.vision.card import CARD

_TOKENS = 64  # SigLIP was trained on lower-case text padded to exactly this length
_BATCH = 32


@cache
def _load() -> tuple[Any, Any]:
    folder = CARD.siglip.folder()
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return tokenizer, transformers.SiglipTextModel.from_pretrained(folder)


@torch.inference_mode()
def encode_text(texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors, (texts, 768), comparable with look vectors."""
    tokenizer, model = _load()
    lowered = [text.lower() for text in texts]
    ids = tokenizer(
        lowered, padding="max_length", max_length=_TOKENS, truncation=True, return_tensors="pt"
    )["input_ids"]
    vectors = torch.cat([model(batch).pooler_output for batch in ids.split(_BATCH)])
    return torch.nn.functional.normalize(vectors, dim=1).numpy()
