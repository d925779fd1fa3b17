"""The powers in one file: what kind of code it is, what it depends on, and what it does."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from skills_ls.audit.hidden import invisible_characters, unrendered_markdown
from skills_ls.audit.lines import Language, LineReader, Region
from skills_ls.audit.packages import packages_of
from skills_ls.audit.powers import UNKNOWN_HOST, Power
from skills_ls.syntax.document import Document

# Both file extensions and the languages of code blocks.
_SHELLS = "sh bash zsh fish shell console terminal bats ps1 psm1 powershell pwsh bat cmd command !"
_PROGRAMS = (
    "py python js javascript mjs cjs jsx ts typescript mts tsx rb ruby pl perl php go rs rust java "
    "kt swift c cpp cs csharp lua r jl applescript vbs ipynb"
)
_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(_SHELLS.split(), "shell"),
    **dict.fromkeys(_PROGRAMS.split(), "program"),
}
_CODE: tuple[Language, ...] = ("shell", "program")
_MARKDOWN = ("md", "mdx", "markdown")
_EXECUTABLE_STARTS = (b"\x7fELF", b"MZ", b"\0asm", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe")
_EXECUTABLE_TYPES = "pyc jar whl so dll dylib exe node mcpb dxt scpt"
_FENCE = re.compile(r"(```+|~~~+) *([\w!+#-]*)[^\n`]*$", re.MULTILINE)
_MOST_DEPENDENCIES = 1000


class Content(NamedTuple):
    powers: list[Power]
    is_whole: bool
    """False if some of the file could not be read."""


def powers_of_file(path: str, data: bytes) -> Content:
    """`data` may be only the start of the file."""
    extension = _extension(path)
    language = _language_of(extension, data)
    is_text = b"\0" not in data[:8000]
    is_executable = not is_text and data.startswith(_EXECUTABLE_STARTS)
    if is_executable or extension in _EXECUTABLE_TYPES.split():
        return Content([Power("binary", path)], is_whole=False)
    powers = [Power("script", path)] if language in _CODE else []
    if not is_text:
        return Content(powers, is_whole=False)
    text = data.decode("utf-8-sig", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    document = Document(text)
    powers += invisible_characters(document)
    if extension in _MARKDOWN:
        powers += unrendered_markdown(document)
    powers += _dependencies(posixpath.basename(path), text)
    regions = _regions(text) if extension in _MARKDOWN else [Region(0, len(text), language)]
    reader = LineReader(text, regions)
    powers += reader.powers()
    if any(power.kind == "network" and power.detail != UNKNOWN_HOST for power in powers):
        powers = [power for power in powers if power.detail != UNKNOWN_HOST]
    return Content(powers, reader.is_whole)


def is_script(path: str, data: bytes) -> bool:
    return _language_of(_extension(path), data) in _CODE


def _extension(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def _language_of(extension: str, data: bytes) -> Language:
    if data.startswith(b"#!"):
        return "shell" if re.match(rb"#!.*sh\b", data[:100]) else "program"
    return _LANGUAGES.get(extension, "prose" if extension in (*_MARKDOWN, "txt") else "data")


def _regions(text: str) -> list[Region]:
    """Prose and code blocks. Several times quicker than the parser, and prose is read anyway."""
    regions, start, opening = [], 0, None
    for fence in _FENCE.finditer(text):
        if opening is None:
            regions.append(Region(start, fence.end(), "prose"))
            start, opening = fence.end(), fence
        elif fence[1].startswith(opening[1]) and not fence[2]:
            language = _LANGUAGES.get(opening[2].lower() or "sh", "data")
            regions.append(Region(start, fence.start(), language))
            start, opening = fence.start(), None
    return [*regions, Region(start, len(text), "data" if opening else "prose")]


def _dependencies(name: str, text: str) -> Iterator[Power]:
    """Those that a manifest lists, or a script's own header."""
    listed: list[str] = []
    if name.startswith("requirements") and name.endswith(".txt"):
        listed = re.findall(r"(?m)^[A-Za-z]\S*", text)
    elif name == "package.json":
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            manifest = json.loads(text)
            found = (*manifest.get("dependencies", ()), *manifest.get("devDependencies", ()))
            listed = [each for each in found if isinstance(each, str)]
    elif name == "pyproject.toml" or "# /// script" in text:
        *_, rest = re.split(r"(?m)^(?:# )?dependencies = |\Z", text, maxsplit=1)
        listed = re.findall(r"[\"']([A-Za-z][^\"'\s]*)", rest.partition("]\n")[0])
    for written in listed[:_MOST_DEPENDENCIES]:
        at = text.find(f'"{written}')
        line = text.count("\n", 0, at if at >= 0 else max(text.find(written), 0)) + 1
        yield from (
            Power("install", each, line) for each in packages_of(["pip", "install", written])
        )
