"""Tables name their functions and classes, so that a door imports only those that it uses."""

from importlib import import_module
from typing import Any


def defined_in(package: str, where: str) -> Any:
    """`package` lies below `skills_ls`. `where` is a module and a name, as in `search.Search`."""
    module, _, name = where.rpartition(".")
    return getattr(import_module(f"skills_ls.{package}.{module}"), name)
