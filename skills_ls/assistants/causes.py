"""The kinds of thing that make an assistant drop or misread a skill."""

from enum import Enum, auto


class Cause(Enum):
    """A finding names the reasons that it explains, and `assistant-differs` reports the rest."""

    FILE_TOO_LARGE = auto()
    NOT_UTF8 = auto()
    BYTE_ORDER_MARK = auto()
    FILE_NAME_CASE = auto()

    NO_FRONTMATTER = auto()
    TEXT_BEFORE_FRONTMATTER = auto()
    UNCLOSED_FRONTMATTER = auto()
    EARLY_END = auto()
    INVALID_YAML = auto()
    UNQUOTED_VALUE = auto()
    CUT_BY_COMMENT = auto()

    DUPLICATE_KEY = auto()
    MISSPELT_KEY = auto()
    UNKNOWN_KEY = auto()
    IGNORED_KEY = auto()
    WRONG_TYPE = auto()

    NO_NAME = auto()
    INVALID_NAME = auto()
    NAME_UNLIKE_FOLDER = auto()
    RESERVED_NAME = auto()
    LONG_NAME = auto()
    NO_DESCRIPTION = auto()
    LONG_DESCRIPTION = auto()
    LONG_COMPATIBILITY = auto()
    NO_BODY = auto()

    NOT_DISCOVERED = auto()
    SHADOWED = auto()
    SWITCHED_OFF = auto()
    HIDDEN_ON_PURPOSE = auto()
    """The author asked for it, so it is no fault."""
    QUIRK = auto()
    """A habit of this one assistant, which only the reason's message describes."""


MISSING = {"name": Cause.NO_NAME, "description": Cause.NO_DESCRIPTION}
TOO_LONG = {
    "name": Cause.LONG_NAME,
    "description": Cause.LONG_DESCRIPTION,
    "compatibility": Cause.LONG_COMPATIBILITY,
}
