"""What all the lookbooks of a collection share until it is scanned, fitted or taught again."""

from functools import cached_property, partial
from pathlib import Path

import numpy as np

from stylekit.browse.listing import Listing
from stylekit.browse.search import StyleSearch
from stylekit.core.fit import Fit
from stylekit.core.mixtures import leading
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Flags, Rows
from stylekit.errors import StylekitError
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files
from stylekit.store.images import Images
from stylekit.store.pictures import Pictures
from stylekit.store.table import stored_table
from stylekit.styles.scheme import Scheme


class Holdings:
    """`fit` is `found`, with the lessons of `scheme`."""

    def __init__(
        self,
        name: str,
        database: Database,
        images: Images,
        scheme: Scheme,
        found: Fit,
        folder: Path,
    ) -> None:
        self.name, self.database, self.images = name, database, images
        self.scheme, self.found, self.fit = scheme, found, scheme.applied(found)
        self.analyses = Analyses(database, found.model.nets)
        self.listing = Listing(Files(database), found, partial(stored_table, folder))

    @cached_property
    def present(self) -> Flags:
        """A picture that has gone keeps its row for a while, so that it can return at no cost."""
        present = np.ones(len(self.fit.digests), bool)
        present[self.fit.index.rows_of(Pictures(self.database).gone())] = False
        return present

    @cached_property
    def leading(self) -> Rows:
        """The column of each outfit's style, or NO_STYLE."""
        return leading(self.fit.theta)

    def outfit(self, row: int) -> Outfit:
        digest = self.fit.digests[row].decode()
        analysis = self.analyses.get(digest)
        if not analysis:
            raise StylekitError(f"{self.name!r} has changed since it was opened. Look at it again.")
        return self.scheme.outfit(digest, analysis, self.fit.theta[row])

    @cached_property
    def style_search(self) -> StyleSearch:
        theta, folder = self.fit.theta, self.fit.folder
        if self.scheme.restyling.changes_theta:  # the index is of the styles as they were found
            return StyleSearch.exact(theta)
        assert folder
        if not (search := StyleSearch.load(theta, folder)):
            search = StyleSearch.build(theta)
            search.save(folder)
        return search
