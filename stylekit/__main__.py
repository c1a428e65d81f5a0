"""`python -m stylekit` is the `stylekit` command."""

from stylekit.cli.commands import main

main()
