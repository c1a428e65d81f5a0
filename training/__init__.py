"""Commands that make the files in assets/. See docs/development.md."""
