"""A handler is imported when it is first used, so that the first diagnostics wait for none."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

Handler = Callable[..., Any]


def handler_named(name: str) -> Handler:
    """By its module in this package and its function, as in `features.on_hover`."""
    module, _, function = name.rpartition(".")
    handler: Handler = getattr(import_module(f"skills_ls.lsp.{module}"), function)
    return handler
