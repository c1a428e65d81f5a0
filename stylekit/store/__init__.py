"""What is on disk: SQLite and array files. docs/format.md describes them."""
