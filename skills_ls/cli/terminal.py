"""Colour, widths, progress and safe printing."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from typing import TextIO

from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within, relative

Paint = Callable[[str, str], str]
"""Takes a style's name and a text."""

_STYLES = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "hint": "1;34",
    "good": "32",
    "bold": "1",
    "dim": "2",
}
_STEERING = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PROGRESS_DELAY, _PROGRESS_INTERVAL = 0.5, 0.1


def painter(stream: TextIO) -> Paint:
    variables = os.environ
    # The old Windows console shows the codes; Windows Terminal and editors set one of these.
    understands = os.name != "nt" or {"WT_SESSION", "TERM", "TERM_PROGRAM"} & variables.keys()
    is_colour_terminal = stream.isatty() and understands and variables.get("TERM") != "dumb"
    if variables.get("NO_COLOR") or not (variables.get("FORCE_COLOR") or is_colour_terminal):
        return lambda style, text: text
    return lambda style, text: f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def complain(message: str, level: str = "error") -> None:
    label = "note" if level == "info" else level
    print(for_log(f"{painter(sys.stderr)(level, label)}: {printable(message)}"), file=sys.stderr)


def print_json(value: object) -> None:
    written = json.dumps(value, ensure_ascii=False, indent=2)
    print(_STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", written))


def without_controls(text: str) -> str:
    """Several lines of a skill's text, unable to steer a terminal."""
    return _CONTROLS.sub(lambda found: printable(found[0]), text.replace("\r\n", "\n"))


def show(text: str) -> None:
    """Print a report that may hold a skill's text."""
    print(for_log(text))


def for_log(report: str) -> str:
    """GitHub Actions takes `::` at a line's start, and `##[` anywhere, for a command."""
    return re.sub(r"(?m)^(\s*:)(?=:)", r"\1 ", report).replace("##[", "## [")


def shown_path(path: str) -> str:
    """Relative to the current directory where it lies below it."""
    here = os.getcwd()
    return relative(path, here) if is_within(path, here) else path


def width(text: str) -> int:
    """In terminal cells, of which a Korean syllable takes two."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # 17 ms of every start, though most output is ASCII

    cells = wcswidth(text)
    return cells if cells >= 0 else len(text)  # it has no answer for a control character


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def clip(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    text = text[:cells]
    while text and width(text) >= cells:
        text = text[:-1]
    return f"{text}…"


def wrap(text: str, cells: int, first: str = "", rest: str = "") -> list[str]:
    """At blanks only, so that a name or a path stays whole. `first` and `rest` start the lines."""
    import wcwidth  # as in `width`; `check` wraps nothing

    return wcwidth.wrap(
        text,
        cells,
        initial_indent=first,
        subsequent_indent=rest,
        line_break="ascii",
        break_long_words=False,
        break_on_hyphens=False,
    )


class Progress:
    """A line on a terminal's standard error, shown only once the work has taken a while."""

    def __init__(self) -> None:
        self._next = time.monotonic() + _PROGRESS_DELAY if sys.stderr.isatty() else float("inf")
        self._shown = 0

    def show(self, text: str) -> None:
        if (now := time.monotonic()) >= self._next:
            self._next = now + _PROGRESS_INTERVAL
            print(f"\r{text:{self._shown}}", end="", file=sys.stderr, flush=True)
            self._shown = max(self._shown, len(text))

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print(f"\r{'':{self._shown}}\r", end="", file=sys.stderr, flush=True)
