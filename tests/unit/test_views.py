"""A view survives its trip through the address."""

from urllib.parse import parse_qs, urlencode

import pytest

from stylekit.ui import address
from stylekit.ui.views import AlbumsView, MatchView, MixView, StylesView


@pytest.mark.parametrize(
    "view",
    [
        StylesView("Été & co", style=0, where=("word=lower:mini length", "price<5"), page=3),
        MatchView("a+b", way="Sentence", text="50% wool? #1", alike="Alike"),
        MixView("mine", mix=((3, 0), (11, 100))),
        MixView("mine", mix=()),
        AlbumsView("mine", "clients/a=b/", source="Sample", versus="Favourites", slice="other"),
    ],
)
def test_a_view_is_read_as_it_was_written(view):
    assert type(view).parse(parse_qs(urlencode(view.parameters(), doseq=True))) == view


def test_nonsense_counts_as_absent():
    nonsense = parse_qs(
        f"style=x&page=-2&way=Fax&alike=9&mix=1-500_1-7_x&other=1&page={'9' * 5000}"
    )
    assert StylesView.parse(nonsense) == StylesView()
    assert MatchView.parse(nonsense) == MatchView()
    assert MixView.parse(nonsense) == MixView(mix=((1, 7),))


def test_a_control_acts_only_on_a_real_change(monkeypatch):
    monkeypatch.setattr(address.st, "session_state", state := {})
    call_back = address.showing("sources", ["stock"], (told := []).append)["on_change"]
    for value in (["stock"], [], [], ["stock"]):
        state["sources"] = value
        call_back()
    assert told == [[], ["stock"]]
