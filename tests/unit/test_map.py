"""The map of a collection."""

import shutil
from itertools import combinations

import numpy as np
from sklearn.neighbors import NearestNeighbors

from stylekit import Collection, Selection, maps
from stylekit.handover.charts import map_chart
from stylekit.maps import Map


def test_styles_lie_together_and_a_new_photo_moves_no_other(stylist, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "_LANDMARKS", 80)
    drawn = Map(stylist.lookbook())
    nearest = NearestNeighbors(n_neighbors=1).fit(drawn.places).kneighbors()[1][:, 0]
    assert (drawn.columns[nearest] == drawn.columns).mean() > 0.8
    monkeypatch.setattr(maps, "_project", None)  # which is not needed again
    folder = shutil.copytree(stylist.folder, tmp_path / "moved")
    shutil.copy(photos[150], folder)
    stylist.index(folder)
    np.testing.assert_array_equal(Map(Collection("library").lookbook()).places[:-1], drawn.places)


def test_a_lasso_holds_what_it_surrounds_and_nothing_outside_the_album(stylist):
    album = stylist.lookbook(Selection("clients/second"))
    drawn = Map(album)
    assert sorted(drawn.within([0, 0, 1000, 0, 1000, 1000, 0, 1000])) == album.shown.tolist()
    assert sorted(drawn.within([0, 0, 1000, 0, 0, 1000])) == [
        *album.shown[drawn.places.sum(1) < 1000]
    ]
    assert not len(drawn.within([5, 5]))


def test_a_few_photos_and_a_damaged_file_still_give_a_map(home, folder):
    lookbook = Collection.from_folder(folder).lookbook()
    places = Map(lookbook).places
    (lookbook.stored_fit.folder / "map.safetensors").write_bytes(b"damaged")
    np.testing.assert_array_equal(Map(lookbook).places, places)
    assert len(np.unique(places, axis=0)) == 4


def test_no_label_covers_another_on_a_phone_and_files_are_named_only_if_asked(home):
    drawn = Map(Collection().lookbook())
    for (one, (x, y)), (other, (u, v)) in combinations(drawn.labels().items(), 2):
        across, down = abs(x - u) * 0.358, abs(y - v) * 0.55  # in pixels
        assert across > 3 * len(one.name + other.name) + 4 or down > 19, (one.name, other.name)
    assert map_chart(drawn).numbers()[0] == ["style", "x", "y"]
    header, first, *_ = map_chart(drawn, names_files=True).numbers()
    assert (header[0], first[0]) == ("path", drawn.lookbook.tiles(drawn.rows[:1])[0].files[0].path)
