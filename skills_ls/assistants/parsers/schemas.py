"""Which unquoted scalars each parser takes for something other than text."""

import re
from typing import Literal

from skills_ls.assistants.parsers.tree import Scalar, Table, Value

Kind = Literal["text", "null", "boolean", "number", "date", "list", "mapping"]

_NULL = "~|null|Null|NULL|"
_BOOLEAN = "true|True|TRUE|false|False|FALSE"
_INFINITE = r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
_EXPONENT = r"(?:[eE][-+]?\d++)?"
_BASE_60 = r"(?::[0-5]?\d)++"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]++)\d\d?:\d\d:\d\d(?:\.\d*+)?"
    r"(?:[ \t]*+(?:Z|[-+]\d\d?(?::\d\d)?))?"
)


class Schema:
    def __init__(self, *numbers: str, boolean: str = _BOOLEAN, date: str = _DATE) -> None:
        number = "|".join((*numbers, _INFINITE))
        self._pattern = f"(?P<null>{_NULL})|(?P<boolean>{boolean})|(?P<number>{number})|{date}"

    def kind(self, value: Value) -> Kind:
        if not isinstance(value, Scalar):
            return "mapping" if isinstance(value, Table) else "list"
        text = value.text
        # Few values get past this, so the patterns are seldom even compiled.
        if not value.plain or (text[:1].isalpha() and (len(text) > len("false") or "-" in text)):
            return "text"
        match = re.fullmatch(self._pattern, text, re.ASCII)
        return _KINDS[match.lastgroup] if match else "text"


_KINDS: dict[str | None, Kind] = {
    "null": "null",
    "boolean": "boolean",
    "number": "number",
    None: "date",
}

CORE = Schema(rf"[-+]?(?:\d++(?:\.\d*+)?|\.\d++){_EXPONENT}|0o[0-7]++|0x[\da-fA-F]++", date="(?!)")
SERDE = Schema(
    rf"(?![-+]?0\d++$)[-+]?(?:\d++(?:\.\d*+)?|\.\d++){_EXPONENT}",
    r"[-+]?0(?:b[01]++|o[0-7]++|x[\da-fA-F]++)",
    date="(?!)",
)
JS_YAML_4 = Schema(
    rf"(?:[-+]?\d++(?:\.\d*+)?|\.\d++){_EXPONENT}",
    r"[-+]?0(?:b[01]++|o[0-7]++|x[\da-fA-F]++)",
)
JS_YAML_3 = Schema(
    rf"(?:[-+]?(?:0|[1-9][\d_]*+)(?:\.[\d_]*+)?|\.[\d_]++){_EXPONENT}(?<!_)",
    r"[-+]?0(?:b[01_]++|[0-7_]++|x[\da-fA-F_]++)(?<!_)",
    rf"[-+]?(?:[1-9][\d_]*+{_BASE_60}|\d[\d_]*+{_BASE_60}\.[\d_]*+(?<!_))",
)
PYYAML = Schema(
    r"(?:[-+]?\d[\d_]*+\.[\d_]*+|\.\d[\d_]*+)(?:[eE][-+]\d++)?",
    r"[-+]?(?:0b[01_]++|0[0-7_]*+|0x[\da-fA-F_]++|[1-9][\d_]*+)",
    rf"[-+]?(?:[1-9][\d_]*+{_BASE_60}|\d[\d_]*+{_BASE_60}\.[\d_]*+)",
    boolean=_BOOLEAN + "|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF",
)
