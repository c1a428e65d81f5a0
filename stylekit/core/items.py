"""The name of one piece of one photo, by which an outfit that is put together refers to it."""

from typing import NamedTuple


class ItemKey(NamedTuple):
    """What names an item for good, in addresses and in the store."""

    collection: str  # its name; "" for an upload
    digest: str
    region: str
