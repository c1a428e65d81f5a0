"""Commands that make the files in assets/. See docs/training.md."""
