"""Measure how often the nets give a hint of an article that is worn, for assets/recall.toml.

python -m training.recall

It reads the sample's index, so run training.sample first.
"""

import numpy as np

from stylekit.albums.absence import HINT, RECALL_FILE
from stylekit.core.vocabulary import load_vocabulary
from stylekit.sample import shipped
from training.ccp import CcpPhoto, ccp_photos

FEWEST_WORN = 8  # held-out photos, for a word to count as measured


def tags_of_words() -> dict[str, set[str]]:
    """Return the CCP tags that prove each article or accessory to be worn."""
    found: dict[str, set[str]] = {}
    for question in load_vocabulary().questions:
        if question.group in ("article", "accessory"):
            for tag, words in question.tags.items():
                if tag in words or (len(words) == 1 and words[0] in question.words):
                    found.setdefault(tag if tag in words else words[0], set()).add(tag)
    return found


def hinted(photos: list[CcpPhoto]) -> dict[str, list[bool]]:
    """Return, for each word, whether it was hinted at in each photo that is tagged with it."""
    analyses, words = shipped.analyses(shipped.outfits()), load_vocabulary().words
    found: dict[str, list[bool]] = {name: [] for name in tags_of_words()}
    for photo in photos:
        if photo.has_tags and (analysis := analyses.get(shipped.manifest()[photo.path.name][0])):
            hints = {words[at].name for at in np.flatnonzero(analysis.probabilities >= HINT)}
            worn = photo.tags()
            for name, tags in tags_of_words().items():
                if tags & worn:
                    found[name].append(name in hints)
    return found


def main() -> None:
    held_out, trained_on = (hinted(ccp_photos(split)) for split in ("validation", "train"))
    lines = [
        "# Written by training.recall, whose docstrings give the method.",
        f'nets = "{shipped.model().nets}"',
        "\n[hinted]",
    ]
    for name, hits in held_out.items():
        if len(hits) >= FEWEST_WORN:
            # Laplace's estimate. Few photos can flatter a word, so the training split may lower it.
            recall = min((sum(some) + 1) / (len(some) + 2) for some in (hits, trained_on[name]))
            lines.append(f'"{name}" = {recall:.2f}')
    RECALL_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
