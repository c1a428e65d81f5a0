"""The `stylekit` command."""
