"""From the words that the nets said to the user's: taught and corrected."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, OUTDONE
from stylekit.core.fit import DigestIndex, Digests, Features
from stylekit.core.lessons import TAUGHT, Change, Label, LinearProbe, TaughtWord, sigmoid
from stylekit.core.looks import Looks
from stylekit.core.vocabulary import Word

_DENIED = 1e-4  # 0 would say that the question did not arise


class WordEdits:
    """The user's words follow the nets' own."""

    def __init__(self, said: Sequence[Word], changes: Sequence[Change]) -> None:
        self._said = len(said)
        self.probes: dict[Word, LinearProbe] = {}
        self.labels: list[Label] = []
        for change in changes:
            match change:
                case TaughtWord(word, LinearProbe() as probe):
                    self.probes[word] = probe
                case TaughtWord(word):
                    self.probes.pop(word, None)
                    self.labels = [own for own in self.labels if own.about != word]
                case Label(about=Word() as word) if word.group != TAUGHT or word in self.probes:
                    self.labels.append(change)
        # Newer nets may lack a word that the user gave to a photo.
        given = [v.about for v in self.labels if isinstance(v.about, Word)]
        self.words = list(dict.fromkeys([*said, *self.probes, *given]))
        self._column = {word: column for column, word in enumerate(self.words)}
        self._by_picture: dict[str, dict[int, bool]] = {}
        for label, word in zip(self.labels, given, strict=True):
            if label.picture:
                self._by_picture.setdefault(label.picture, {})[self._column[word]] = label.yes

    @property
    def changes_words(self) -> bool:
        return bool(self.probes or self.labels)

    def features(self, said: Features, digests: Digests) -> Features:
        if not self.changes_words:
            return said
        bits = np.zeros((len(said), -(-len(self.words) // 8)), np.uint8)
        bits[:, : said.word_bits.shape[1]] = said.word_bits
        for word, probe in self.probes.items():
            byte, bit = divmod(self._column[word], 8)
            bits[probe.scorer(said.looks) >= 0, byte] |= 128 >> bit
        rows = DigestIndex(digests).find(list(self._by_picture))
        for row, own in zip(rows.tolist(), self._by_picture.values(), strict=True):
            if row >= 0:
                accepted = np.unpackbits(bits[row])
                accepted[list(own)] = list(own.values())
                bits[row] = np.packbits(accepted)
        return Features(bits, said.looks)

    def probabilities(
        self, said: NDArray[np.float16], digest: str, look: Looks
    ) -> NDArray[np.float16]:
        """Of one outfit. `look` has one row."""
        chances = np.pad(said, (0, len(self.words) - self._said))
        for word, probe in self.probes.items():
            (own,) = sigmoid(probe.scorer(look))
            chances[self._column[word]] = own if own >= ACCEPTED else min(own, OUTDONE)
        for column, yes in self._by_picture.get(digest, {}).items():
            chances[column] = 1 if yes else _DENIED
        return chances
