"""The measured record of each word, and what search makes of it."""

import pytest

from stylekit import Collection
from stylekit.core.reliability import reliability_of
from stylekit.core.vocabulary import Word, load_vocabulary
from stylekit.searching import Query, Results
from stylekit.vision.card import CARD


def records(word):
    return [r for is_alone in (False, True) if (r := reliability_of(word, CARD.version, is_alone))]


def test_the_records_are_those_of_the_shipped_nets():
    boots = Word("shoes", "article", "boots")
    assert len(records(boots)) == 2
    assert reliability_of(boots, "other nets") is None


def test_no_measured_word_is_almost_never_said():
    measured = {word.name: records(word) for word in load_vocabulary().words if records(word)}
    assert {"polo shirt", "tank top", "jumpsuit", "scarf"} <= set(measured)
    assert not [name for name, some in measured.items() if max(r.recall for r in some) < 0.1]


@pytest.mark.parametrize(
    ("text", "is_unsure"), [("no socks", True), ("no boots", False), ("socks", False)]
)
def test_search_says_when_an_absence_cannot_be_trusted(text, is_unsure):
    notices = Results(Collection().lookbook(), Query(text)).notices
    assert any("unsure" in notice for notice in notices) == is_unsure
