"""Bringing a store of an older format up to date, a format at a time.

Each step is one transaction that ends by setting the version. It changes no file that the older
format needs, so a kill at any point leaves that format whole.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from stylekit.core.fit import Copies, Features, Fit
from stylekit.core.pieces import Pieces
from stylekit.store import schema
from stylekit.store.database import Database
from stylekit.store.disk import writing_to
from stylekit.store.files import TRY_AGAIN, parent_of
from stylekit.store.fits import delete_old_fits, extent_of, publish, write_rows
from stylekit.store.models import UNPARSABLE, put_model, read_model_folder

FORMAT_1_EDITS = (
    "SELECT 'name', NULL, style, name FROM style_names UNION ALL "
    "SELECT * FROM (SELECT mark, digest, NULL, NULL FROM marks ORDER BY rowid LIMIT -1)"
)


def migrate(database: Database) -> None:
    """Bring a database up to the current format. The caller is the sole writer."""
    database.rows("PRAGMA journal_mode = DELETE")  # format 1 kept a write-ahead log
    while (version := database.version) < schema.FORMAT_VERSION:
        with database.transaction():
            _STEPS[version](database)
            database.rows(f"PRAGMA user_version = {version + 1}")
    delete_old_fits(database)


def _from_format_1(database: Database) -> None:
    """Migrate format 1 to format 2.

    A file's digest becomes its picture's, so every digest that a user holds stays good.
    """
    run = database.rows
    settings = dict(run("SELECT key, value FROM settings"))
    for table in ("files", "analyses"):
        run(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in schema.SINCE_FORMAT_2:
        run(statement)
    run("INSERT INTO pictures (digest, size, taken) SELECT digest, size, taken FROM photos")
    files = run("SELECT path, f.size, modified, digest, taken, problem FROM old_files AS f "
                "LEFT JOIN photos USING (digest)")  # fmt: skip
    database.run_many(
        "INSERT INTO files VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
        ((path, parent_of(path), *rest) for path, *rest in files),
    )
    run("INSERT INTO analyses SELECT digest, nets, is_outfit FROM old_analyses")
    run(f"INSERT INTO edits (kind, picture, style, value) {FORMAT_1_EDITS}")
    database.run_many(
        "INSERT INTO edits (kind, value) VALUES ('source', ?)",
        [(json.dumps(folder),) for folder in json.loads(settings.get("sources", "[]"))],
    )
    run("DELETE FROM settings WHERE key != 'folder'")
    if "edition" in settings:
        database.set_setting("edition", settings["edition"])
    _carry_fit(database, database.folder / "fits" / settings.get("fit", "none"))
    _carry_outfits(database, "NOT EXISTS (SELECT 1 FROM outfits WHERE picture = digest AND "
                   "outfits.nets = old_analyses.nets)")  # fmt: skip
    for table in ("old_files", "old_analyses", "photos", "style_names", "marks"):
        run(f"DROP TABLE {table}")


def _carry_fit(database: Database, folder: Path) -> None:
    """Publish format 1's fit. What is damaged is left for the next scan or fit to make again."""
    try:
        model = read_model_folder(folder)
        put_model(database, model)
        digests, theta, word_bits, looks, original = (
            np.load(folder / f"{name}.npy")
            for name in ("digests", "theta", "said", "looks", "original")
        )
        ranks = folder / "rank.npy"  # 0.1.0 wrote none, so its copies are yet to be compared
        rank = np.load(ranks) if ranks.exists() else Copies.unknown(len(digests)).rank
    except UNPARSABLE:
        return
    # The fit's outfits get the first ids, so that the rest count as later ones.
    fitted = json.dumps(digests.astype(str).tolist())
    is_fitted = "nets = ? AND digest IN (SELECT value FROM json_each(?))"
    _carry_outfits(database, is_fitted, model.nets, fitted)
    features = Features(word_bits, looks, Pieces.whole(len(digests)))
    publish(database, Fit(model, digests, theta, theta, features, Copies(original, rank)))


def _carry_outfits(database: Database, condition: str, *values: str) -> None:
    """Copy format 1's outfits that meet an SQL condition into `outfits` and `pieces`."""
    last = database.value("SELECT coalesce(max(id), 0) FROM outfits")
    database.rows(
        "INSERT INTO outfits SELECT NULL, digest, nets, probabilities, look, wearer, mask "
        f"FROM old_analyses WHERE is_outfit AND {condition}",
        *values,
    )
    database.rows(
        "INSERT INTO pieces SELECT outfits.id, row_number() OVER (PARTITION BY outfits.id ORDER BY "
        "piece.id) - 1, piece.key, piece.value FROM outfits "
        "CROSS JOIN old_analyses AS old ON (old.nets, digest) = (outfits.nets, picture), "
        "json_each(old.swatches) AS piece WHERE outfits.id > ?",
        last,
    )


def _from_format_2(database: Database) -> None:
    for statement in schema.SINCE_FORMAT_3:
        database.rows(statement)
    # Earlier formats knew fewer file types, and took a lack of memory for damage.
    database.rows("UPDATE files SET modified = ? WHERE problem NOT NULL", TRY_AGAIN)


def _from_format_3(database: Database) -> None:
    """Make room for pieces' areas and mixtures. The fit reads none, so each outfit is one piece."""
    for statement in schema.SINCE_FORMAT_4:
        database.rows(statement)
    if not (extent := extent_of(database)):
        return
    folder, pieces = database.folder / "fits" / extent.folder, Pieces.whole(extent.rows)
    if (folder / "theta").exists():  # a damaged fit is made again when it is opened
        with writing_to(database.folder):
            write_rows(folder / "worn", 0, pieces.worn)
            write_rows(folder / "piece_vectors", 0, pieces.vectors)
            write_rows(folder / "piece_areas", 0, pieces.areas.astype("<f4"))
            write_rows(folder / "piece_theta", 0, np.fromfile(folder / "theta", np.uint8))


_STEPS: dict[int, Callable[[Database], None]] = {
    1: _from_format_1,
    2: _from_format_2,
    3: _from_format_3,
}
