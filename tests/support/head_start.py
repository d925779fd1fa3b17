"""What each start of the program would build alike, built once for all its forks."""

from contextlib import suppress
from unittest.mock import patch

import attrs
from cattrs.errors import StructureHandlerNotFoundError
from lsprotocol import types

from skills_ls.cli.arguments import build_parser
from skills_ls.lsp import protocol


class HeadStart:
    def __init__(self):
        self._parser = build_parser()
        self._converter = _compiled(protocol._lenient_converter())

    def take(self):
        """Call this only in a fork, so that no run sees what another did to them."""
        patch("skills_ls.cli.main.build_parser", lambda: self._parser).start()
        patch("skills_ls.lsp.protocol._lenient_converter", lambda: self._converter).start()


def _compiled(converter):
    """It compiles code for each type as it meets it, which takes longer than most tests.

    It often empties its own cache of that code, so the code is kept here.
    """
    readers, writers = {}, {}
    converter.register_structure_hook_factory(readers.__contains__, lambda kind: readers[kind])
    converter.register_unstructure_hook_factory(writers.__contains__, lambda kind: writers[kind])
    for kind in filter(attrs.has, types.ALL_TYPES_MAP.values()):
        writers[kind] = converter.get_unstructure_hook(kind)
        with suppress(StructureHandlerNotFoundError):  # lsprotocol cannot read a few of its own
            readers[kind] = converter.get_structure_hook(kind)
    return converter
