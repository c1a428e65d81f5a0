"""The `stylekit` command."""

import sys

from stylekit.cli.commands import program
from stylekit.cli.terminal import say
from stylekit.errors import StylekitError
from stylekit.store import removed


def main() -> None:
    """Run the command. An error that the user can mend is printed as one line."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        removed.delete_due()
        program()
    except (StylekitError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
