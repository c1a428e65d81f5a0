"""The tables of a collection's database. docs/format.md explains them."""

FORMAT_VERSION = 4

THUMBNAILS = """CREATE TABLE thumbnails (
    digest TEXT PRIMARY KEY, checksum INTEGER NOT NULL, jpeg BLOB NOT NULL
)"""
SETTINGS = "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)"

_NOW = "CAST(strftime('%s') AS INTEGER)"
_ARRIVED = "UPDATE pictures SET gone_since = NULL WHERE digest = new.picture;"
_LEFT = f"""UPDATE pictures SET gone_since = {_NOW} WHERE digest = old.picture
    AND NOT EXISTS (SELECT 1 FROM files WHERE picture = old.picture);"""

SINCE_FORMAT_2 = (
    """CREATE TABLE files (
        path BLOB PRIMARY KEY, folder BLOB NOT NULL, size INTEGER NOT NULL,
        modified INTEGER NOT NULL, scan INTEGER NOT NULL, picture TEXT, taken TEXT, problem TEXT
    ) WITHOUT ROWID""",
    "CREATE INDEX files_by_folder ON files (folder, size, modified)",
    "CREATE INDEX files_by_picture ON files (picture)",
    "CREATE INDEX files_with_problems ON files (path) WHERE problem NOT NULL",
    f"""CREATE TABLE pictures (
        digest TEXT PRIMARY KEY, size INTEGER NOT NULL, taken TEXT, pixels TEXT, rendering TEXT,
        gone_since INTEGER DEFAULT ({_NOW})
    ) WITHOUT ROWID""",
    "CREATE INDEX pictures_by_size ON pictures (size)",
    "CREATE INDEX pictures_by_pixels ON pictures (pixels) WHERE pixels NOT NULL",
    "CREATE INDEX pictures_gone ON pictures (gone_since) WHERE gone_since NOT NULL",
    f"CREATE TRIGGER file_added AFTER INSERT ON files BEGIN {_ARRIVED} END",
    f"CREATE TRIGGER file_changed AFTER UPDATE OF picture ON files BEGIN {_ARRIVED} {_LEFT} END",
    f"CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN {_LEFT} END",
    """CREATE TABLE analyses (
        picture TEXT NOT NULL, nets TEXT NOT NULL, outfits INTEGER NOT NULL,
        PRIMARY KEY (picture, nets)
    ) WITHOUT ROWID""",
    "CREATE INDEX analyses_without_outfits ON analyses (nets) WHERE outfits = 0",
    """CREATE TABLE outfits (
        id INTEGER PRIMARY KEY AUTOINCREMENT, picture TEXT NOT NULL, nets TEXT NOT NULL,
        probabilities BLOB NOT NULL, look BLOB NOT NULL, wearer TEXT NOT NULL, mask BLOB NOT NULL,
        FOREIGN KEY (picture, nets) REFERENCES analyses ON DELETE CASCADE
    )""",
    "CREATE INDEX outfits_by_picture ON outfits (picture, nets)",
    """CREATE TABLE pieces (
        outfit INTEGER NOT NULL REFERENCES outfits ON DELETE CASCADE, number INTEGER NOT NULL,
        region TEXT NOT NULL, swatches TEXT NOT NULL, PRIMARY KEY (outfit, number)
    ) WITHOUT ROWID""",
    """CREATE TABLE copies (
        picture TEXT PRIMARY KEY, original TEXT NOT NULL, rank INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE TABLE model (id INTEGER PRIMARY KEY CHECK (id = 1), safetensors BLOB NOT NULL)",
    """CREATE TABLE edits (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, picture TEXT, style INTEGER, value TEXT
    )""",
    "CREATE INDEX edits_by_kind ON edits (kind)",
    "CREATE INDEX edits_by_picture ON edits (picture, kind)",
)

SINCE_FORMAT_3 = (
    "ALTER TABLE pieces ADD COLUMN vector BLOB",
    "ALTER TABLE outfits ADD COLUMN turn INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE outfits ADD COLUMN others TEXT NOT NULL DEFAULT '[]'",
)

SINCE_FORMAT_4 = ("ALTER TABLE pieces ADD COLUMN area INTEGER",)

TABLES = (SETTINGS, THUMBNAILS, *SINCE_FORMAT_2, *SINCE_FORMAT_3, *SINCE_FORMAT_4)
