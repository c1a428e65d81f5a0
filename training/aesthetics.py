"""Turn assets/aesthetics.toml into the vectors that are shipped.

python -m training.aesthetics
"""

import json
import tomllib

import numpy as np
from safetensors.numpy import save_file

from stylekit.locations import bundled
from stylekit.sample import shipped
from stylekit.styles.aesthetics import FILE, prompts
from stylekit.styles.lens import directions
from stylekit.vision.text import encode_text

DESCRIPTION_WEIGHT = 0.3  # beside the name's
NARROW_HANDICAP = 0.45  # in standard deviations


def main() -> None:
    kinds = tomllib.loads(bundled("assets", "aesthetics.toml").read_text(encoding="utf-8"))
    listed = kinds["broad"] | kinds["narrow"]
    named = np.array([encode_text(prompts(name)).mean(0) for name in listed])
    described = encode_text([f"an outfit: {about}." for about in listed.values()])
    mixed = (1 - DESCRIPTION_WEIGHT) * named + DESCRIPTION_WEIGHT * described
    vectors = (mixed - mixed.mean(0)) @ directions()[0].T  # blind to the wearer, as styles are
    looks = shipped.looks()
    arrays = {
        "vectors": vectors.astype(np.float16),
        "handicaps": np.array([NARROW_HANDICAP * (n in kinds["narrow"]) for n in listed], "f4"),
        "common": named.mean(0),
        "street_mean": looks.mean(0, np.float32),
        "street_spreads": (looks @ vectors.T).std(0).astype(np.float32),
    }
    save_file(arrays, FILE, {"names": json.dumps(list(listed))})


if __name__ == "__main__":
    main()
