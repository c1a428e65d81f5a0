"""Values that show as pictures in a notebook."""

from collections.abc import Callable
from typing import Any, Self

_DRAW = "_draw"


class NotebookDisplay:
    """A mixin that lets a frozen value show as HTML in a notebook.

    The drawing function is not a field of the value, so it is not compared, copied or pickled.
    """

    def drawn_by(self, draw: Callable[[Self], str]) -> Self:
        """Set the function that turns this value into HTML, and return the value."""
        vars(self)[_DRAW] = draw
        return self

    def _repr_html_(self) -> str | None:
        return vars(self)[_DRAW](self) if _DRAW in vars(self) else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != _DRAW}
