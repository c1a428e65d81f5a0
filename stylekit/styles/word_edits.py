"""From the words that the nets said to the user's: taught and corrected."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, JUST_REJECTED
from stylekit.core.fit import DigestIndex, Digests, Features
from stylekit.core.lessons import TAUGHT, Change, Label, LinearProbe, TaughtWord, sigmoid
from stylekit.core.looks import Looks
from stylekit.core.vocabulary import Word

_DENIED = 1e-4  # 0 would say that the question did not arise


class WordEdits:
    """The user's taught and corrected words, replayed in order. New words follow the nets'."""

    def __init__(self, net_words: Sequence[Word], changes: Sequence[Change]) -> None:
        self.probes: dict[Word, LinearProbe] = {}
        self.labels: list[Label] = []
        for change in changes:
            match change:
                case TaughtWord(word, LinearProbe() as probe):
                    self.probes[word] = probe
                case TaughtWord(word):
                    self.probes.pop(word, None)
                    self.labels = [label for label in self.labels if label.about != word]
                case Label(about=Word() as word) if word.group != TAUGHT or word in self.probes:
                    self.labels.append(change)
        # Newer nets may lack a word that the user gave to a photo.
        given = [label.about for label in self.labels if isinstance(label.about, Word)]
        self.words = list(dict.fromkeys([*net_words, *self.probes, *given]))
        self._column = {word: column for column, word in enumerate(self.words)}
        self._by_picture: dict[str, dict[int, bool]] = {}
        for label, word in zip(self.labels, given, strict=True):
            if label.picture:
                self._by_picture.setdefault(label.picture, {})[self._column[word]] = label.yes

    @property
    def changes_words(self) -> bool:
        """Whether the user has taught or corrected any word."""
        return bool(self.probes or self.labels)

    def features(self, features: Features, digests: Digests) -> Features:
        """Return the nets' features with the user's words added and corrected."""
        if not self.changes_words:
            return features
        bits = np.zeros((len(features), -(-len(self.words) // 8)), np.uint8)
        bits[:, : features.word_bits.shape[1]] = features.word_bits
        for word, probe in self.probes.items():
            byte, bit = divmod(self._column[word], 8)
            bits[probe.scorer(features.looks) >= 0, byte] |= 128 >> bit
        rows = DigestIndex(digests).find(list(self._by_picture))
        for row, corrections in zip(rows.tolist(), self._by_picture.values(), strict=True):
            if row >= 0:
                accepted = np.unpackbits(bits[row])
                accepted[list(corrections)] = list(corrections.values())
                bits[row] = np.packbits(accepted)
        return Features(bits, features.looks, features.pieces)

    def probabilities(
        self, predicted: NDArray[np.float16], digest: str, look: Looks
    ) -> NDArray[np.float16]:
        """Extend and correct one outfit's (words,) probabilities. `look` has one row."""
        edited = np.pad(predicted, (0, len(self.words) - len(predicted)))
        for word, probe in self.probes.items():
            (score,) = sigmoid(probe.scorer(look))
            edited[self._column[word]] = score if score >= ACCEPTED else min(score, JUST_REJECTED)
        for column, yes in self._by_picture.get(digest, {}).items():
            edited[column] = 1 if yes else _DENIED
        return edited
