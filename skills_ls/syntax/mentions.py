"""The `/name` and `$name` mentions of skills in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.text.edits import Span
from skills_ls.text.words import composed

_MENTION = re.compile(
    r"[/$](?<![^\s(\[{`\"'*_|>,“\ufeff].)(?<!>/)"
    r"([^\W_][\w-]*+(?::[^\W_][\w-]*+)*+)(?![/=]|\.\w)"
)


class Mention(NamedTuple):
    span: Span
    """The name, without its `/` or `$`."""
    name: str


def find_mentions(text: str, span: Span) -> Iterator[Mention]:
    """Each `/name` and `$name` that stands alone: not part of a path, a URL or a closing tag."""
    for found in _MENTION.finditer(text, *span):
        is_glob = text.endswith("*", 0, found.start()) and not text.startswith("*", found.end())
        if is_glob or text.endswith("](", 0, found.start()):
            continue
        name = found[1].rstrip("_")
        # Korean writes a particle straight after the name: "/pdf를".
        if not name.isascii() and (stem := re.fullmatch(r"([!-~]*[a-z0-9])[가-힣]{1,4}", name)):
            name = stem[1]
        yield Mention(Span(found.start(1), found.start(1) + len(name)), composed(name))
