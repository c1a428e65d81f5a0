"""Errors whose message is written for the user."""


class StylekitError(Exception):
    """Something the user can put right. The command line and the pages show it as it is."""


class UnreadablePhotoError(StylekitError):
    """A file that cannot be read as a photo. The message is the reason."""


class TransientError(UnreadablePhotoError):
    """The reason lay in the machine or the drive, so the photo is tried again."""


class UnwritableError(StylekitError):
    """The store is read-only, or its disk is full."""


class DamagedError(StylekitError):
    """A file of the store is cut off, missing or not what we wrote."""


class DamagedFitError(DamagedError):
    """Only files that can be made again from the database."""


class AmbiguousError(StylekitError):
    """A table can be read in several ways. `option` takes one of the keys of `answers`."""

    def __init__(self, question: str, option: str, answers: dict[str, str]) -> None:
        super().__init__(f"{question} Give --{option} {' or '.join(answers)}. Nothing was changed.")
        self.question, self.option, self.answers = question, option, answers
