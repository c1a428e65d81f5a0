"""`python -m stylekit` is the `stylekit` command."""

from stylekit.cli import main

main()
