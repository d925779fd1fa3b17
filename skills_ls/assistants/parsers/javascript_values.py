"""What JavaScript makes of the values that a YAML parser hands it."""

import math
from contextlib import suppress

from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import Table, Value

_WHOLE_DIGITS = 1e21
"""From here on JavaScript writes a number with an exponent."""
_WHITESPACE = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def as_string(value: Value) -> str:
    """`String(value)`, by which `1.10` is "1.1" and a list is joined with commas. Null is empty."""
    if isinstance(value, Table):
        return "[object Object]"
    if isinstance(value, list):
        return ",".join(map(as_string, value))
    kind = CORE.kind(value)
    if kind == "number":
        return _number(value.text)
    return {"null": "", "boolean": value.text.lower()}.get(kind, value.text)


def real_boolean(value: Value) -> bool | None:
    """An unquoted `true` or `false`."""
    return as_string(value) == "true" if CORE.kind(value) == "boolean" else None


def trimmed(text: str) -> str:
    """`text` without the blanks that JavaScript trims, which are not Python's."""
    return text.strip(_WHITESPACE)


def length(text: str) -> int:
    """In UTF-16 units, of which an emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def sliced(text: str, units: int) -> str:
    """The start of `text`. Half an emoji becomes U+FFFD, as it does on its way to a model."""
    return text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "replace")


def _number(text: str) -> str:
    with suppress(ValueError, OverflowError):
        number = float(int(text, 0) if text[1:2] in ("x", "o") else text)
        if math.isfinite(number):
            is_whole = number.is_integer() and abs(number) < _WHOLE_DIGITS
            return str(int(number) if is_whole else number)
    if text.lower() == ".nan":
        return "NaN"
    return "-Infinity" if text[0] == "-" else "Infinity"
