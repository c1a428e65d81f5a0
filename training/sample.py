"""Rebuild the sample collection's index in assets/sample. Run it whenever the nets change.

python -m training.sample [--map]

The shipped styles go on, with their ids, and with their names as far as those are still true.
"""

import argparse
import json
from contextlib import closing
from dataclasses import replace

import numpy as np
from safetensors.numpy import save_file

from stylekit import Settings
from stylekit.cli.terminal import progress_bar
from stylekit.core.analysis import ACCEPTED
from stylekit.core.fit import Fit
from stylekit.core.looks import pack_looks
from stylekit.maps import places_of
from stylekit.pipeline.discovery import discover
from stylekit.pipeline.indexing import Indexer
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.fits import current_fit
from stylekit.store.images import Images
from stylekit.store.opening import open_database
from training.fitting import CACHE


def save(database: Database, fit: Fit) -> None:
    """Write a collection of the CCP photos to assets/, as the index that is shipped."""
    store = Analyses(database, fit.model.nets)
    analyses = [found for d in fit.digests.astype(str) if (found := store.get(d))]
    files = database.rows("SELECT CAST(path AS TEXT), picture, size FROM files ORDER BY path")
    exact = np.array([analysis.probabilities for analysis in analyses], np.float32)
    # Rounding must neither accept another word nor make a question look unasked.
    levels = np.where(
        exact >= ACCEPTED, np.ceil(exact * shipped.LEVELS), np.floor(exact * shipped.LEVELS)
    )
    shipped.FOLDER.mkdir(exist_ok=True)
    save_file(fit.model.arrays, shipped.FOLDER / "model.safetensors")
    (shipped.FOLDER / "styles.json").write_text(json.dumps(fit.model.to_json()), encoding="utf-8")
    np.savez_compressed(
        shipped.FOLDER / "outfits.npz",
        files=json.dumps(files).encode(),
        digests=fit.digests,
        piece_theta=fit.piece_theta,
        original=fit.copies.original,
        rank=fit.copies.rank,
        probabilities=np.maximum(levels, exact > 0).astype(np.uint8),
        looks=pack_looks(np.array([analysis.look for analysis in analyses])),
        wearers=np.array([analysis.wearer for analysis in analyses], np.float32),
        swatches=json.dumps([analysis.swatches for analysis in analyses]).encode(),
        pieces=np.array(
            [analysis.pieces[region] for analysis in analyses for region in analysis.swatches]
        ),
        piece_areas=np.array(
            [analysis.piece_areas[region] for analysis in analyses for region in analysis.swatches],
            np.int32,
        ),
        turns=np.array([analysis.turn for analysis in analyses], np.uint8),
        others=json.dumps(
            [np.round(analysis.others, 3).tolist() for analysis in analyses]
        ).encode(),
        masks=np.frombuffer(b"".join(analysis.mask_png for analysis in analyses), np.uint8),
        mask_ends=np.cumsum([len(analysis.mask_png) for analysis in analyses]),
    )


def save_map() -> None:
    """Place the shipped outfits anew. `places_of` writes its file into the fit's folder."""
    (shipped.FOLDER / shipped.MAP_FILE).unlink(missing_ok=True)
    shipped.model.cache_clear()  # which may hold the styles that `save` has replaced
    places_of(replace(shipped.fit(shipped.outfits()), folder=shipped.FOLDER))


def rebuild() -> None:
    # Analyses are reused from one run to the next.
    with closing(open_database(CACHE / "sample")) as database, progress_bar() as progress:
        Indexer(database, shipped.photo_folder(), progress).run("cpu")
        images = Images(database, shipped.photo_folder())
        with database.transaction():  # so that ids and copies owe nothing to an earlier run
            database.rows("DELETE FROM model")
            database.set_setting("fit", None)
        previous = shipped.fit(shipped.outfits())
        # Every style is found again after a change of nets, and users have named these.
        previous = replace(previous, model=replace(previous.model, nets="earlier"))
        discover(database, images, Settings(), previous, progress)
        fit = current_fit(database)
        assert fit
        save(database, fit)
    print(*(style.name for style in fit.model.styles), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--map", action="store_true", help="only place the outfits on the map")
    if not parser.parse_args().map:
        rebuild()
    save_map()
