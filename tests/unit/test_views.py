"""A view survives its trip through the address."""

from urllib.parse import parse_qs, urlencode

import pytest

from stylekit.ui.views import AlbumsView, MatchView, MixView, StylesView


@pytest.mark.parametrize(
    "view",
    [
        StylesView("Été & co", style=0, words=("lower:mini length", "outer:black"), page=3),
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
