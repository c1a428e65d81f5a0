"""What the user marks and names."""

from stylekit import Collection
from stylekit.albums import Album


def test_a_photo_left_out_is_nowhere_until_it_is_brought_back(stylist):
    lookbook = stylist.lookbook()
    style = lookbook.by_share[0]
    row = lookbook.gallery(style)[0]
    stylist.set_left_out(lookbook.outfit(row).digest)
    now = stylist.lookbook()
    assert row not in [
        *now.gallery(style),
        *now.mix({style: 1}, 500),
        *Album.of(stylist).lookbook.shown,
    ]
    assert row not in now.similar(now.outfit(now.gallery(style)[0]), 500)
    stylist.set_left_out(lookbook.outfit(row).digest, False)
    assert row in stylist.lookbook().gallery(style)


def test_a_left_out_photo_counts_only_while_its_file_is_there(home, folder):
    mine = Collection.from_folder(folder)
    for photo in (lines := list(mine.export())):
        mine.set_left_out(photo.outfit.digest)
    assert mine.lookbook().best_pair() == []
    away = (folder / lines[0].path).rename(folder.parent / "away.jpg")
    mine.index()
    assert len(mine.left_out()) == 3
    away.rename(folder / "back.jpg")
    mine.index()
    assert (len(mine.left_out()), len(mine.lookbook().shown)) == (4, 0)


def test_no_two_styles_share_a_name(stylist):
    first, second = stylist.lookbook().styles[:2]
    stylist.rename_style(first.id, "Mine")
    stylist.rename_style(second.id, first.name.upper())
    stylist.rename_style(first.id, None)
    names = [style.name for style in stylist.lookbook().styles]
    assert names[:2] == [f"{first.name} 2", first.name.upper()]
