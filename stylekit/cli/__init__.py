"""The `stylekit` command."""

import shlex
import sys

from stylekit.cli.commands import program
from stylekit.cli.terminal import say
from stylekit.errors import DepartmentNeededError, StylekitError
from stylekit.store import removed


def main() -> None:
    """Run the command. An error that the user can mend is printed as one line."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        removed.delete_due()
        program()
    except DepartmentNeededError as error:
        example = shlex.quote(error.departments[0])
        say(f"Error: {error} No outfit mixes them. For example, add --department {example}.")
        sys.exit(1)
    except (StylekitError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
