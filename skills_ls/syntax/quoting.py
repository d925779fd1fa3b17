"""Writing a string as YAML that every assistant reads back the same."""

import json
import re

from skills_ls.syntax.compose import compose
from skills_ls.syntax.nodes import Scalar
from skills_ls.text.lines import LINE_END

_PLAIN = re.compile(r"[^\W\d_][\w .,()/-]*+(?<! )")
_OTHER_TYPES = frozenset({"true", "false", "yes", "no", "on", "off", "y", "n", "null"})
# Claude Code and Goose end the frontmatter at any `---`, so a third hyphen is among these.
_NEEDS_ESCAPE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-")


def as_scalar(value: str) -> str:
    """`value` on one line, in quotes only if it needs them."""
    is_plain = _PLAIN.fullmatch(value) and value.lower() not in _OTHER_TYPES and "---" not in value
    return value if is_plain else quoted(value)


def quoted(value: str) -> str:
    """`value` on one line, in the quotes that need the fewest escapes."""
    is_simple = value.isprintable() and "'" not in value and "---" not in value
    if is_simple and ('"' in value or "\\" in value):
        return f"'{value}'"
    written = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", written)


def requoted(written: str, value: str) -> str:
    """`value` in quotes, wrapped as it was `written` if every parser would unwrap it alike."""
    _, *others = LINE_END.split(written)
    if others and all(line.startswith(" ") or not line for line in others):
        escaped = written.replace("\\", "\\\\").replace('"', '\\"')
        wrapped = f"'{written}'" if quoted(value).startswith("'") else f'"{escaped}"'
        read = compose(wrapped)
        if isinstance(read, Scalar) and read.value == value and not _NEEDS_ESCAPE.search(value):
            return wrapped
    return quoted(value)
