"""From the words that the nets said to the user's: taught and corrected."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, OUTDONE
from stylekit.core.fit import DigestIndex, Digests, Evidence
from stylekit.core.lessons import TAUGHT, Change, Notion, TaughtWord, Verdict, chance
from stylekit.core.looks import Looks
from stylekit.core.vocabulary import Word

_DENIED = 1e-4  # 0 would say that the question did not arise


class Rewording:
    """The user's words follow the nets' own."""

    def __init__(self, said: Sequence[Word], changes: Sequence[Change]) -> None:
        self._said = len(said)
        self.notions: dict[Word, Notion] = {}
        self.verdicts: list[Verdict] = []
        for change in changes:
            match change:
                case TaughtWord(word, Notion() as notion):
                    self.notions[word] = notion
                case TaughtWord(word):
                    self.notions.pop(word, None)
                    self.verdicts = [own for own in self.verdicts if own.about != word]
                case Verdict(about=Word() as word) if word.group != TAUGHT or word in self.notions:
                    self.verdicts.append(change)
        # Newer nets may lack a word that the user gave to a photo.
        given = [v.about for v in self.verdicts if isinstance(v.about, Word)]
        self.words = list(dict.fromkeys([*said, *self.notions, *given]))
        self._column = {word: column for column, word in enumerate(self.words)}
        self._by_picture: dict[str, dict[int, bool]] = {}
        for verdict, word in zip(self.verdicts, given, strict=True):
            if verdict.picture:
                self._by_picture.setdefault(verdict.picture, {})[self._column[word]] = verdict.yes

    @property
    def changes_words(self) -> bool:
        return bool(self.notions or self.verdicts)

    def evidence(self, said: Evidence, digests: Digests) -> Evidence:
        if not self.changes_words:
            return said
        bits = np.zeros((len(said), -(-len(self.words) // 8)), np.uint8)
        bits[:, : said.word_bits.shape[1]] = said.word_bits
        for word, notion in self.notions.items():
            byte, bit = divmod(self._column[word], 8)
            bits[notion.scorer(said.looks) >= 0, byte] |= 128 >> bit
        rows = DigestIndex(digests).find(list(self._by_picture))
        for row, own in zip(rows.tolist(), self._by_picture.values(), strict=True):
            if row >= 0:
                accepted = np.unpackbits(bits[row])
                accepted[list(own)] = list(own.values())
                bits[row] = np.packbits(accepted)
        return Evidence(bits, said.looks)

    def probabilities(
        self, said: NDArray[np.float16], digest: str, look: Looks
    ) -> NDArray[np.float16]:
        """Of one outfit. `look` has one row."""
        chances = np.pad(said, (0, len(self.words) - self._said))
        for word, notion in self.notions.items():
            (own,) = chance(notion.scorer(look))
            chances[self._column[word]] = own if own >= ACCEPTED else min(own, OUTDONE)
        for column, yes in self._by_picture.get(digest, {}).items():
            chances[column] = 1 if yes else _DENIED
        return chances
