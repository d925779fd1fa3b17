"""Hover text. A skill's own words appear only in code blocks or escaped."""

import os
import re
from typing import NamedTuple

from skills_ls.assistants import PROFILES
from skills_ls.ide.compatibility import outlooks
from skills_ls.ide.files import Files
from skills_ls.ide.navigation import heading_span
from skills_ls.ide.symbols import FieldKey, FieldValue, FileName, SkillName, Term, symbol_at
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.spec.fields import FIELDS, Field
from skills_ls.syntax.placeholders import VARIABLES
from skills_ls.text.edits import Span
from skills_ls.text.escape import markdown_block, markdown_code, markdown_text, printable
from skills_ls.text.paths import is_within, relative
from skills_ls.text.tokens import estimate_tokens
from skills_ls.text.words import collapse, count, series, shorten

_PREVIEW_LINES = 12
_PREVIEW_LENGTH = 2000


class Hover(NamedTuple):
    span: Span
    text: str


class _Page:
    """Collects the paragraphs of a hover, as Markdown or as plain text."""

    def __init__(self, is_markdown: bool) -> None:
        self.parts: list[str] = []
        self._is_markdown = is_markdown

    def title(self, text: str) -> None:
        self.parts.append(f"**{markdown_code(text)}**" if self._is_markdown else printable(text))

    def ours(self, text: str) -> None:
        self.parts += filter(None, [text if self._is_markdown else without_markup(text)])

    def labelled(self, label: str, theirs: str) -> None:
        shown = markdown_code(theirs) if self._is_markdown else printable(theirs)
        self.parts.append(f"{label}: {shown}")

    def excerpt(self, text: str, language: str = "text") -> None:
        plain = "\n".join(map(printable, text.splitlines()))
        self.parts.append(markdown_block(text, language) if self._is_markdown else plain)

    def table(self, rows: list[tuple[str, ...]]) -> None:
        if self._is_markdown:
            cells = (map(_cell, row) for row in rows)
            lines = [f"| {' | '.join(row)} |" for row in cells]
            lines.insert(1, "|---" * len(rows[0]) + "|")
        else:
            lines = [without_markup(printable(": ".join(filter(None, row)))) for row in rows[1:]]
        self.parts.append("\n".join(lines))


def _cell(message: str) -> str:
    """A message quotes a skill's words in backticks, and those words may hold more."""
    parts = re.split(r"(?<![^\s(])`([^`|]++)`(?![^\s).,;:])", message)
    return "".join(markdown_code(p) if i % 2 else markdown_text(p) for i, p in enumerate(parts))


def without_markup(ours: str) -> str:
    """Our own Markdown, which has nothing but code spans, as plain text."""
    return ours.replace("`", "")


def hover(current: CheckedFile, offset: int, files: Files, is_markdown: bool) -> Hover | None:
    page = _Page(is_markdown)
    match symbol := symbol_at(current, offset, files):
        case FieldKey(_, field) | FieldValue(_, field):
            assert isinstance(current, CheckedSkill)  # no other file has fields
            _field(page, current, field, on_value=isinstance(symbol, FieldValue))
        case Term(_, name, meaning, key):
            page.title(name)
            page.ours(meaning)
            if current.kind == "skill":
                page.ours(f"`{key}`: {support(FIELDS[key])}" if key else _placeholder_support(name))
        case FileName(_, path, anchor):
            _file(page, current, path, anchor, files)
        case SkillName(_, skill):
            page.title(skill.name)
            page.excerpt(shorten(skill.summary.pitch, _PREVIEW_LENGTH))
            page.labelled(f"{skill.placement.root.scope}, {skill.status}", skill.placement.location)
        case None:
            return None
    return Hover(symbol.span, "\n\n".join(page.parts))


def field_help(field: Field) -> str:
    facts = ["Required."] if field.required else []
    if field.max_length:
        facts.append(f"At most {field.max_length:,} characters.")
    if field.values:
        values = series([f"`{value}`" for value in field.values], "or")
        is_closed = field.closed or field.shape == "boolean"
        facts.append(f"One of {values}." if is_closed else f"Such as {values}.")
    return "\n\n".join(filter(None, [field.meaning, " ".join(facts), support(field)]))


