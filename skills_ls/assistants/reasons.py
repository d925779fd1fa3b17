"""Reasons that several loaders give, worded once."""

from skills_ls.assistants.causes import MISSING, TOO_LONG, Cause
from skills_ls.assistants.model import DroppedError, Reason, Verdict
from skills_ls.assistants.parsers.schemas import Kind, Schema
from skills_ls.assistants.parsers.tree import NOTHING, Scalar, Table
from skills_ls.text.words import shorten

NO_FRONTMATTER = Reason(
    Cause.NO_FRONTMATTER,
    "dropped",
    "the file does not start with a `---` line",
    "Start the file with `name` and `description` between two `---` lines.",
)
UNCLOSED = Reason(
    Cause.UNCLOSED_FRONTMATTER,
    "dropped",
    "no `---` line closes the frontmatter",
    "End the frontmatter with a line that holds only `---`.",
)
NAME_CHARACTERS = "Use only a-z, 0-9 and single hyphens in the name."


def drop_for(*reasons: Reason | None) -> None:
    """Drop the skill if any of the reasons holds."""
    if any(reasons):
        raise DroppedError(*filter(None, reasons))


def text_of(fields: Table, key: str, schema: Schema | None = None) -> str | None:
    """A field that is text to the schema or, without one, any scalar but null."""
    value = fields.get(key)
    if not isinstance(value, Scalar):
        return None
    if schema:
        return value.text if schema.kind(value) == "text" else None
    return None if value.plain and value.text in ("", "~", "null", "Null", "NULL") else value.text


def unless_text(fields: Table, key: str, schema: Schema) -> Reason | None:
    """Why `name` or `description` is not a string, if it is not."""
    kind = schema.kind(fields.get(key, NOTHING))
    return None if kind == "text" else missing(key) if kind == "null" else mistyped(key, kind)


def unless_filled(fields: Table, key: str, schema: Schema) -> Reason | None:
    return unless_text(fields, key, schema) or (None if text_of(fields, key) else missing(key))


def unless_scalar(fields: Table, key: str) -> Reason | None:
    value = fields.get(key, NOTHING)
    if isinstance(value, Scalar):
        return None
    return mistyped(key, "mapping" if isinstance(value, Table) else "list")


def missing(key: str, effect: Verdict = "dropped") -> Reason:
    remedy = "Add `name`, the same as the folder's." if key == "name" else f"Add a `{key}`."
    return Reason(MISSING[key], effect, f"`{key}` is missing or empty", remedy, key)


def mistyped(key: str, kind: Kind, effect: Verdict = "dropped") -> Reason:
    message = f"YAML reads `{key}` as {'null' if kind == 'null' else f'a {kind}'}, not as text"
    return Reason(Cause.WRONG_TYPE, effect, message, "Write the value as text in quotes.", key)


def not_a_mapping(key: str) -> Reason:
    remedy = "Write indented `key: value` lines under it, or remove it."
    return Reason(Cause.WRONG_TYPE, "dropped", f"`{key}` is not a mapping", remedy, key)


def too_long(key: str, text: str | None, limit: int, effect: Verdict = "dropped") -> Reason | None:
    if text is None or len(text) <= limit:
        return None
    message = f"`{key}` is {len(text):,} characters long, and the limit is {limit:,}"
    return Reason(TOO_LONG[key], effect, message, f"Shorten it to {limit:,} characters.", key)


def bad_name(fault: str, effect: Verdict = "dropped") -> Reason:
    return Reason(Cause.INVALID_NAME, effect, f"`name` {fault}", NAME_CHARACTERS, "name")


def mismatch(folder: str, effect: Verdict) -> Reason:
    message = f"`name` is not the folder's name, `{shorten(folder, 80)}`"
    return Reason(Cause.NAME_UNLIKE_FOLDER, effect, message, "Give both the same name.", "name")


def differs(effect: Verdict, message: str, remedy: str, key: str | None = None) -> Reason:
    return Reason(Cause.QUIRK, effect, message, remedy, key, certain=effect != "unknown")


def undocumented(reason: Reason) -> Reason:
    """The same cause, for an assistant whose answer to it is not known."""
    return reason._replace(effect="unknown", certain=False)
