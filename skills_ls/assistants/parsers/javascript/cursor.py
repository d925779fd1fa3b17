"""A place in the YAML, the ways to move on from it, and the refusals that name it."""

import re
from dataclasses import dataclass
from typing import NoReturn

from skills_ls.assistants.parsers.schemas import Schema
from skills_ls.assistants.parsers.tree import PastLimitError, invalid
from skills_ls.spec.limits import FRONTMATTER_DEPTH

BLANKS = re.compile(r"[ \t]*+")
MARKER = re.compile(r"(?:---|\.\.\.)[ \t\n]")
QUOTE_IT = "Put the whole value in quotes."
INDENT_IT = "Indent it with spaces, further than its key."

_GAP = re.compile(r"(?:[ \t\n]++|#.*+)*+")
_SPACES = re.compile(" *+")


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    schema: Schema
    follows_spec: bool = False
    """Wrapped values must be indented and comments spaced, while any character or tag will do."""
    is_js_yaml_3: bool = False
    """Tabs may precede a key, a key may follow a value on its line, and commas may repeat."""
    is_claude_code: bool = False
    """Keys may repeat or merge, and `,`, `]` and `}` stand anywhere."""

    @property
    def is_yaml_package(self) -> bool:
        return self.follows_spec and not self.is_claude_code

    @property
    def is_js_yaml_4(self) -> bool:
        return not (self.follows_spec or self.is_js_yaml_3)


class Cursor:
    def __init__(self, text: str, dialect: Dialect) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        self.text = (text if dialect.is_yaml_package else text.replace("\r", "\n")) + "\n"
        self.dialect = dialect
        self.at = self.line_start = self.depth = 0
        self.indent = self.end_of(_SPACES, 0)
        self.key: str | None = None
        """The top-level key that is being read, for a refusal to name."""

    @property
    def next(self) -> str:
        return self.text[self.at : self.at + 1]

    def end_of(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self.text, start)
        return match.end() if match else start

    def move(self, to: int) -> bool:
        """Go forward; return whether that changed the line."""
        last_break = self.text.rfind("\n", self.at, to)
        self.at = to
        if last_break >= 0:
            self.line_start = last_break + 1
            self.indent = self.end_of(_SPACES, self.line_start) - self.line_start
        return last_break >= 0

    def skip(self) -> bool:
        """Pass blanks and comments; return whether that changed the line."""
        if self.next == "#" and self.dialect.follows_spec and self.text[self.at - 1] not in " \t\n":
            self.refuse("a comment has no space before its `#`", "Put a space before the `#`.")
        return self.move(self.end_of(_GAP, self.at))

    def enter(self) -> int:
        """Open a collection, and return its column."""
        self.depth += 1
        if self.depth > FRONTMATTER_DEPTH:
            raise PastLimitError
        return self.at - self.line_start

    def starts_line(self) -> bool:
        return self.end_of(BLANKS, self.line_start) == self.at

    def is_inside(self, parent: int) -> bool:
        if not self.next or self.at_marker():
            return False
        return self.indent > parent or not self.starts_line()

    def at_marker(self) -> bool:
        return self.at == self.line_start and MARKER.match(self.text, self.at) is not None

    def at_indicator(self, signs: str, *, in_flow: bool = False) -> bool:
        pair = self.text[self.at : self.at + 2]
        ends = " \t\r\n,[]{}" if in_flow else " \t\r\n"
        return len(pair) == 2 and pair[0] in signs and pair[1] in ends

    def at_colon(self) -> bool:
        colon = self.end_of(BLANKS, self.at)
        return self.text[colon : colon + 2] in (": ", ":\t", ":\n", ":\r")

    def refuse_tab(self) -> None:
        if not self.dialect.is_js_yaml_3 and "\t" in self.text[self.line_start : self.at]:
            self.refuse("a line is indented with a tab", "Indent with spaces.")

    def refuse_character(self) -> NoReturn:
        self.refuse("the frontmatter holds a control character", "Remove the character.")

    def refuse_rest(self) -> NoReturn:
        if self.at_marker():
            self.refuse("a marker ends the YAML before the frontmatter ends", "Remove that line.")
        if self.starts_line():
            self.refuse("a line's indentation fits nothing above it", "Line it up, with spaces.")
        if self.next == ":":
            self.refuse("an unquoted value holds `: `", QUOTE_IT)
        self.refuse(f"YAML cannot read a value from `{self.next}` onwards", QUOTE_IT)

    def refuse(self, message: str, remedy: str) -> NoReturn:
        raise invalid(message, remedy, self.key, self.text.count("\n", 0, self.at))