def support(field: Field) -> str:
    """Which assistants honour the field, which ignore it, and for which there is no evidence."""
    if field is not FIELDS.get(field.key):  # a command's or an agent's, which has one reader
        return ""
    groups: dict[str, list[str]] = {"Honoured by": [], "Ignored by": [], "Unknown for": []}
    honoured, ignored, unknown = groups.values()
    for profile in PROFILES.values():
        if profile.role != "standard":
            others = ignored if profile.ignores(field.key) else unknown
            (honoured if field.key in profile.fields else others).append(profile.title)
    sentences = [f"{opening} {series(titles)}." for opening, titles in groups.items() if titles]
    return " ".join([*sentences, f"{'In' if field.in_spec else 'Not in'} the specification."])


def _field(page: _Page, skill: CheckedSkill, field: Field, on_value: bool) -> None:
    value = skill.document.field(field.key)
    known = next((v for v in field.values if v.lower() == (value or "").lower()), None)
    if on_value and known:
        page.title(f"{field.key}: {known}")
        page.ours(field.values[known])
        page.ours(support(field))
        return
    page.title(field.key)
    if skill.kind != "skill":
        page.ours(field_help(field))
        return
    if value and field.key == "description":
        limit = field.max_length or 0
        excess = f", {len(value) - limit:,} too many" if len(value) > limit else ""
        extra = ", followed by `when_to_use`" if skill.summary.when_to_use else ""
        page.ours(f"{len(value):,} of {limit:,} characters{excess}. The model sees this{extra}:")
        page.excerpt(shorten(skill.summary.pitch, 2 * _PREVIEW_LENGTH))
    if field.key == "name":
        page.ours(f"{field.meaning} At most {field.max_length} characters.")
        page.table([("Assistant", "Verdict", "Why"), *compatibility_rows(skill)])
    else:
        page.ours(field_help(field))


def compatibility_rows(skill: CheckedSkill) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for profile, prediction, absence in outlooks(skill):
        reasons = [reason.message for reason in prediction.reasons[:1]]
        is_placed = skill.placement.root.scope != "library"
        reasons += [absence.message] if absence and is_placed else []
        is_missed = is_placed and absence and absence.certain and prediction.verdict == "loads"
        verdict = "not found" if is_missed else prediction.verdict
        rows.append((profile.title, verdict, shorten("; ".join(reasons), 200)))
    return rows


def _placeholder_support(name: str) -> str:
    profiles = PROFILES.values()
    if name in VARIABLES:
        titles = [profile.title for profile in profiles if name in (profile.expands or ())]
    else:
        titles = [profile.title for profile in profiles if profile.substitutes_arguments]
    return f"Filled in by {series(['skills-ls', *titles])}."


def _file(page: _Page, current: CheckedFile, path: str, anchor: str, files: Files) -> None:
    directory = _previewed_folder(current, path, files)
    shown = relative(path, directory)
    page.title(f"{shown}#{anchor}" if anchor else shown)
    # A link can name any file of the user's; only the skill's and its project's are previewed.
    is_own = is_within(path, directory) and is_within(files.real_path(path), directory)
    if not is_own or not (text := files.text(path)):
        return
    lines = count(len(text.splitlines()), "line")
    page.ours(f"{lines}, about {count(estimate_tokens(text), 'token')}.")
    start = (heading_span(text, anchor) or Span(0, 0)).start
    preview = text[start : start + _PREVIEW_LENGTH].lstrip("\ufeff").splitlines()[:_PREVIEW_LINES]
    extension = collapse(os.path.splitext(path)[1][1:])
    page.excerpt("\n".join(preview), extension if extension.isalnum() else "text")


def _previewed_folder(current: CheckedFile, path: str, files: Files) -> str:
    """The skill's folder or, for a file of the project that keeps the skill, the project's."""
    resolver = current.resolver
    own = resolver.skill or os.path.dirname(resolver.file)
    if not current.home_project or (resolver.skill and is_within(path, own)):
        return own
    # A project's hidden files, such as `.env`, may hold secrets.
    if any(os.path.basename(each).startswith(".") for each in (path, files.real_path(path))):
        return own
    return next((top for top in resolver.projects if is_within(path, top)), own)
