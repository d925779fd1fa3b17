"""Completion in frontmatter: keys, values, tools and hooks."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from skills_ls.ide.completion.items import Completion, skill_items
from skills_ls.ide.completion.values import words_within
from skills_ls.ide.files import Files
from skills_ls.ide.hover import field_help
from skills_ls.ide.key_paths import YAML_KEY, word_around, yaml_parents
from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.hooks import EVENTS, HOOK_KEYS, HOOKS, TOOL_EVENTS
from skills_ls.spec.shapes import Object, Text
from skills_ls.spec.tools import TOOLS
from skills_ls.syntax.document import Document
from skills_ls.syntax.quoting import as_scalar
from skills_ls.syntax.shaped import shapes_at
from skills_ls.syntax.tool_lists import TOOL_KEYS
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

_LONE_WORD = re.compile(r"(?P<indent>[ \t]*+(?:- ++)?)[\w-]*+")


def frontmatter_items(
    skill: CheckedSkill, line: Span, offset: int, files: Files
) -> Iterator[Completion]:
    text = skill.document.text
    before, after = text[line.start : offset], text[offset : line.end]
    word = word_around(before, after, offset)
    parents = yaml_parents(skill.document, line, before)
    entry = YAML_KEY.match(before)
    path = [*parents, entry["key"]] if entry else parents

    is_matcher = len(path) == 3 and path[1] in TOOL_EVENTS and path[2] == "matcher"
    top = path[0] if path and path[0] in skill.fields else None
    if top == "skills":
        yield from skill_items(skill, "", word.of(text), word)
    elif is_matcher or top in TOOL_KEYS:
        if text.endswith("Skill(", 0, word.start):
            yield from skill_items(skill, "", word.of(text), word)
        elif before.count("(") <= before.count(")") and not re.search(r" #|\)[\w-]*$", before):
            yield from _values("tool", TOOLS, word, before)
    elif entry and len(path) == 1:
        if typed := re.fullmatch(r"\s*+[\"']?+([^\s#]*)", entry["value"]):
            rest = re.split(r"[\s\"']", after, maxsplit=1)[0]
            value = Span(offset - len(typed[1]), offset + len(rest))
            yield from _field_values(skill, entry["key"], value, before, files)
    elif entry and top == "hooks":
        found = shapes_at(HOOKS, path[1:])
        yield from words_within(found, text, Span(line.start + entry.start("value"), offset))
        choices = (value for each in found if isinstance(each, Text) for value in each.values)
        yield from _values("value", dict.fromkeys(choices, ""), word, before)
    elif _LONE_WORD.fullmatch(before):
        has_colon = text.startswith(":", word.end)
        colon, colon_and_space = ("", "") if has_colon else (":", ": ")
        if parents == ["hooks"]:
            present = re.findall(r"[\r\n] ++(\w++):", _without_word(skill.document, word))
            events = (event for event in EVENTS if event not in present)
            yield from (Completion(e, "event", word, e + colon, "", EVENTS[e]) for e in events)
        elif parents[:1] == ["hooks"]:
            objects = (each for each in shapes_at(HOOKS, parents[1:]) if isinstance(each, Object))
            for key in dict.fromkeys(key for each in objects for key in each.keys):
                written = _gap(word, before) + key + colon_and_space
                yield Completion(key, "key", word, written, "", HOOK_KEYS[key])
        elif word.start == line.start:
            yield from _keys(skill, word, colon_and_space)


def _keys(skill: CheckedSkill, word: Span, colon: str) -> Iterator[Completion]:
    present = re.findall(r"(?<![^\r\n])([\w-]++):", _without_word(skill.document, word).lower())
    for key, field in skill.fields.items():
        if key.lower() not in present:
            detail = "required" if field.required else ""
            yield Completion(key, "key", word, key + colon, detail, field_help(field))


def _without_word(document: Document, word: Span) -> str:
    """The frontmatter without the word being typed."""
    start, end = document.frontmatter.fences.content if document.frontmatter else word
    return document.text[start : word.start] + document.text[word.end : end]


def _field_values(
    skill: CheckedSkill, key: str, word: Span, before: str, files: Files
) -> Iterator[Completion]:
    if key == "name" and skill.kind == "skill":
        name = composed(skill.placement.folder_name)
        is_quoted = skill.document.text[word.start - 1] in "\"'"
        text = _gap(word, before) + (name if is_quoted else as_scalar(name))
        yield Completion(name, "value", word, text, "the folder's name")
    elif key in skill.fields:
        own = dict.fromkeys(files.agents() if key == "agent" else (), "One of your own agents.")
        yield from _values("value", {**skill.fields[key].values, **own}, word, before)


def _values(
    kind: Literal["value", "tool"], meanings: Mapping[str, str], word: Span, before: str
) -> Iterator[Completion]:
    for value, meaning in meanings.items():
        yield Completion(value, kind, word, _gap(word, before) + value, "", meaning)


def _gap(word: Span, before: str) -> str:
    """YAML needs a space after the colon or dash that was just typed."""
    return " " if word.start == word.end and before.endswith((":", "-")) else ""
