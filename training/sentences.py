"""Tell text that is about clothes from text that is not, by its vector.

python -m training.sentences
"""

import tomllib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from stylekit.searching.sentence import PROBE_FILE, PROMPT
from stylekit.vision.analyser import get_analyser


def main() -> None:
    file = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    texts = {text.strip(): kind == "clothes" for kind in file for text in file[kind].split(",")}
    vectors = get_analyser().encode_text([PROMPT.format(text) for text in texts])
    truth = np.array(list(texts.values()))
    # To refuse a real question is the worse mistake.
    probe = LogisticRegression(C=30, class_weight={True: 1.3, False: 1}, max_iter=1000)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    said = cross_val_predict(probe, vectors, truth, cv=folds)
    print(f"Held out, accepted: clothes {said[truth].mean():.0%}, others {said[~truth].mean():.0%}")
    print("Wrong:", ", ".join(np.array(list(texts))[said != truth]))
    probe.fit(vectors, truth)
    weights = {"weights": probe.coef_[0], "bias": probe.intercept_}
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, PROBE_FILE)


if __name__ == "__main__":
    main()
