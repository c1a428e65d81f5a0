"""From a sentence to the words of the vocabulary."""

import pytest

from stylekit.core.vocabulary import load_vocabulary
from stylekit.sentences import words_in


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        (
            "Camel coat with black boots",
            ["outer camel", "outer coat", "shoes black", "shoes boots"],
        ),
        ("gray mini skirts, no hat", ["lower grey", "lower mini", "lower skirt"]),
        ("a light blue t-shirt", ["upper light blue", "upper t-shirt"]),
        ("something in leopard", ["global leopard"]),
    ],
)
def test_a_sentences_words_go_to_their_garments(sentence, words):
    assert [f"{w.region} {w.name}" for w in words_in(sentence, load_vocabulary().words)] == words
