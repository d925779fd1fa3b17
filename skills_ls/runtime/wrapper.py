"""The `<skill_content>` wrapper: writing it so nothing can forge it, and finding it again."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skills_ls.index.summary import fingerprint
from skills_ls.text.escape import printable, xml_attribute, xml_text

_OWN_TAG = re.compile(r"<(?=\s*+/?\s*+skill_(?:content|resources))", re.IGNORECASE)
_OPENING = re.compile(
    r'<skill_content name="([^"<>]*+)" source="([0-9a-f]++)" digest="([0-9a-f]++)">'
)
_CLOSING = "</skill_content>"


class Copy(NamedTuple):
    name: str
    source: str
    digest: str
    text: str


def wrap(
    name: str, source: str, parts: Sequence[str], resources: Sequence[str], unlisted: str
) -> tuple[str, str]:
    """The wrapper and its digest. `unlisted` says how many files a capped list leaves out."""
    parts = [defuse(part) for part in parts]
    if resources or unlisted:
        lines = [f"<file>{xml_text(path)}</file>" for path in resources]
        if unlisted:
            lines.append(f"<omitted>{unlisted} more not listed</omitted>")
        parts.append("\n".join(["<skill_resources>", *lines, "</skill_resources>"]))
    inner = "\n" + "\n\n".join(filter(None, parts)) + "\n"
    digest = _digest(source, inner)
    opening = f'<skill_content name="{xml_attribute(name)}" source="{source}" digest="{digest}">'
    return opening + inner + _CLOSING, digest


def pointer(name: str, digest: str) -> str:
    """What a model gets in place of a second copy."""
    return (
        f'The skill "{xml_attribute(name)}" is already in this conversation, with the digest '
        f"{digest}. Follow that copy."
    )


def whereabouts(directory: str) -> str:
    return (
        f"Skill directory: {defuse(printable(directory))}\n"
        "Resolve this skill's relative paths from that directory."
    )


def defuse(text: str) -> str:
    """`text` unchanged, except that our own tags in it are no longer tags."""
    return _OWN_TAG.sub("&lt;", text)


def whole_copies(text: str) -> Iterator[Copy]:
    """The wrappers in `text` whose content still matches their digest."""
    for piece in text.split(_CLOSING)[:-1]:
        opening = _OPENING.match(piece, max(piece.rfind("<skill_content "), 0))
        if opening and _digest(opening[2], piece[opening.end() :]) == opening[3]:
            whole = piece[opening.start() :] + _CLOSING
            yield Copy(html.unescape(opening[1]), opening[2], opening[3], whole)


def _digest(source: str, inner: str) -> str:
    return fingerprint((source + inner).encode(errors="replace"))
