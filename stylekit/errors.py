"""Errors whose message is written for the user."""


class StylekitError(Exception):
    """A problem that the user can put right. Commands and pages show its message as it is."""


class UnreadablePhotoError(StylekitError):
    """A file that cannot be read as a photo. The message is the reason."""


class TransientReadError(UnreadablePhotoError):
    """A failure of the machine or the drive to read a photo, which is therefore tried again."""


class UnwritableError(StylekitError):
    """A failure to write, because the store is read-only or its disk is full."""


class DamagedError(StylekitError):
    """A file of the store that is cut off, missing or not what we wrote."""


class DamagedFitError(DamagedError):
    """Damage to a fit's files only, which can be made again from the database."""


class AmbiguousTableError(StylekitError):
    """A table that can be read in several ways. `option` takes one of the keys of `answers`."""

    def __init__(self, question: str, option: str, answers: dict[str, str]) -> None:
        super().__init__(f"{question} Give --{option} {' or '.join(answers)}. Nothing was changed.")
        self.question, self.option, self.answers = question, option, answers


class DepartmentNeededError(StylekitError):
    """Pieces of several departments, which no outfit may mix. One of `departments` is wanted."""

    def __init__(self, departments: list[str]) -> None:
        super().__init__(f"Choose a department first: {', '.join(departments)}.")
        self.departments = departments
