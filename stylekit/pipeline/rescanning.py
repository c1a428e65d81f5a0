"""The whole way from a folder to a fit: scan, read, store, and then update the styles."""

import os
from dataclasses import replace
from pathlib import Path

from stylekit.core.style import Settings
from stylekit.core.wording import folder_unknown
from stylekit.errors import DamagedError, StylekitError
from stylekit.photos.walk import typed_folder
from stylekit.pipeline.indexing import Indexer, IndexReport
from stylekit.pipeline.provisional import Provisional
from stylekit.pipeline.updating import update_fit
from stylekit.progress import Progress
from stylekit.store.collection_folder import Home
from stylekit.store.folder_moves import following_folder_moves
from stylekit.store.images import Images
from stylekit.store.models import stored_model
from stylekit.store.unfinished import scanning, set_unfinished


def rescan(
    home: Home,
    folder: str | os.PathLike[str] | None,
    settings: Settings | None,
    progress: Progress,
    device: str = "auto",
    scheduler: str | None = None,
    provisional: bool = False,
) -> IndexReport:
    """Without `folder` or `settings`, the collection's own. A damaged database is made again."""

    def run(path: Path) -> IndexReport:
        with home.writing() as database, scanning(home.folder):
            model, images = stored_model(database), Images(database, path)
            wanted = settings or (model.settings if model else Settings())
            after_batch = Provisional(database, images, wanted, progress)
            indexer = Indexer(database, path, progress)
            with following_folder_moves(database):
                report = indexer.run(device, scheduler, after_batch if provisional else None)
            update_fit(database, images, wanted, progress)
            set_unfinished(database, False)
        home.tidy()
        return report

    try:
        if not (folder := folder or home.photo_folder):
            raise StylekitError(folder_unknown(home.name))
        path = typed_folder(folder)
        try:
            return run(path)
        except DamagedError:
            # With its list of files lost, it could not tell its own folder from another.
            if home.photo_folder not in (None, path) or (lost := home.recover()) is None:
                raise
        return replace(run(path), lost=lost)
    except BaseException:
        home.delete_if_unused()
        raise
