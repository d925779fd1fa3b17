"""Which rule reports each cause that a profile can give."""

from collections.abc import Mapping

from skills_ls.assistants import Cause

RULES_FOR: Mapping[Cause, tuple[str, ...]] = {
    Cause.FILE_TOO_LARGE: ("file-too-large",),
    Cause.NOT_UTF8: ("not-utf8",),
    Cause.BYTE_ORDER_MARK: ("byte-order-mark",),
    Cause.FILE_NAME_CASE: ("file-name-case",),
    Cause.NO_FRONTMATTER: ("frontmatter-missing",),
    Cause.TEXT_BEFORE_FRONTMATTER: ("frontmatter-not-first",),
    Cause.UNCLOSED_FRONTMATTER: ("frontmatter-unclosed",),
    Cause.EARLY_END: ("assistant-differs",),
    Cause.INVALID_YAML: ("invalid-yaml",),
    Cause.UNQUOTED_VALUE: ("unquoted-value",),
    Cause.CUT_BY_COMMENT: ("value-cut-by-comment",),
    Cause.DUPLICATE_KEY: ("duplicate-key",),
    Cause.MISSPELT_KEY: ("field-misspelt",),
    Cause.UNKNOWN_KEY: ("field-unknown", "field-misspelt"),
    Cause.IGNORED_KEY: ("field-ignored",),
    Cause.WRONG_TYPE: (
        "field-type",
        "field-value",
        "name-invalid",
        "unquoted-value",
        "field-misspelt",
    ),
    Cause.NO_NAME: ("name-missing", "field-misspelt"),
    Cause.INVALID_NAME: ("name-invalid", "name-missing"),
    Cause.NAME_UNLIKE_FOLDER: ("name-mismatch",),
    Cause.RESERVED_NAME: ("name-reserved",),
    Cause.LONG_NAME: ("name-too-long",),
    Cause.NO_DESCRIPTION: ("description-missing", "field-misspelt", "value-cut-by-comment"),
    Cause.LONG_DESCRIPTION: ("description-too-long",),
    Cause.LONG_COMPATIBILITY: ("compatibility-too-long",),
    Cause.NO_BODY: ("body-empty",),
    Cause.NOT_DISCOVERED: ("not-discovered",),
    Cause.SHADOWED: ("shadowed",),
    Cause.QUIRK: ("assistant-differs",),
    Cause.SWITCHED_OFF: (),
    Cause.HIDDEN_ON_PURPOSE: (),
}
"""The cause's own rule comes first. Any others may report the slip that is behind it."""
