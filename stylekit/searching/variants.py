"""Chooses which of a product's rows in the table, such as its sizes, a sentence is judged by."""

from collections.abc import Iterable

import numpy as np

from stylekit.core.ranking import Flags, Rows
from stylekit.filters.conditions import Condition
from stylekit.filters.fields import ColumnField, field_called
from stylekit.lookbook import Lookbook
from stylekit.searching.requirements import Requirement, Term


class Variants:
    """For each outfit, the row that meets most of a sentence's conditions on the table.

    One row must meet them all, or "XL under 92" would find a product whose XL costs 95.
    """

    def __init__(self, lookbook: Lookbook, requirements: Iterable[Requirement]) -> None:
        self._lookbook, self._met = lookbook, dict[Condition, Flags]()
        met = [self._entries_meeting(r) for r in requirements if any(map(is_cell, r.conditions))]
        # For each entry of the collection, how many requirements it meets. None if none is asked.
        self.points: Rows | None = np.sum(met, 0) if met else None
        self._best = None if self.points is None else lookbook.files.best_entries(self.points)

    def meeting(self, condition: Condition) -> Flags:
        """Flag the outfits whose chosen row meets one of the sentence's conditions."""
        return np.append(self._cells_meeting(condition), False)[self._best]

    def _entries_meeting(self, requirement: Requirement) -> Flags:
        by_option = (
            [
                self._cells_meeting(t)
                for t in option.terms
                if isinstance(t, Condition) and is_cell(t)
            ]
            for option in requirement.alternatives
        )
        met = np.any([np.all(terms, 0) for terms in by_option if terms], 0)
        return met == requirement.is_wanted

    def _cells_meeting(self, condition: Condition) -> Flags:
        if condition not in self._met:
            book = self._lookbook
            self._met[condition] = field_called(condition.field).meets(book, condition, "")
        return self._met[condition]


def is_cell(term: Term) -> bool:
    """Tell whether a term is a condition on a column of the table."""
    return isinstance(term, Condition) and isinstance(field_called(term.field), ColumnField)
