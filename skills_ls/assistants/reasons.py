"""Reasons that several loaders give, worded once."""

from skills_ls.assistants.causes import MISSING, TOO_LONG, Cause
from skills_ls.assistants.model import DroppedError, Reason, Verdict
from skills_ls.assistants.parsers.schemas import CORE, Kind, Schema
from skills_ls.assistants.parsers.tree import NOTHING, Scalar, Table
from skills_ls.text.edits import Span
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
FIELDS_LOST = Reason(
    Cause.QUIRK,
    "altered",
    "the frontmatter is not between two plain `---` lines",
    "Start and end the frontmatter with a line that holds only `---`.",
    loses_every_field=True,
)
UNLISTED = Reason(
    Cause.NO_DESCRIPTION,
    "altered",
    "a skill without a `description` is never shown to the model",
    "Add a `description`.",
    "description",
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
    """Why the field is not a string, if it is not."""
    kind = schema.kind(fields.get(key, NOTHING))
    if kind == "text":
        return None
    return missing(key) if kind == "null" and key in MISSING else mistyped(key, kind)


def unless_filled(fields: Table, key: str, schema: Schema) -> Reason | None:
    return unless_text(fields, key, schema) or (None if text_of(fields, key) else missing(key))


def unless_scalar(fields: Table, key: str) -> Reason | None:
    value = fields.get(key, NOTHING)
    if isinstance(value, Scalar):
        return None
    return mistyped(key, "mapping" if isinstance(value, Table) else "list")


def unless_boolean(fields: Table, key: str) -> Reason | None:
    if key not in fields or CORE.kind(fields[key]) == "boolean":
        return None
    message, remedy = f"`{key}` is neither `true` nor `false`", "Write one of them, without quotes."
    return Reason(Cause.WRONG_TYPE, "dropped", message, remedy, key)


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


def too_many_units(description: str, limit: int, effect: Verdict) -> Reason:
    """For a description past a limit that is counted as JavaScript counts."""
    message = f"`description` is over {limit:,} UTF-16 units, of which an emoji takes two"
    by_units = differs(effect, message, "Shorten it.", "description")
    return too_long("description", description, limit, effect) or by_units


def too_large(text: str, limit: int, in_words: str) -> Reason | None:
    if len(text) * 4 <= limit or len(text.encode(errors="replace")) <= limit:
        return None
    remedy = "Move detail into files that the body links to."
    return differs("dropped", f"the file is larger than {in_words}", remedy)


def early_end(offset: int) -> Reason:
    message = "`---` ends the frontmatter here, even in the middle of a line"
    remedy = "Reword it without three hyphens in a row."
    return Reason(Cause.EARLY_END, "altered", message, remedy, span=Span(offset, offset + 3))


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
