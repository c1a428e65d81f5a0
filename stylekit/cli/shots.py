"""The command that lists, parts and joins the shots of products and bursts."""

import json
from typing import Annotated

from typer import Argument, Option

from stylekit.cli.lessons import NameArgument
from stylekit.cli.search import JsonOption, WhereOption
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.errors import StylekitError


def shots(
    name: NameArgument,
    photos: Annotated[list[str] | None, Argument(help="Paths, as export gives them.")] = None,
    join: Annotated[bool, Option("--join", help="Count the photos as one.")] = False,
    part: Annotated[bool, Option("--part", help="Make each photo count by itself.")] = False,
    reset: Annotated[bool, Option("--reset", help="Undo their parting and joining.")] = False,
    folders: Annotated[
        bool | None, Option("--folders/--no-folders", help="Each folder is one product.")
    ] = None,
    where: WhereOption = None,
    as_json: JsonOption = False,
) -> None:
    """List each product or burst that has several shots, with the one that is shown first."""
    collection = Collection(name)
    selection = collection.select(where or [])
    if [join, part, reset].count(True) != bool(photos):
        raise StylekitError("Give photos with one of --join, --part and --reset.")
    if join:
        collection.join_shots(photos or [])
    elif photos:
        collection.part_shots(photos, on=part)
    if folders is not None:
        collection.set_product_folders(folders)
    for paths in collection.lookbook(selection).files.shot_paths():
        if as_json:
            print(json.dumps({"path": paths[0], "shots": paths}))
        else:
            show(*paths)
    say(f"{collection.name}: {collection.tally()}.")
