"""Tells the names of skills in a file from their look-alikes, and which skill each one means.

Findings, navigation and rename all ask here. `index/resolver.py` does the same for paths.
"""

import os
import re
from collections.abc import Callable, Iterator

from skills_ls.index.lookups import Lookups
from skills_ls.index.owning_plugin import OwningPlugin, plugin_of
from skills_ls.index.snapshot import Skill
from skills_ls.spec.file_names import INSTRUCTION_FILES, is_markdown
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.body import PROSE_BLOCKS, CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.mentions import Mention, find_mentions, find_worded_mentions
from skills_ls.syntax.placeholders import declared_arguments
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed

_HTTP_VERB = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)[ `*]+$")
_PLACE_NOUN = re.compile(
    r"[`*]* (?:endpoint|route|path|page|URL|folder|director(?:y|ies)|dir\b"
    r"|엔드포인트|경로|폴더|디렉[터토]리)"
)
_USED_AS_A_VARIABLE = re.compile(r" ?[.+]?=|->|\[")
_SYSTEM_FOLDERS = ("bin", "dev", "etc", "home", "mnt", "opt", "srv", "tmp", "usr", "var")
_COMMAND_BEFORE = re.compile(
    r"(?i)\b(?:run|runs|running|invoke|invokes|invoking|type|types|call|execute|trigger"
    r"|command|skill):?[ `*]+$"
)
_USE_BEFORE = re.compile(r"(?i)\b(?:use|try)[ `*]+$")
_USED_AS_A_PLACE = re.compile(r"[`*]* (?:for|as|to (?:store|keep|hold|save))\b")
_COMMAND_AFTER = re.compile(
    r"[`*]*[을를]? ?(?:(?:slash )?command|skill|명령|커맨드|스킬|실행|호출|입력)"
)
_ARGUMENT = re.compile(r" [\w<\[\"'-]")
_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_PROSE = re.compile(
    rf'"\w*(?:[dD]escription|[pP]rompt)"\s*:\s*(?:{_JSON_STRING}|\[(?:[\s,]|{_JSON_STRING})*+)'
)


class SkillNames:
    """The mentions of skills in one file."""

    def __init__(self, lookups: Lookups, path: str, document: Document) -> None:
        self._lookups = lookups
        self._path = path
        self._document = document

    def mentions(
        self, span: Span, is_name: Callable[[str], bool] | None = None
    ) -> Iterator[Mention]:
        """Those in `span`, less the look-alikes: routes, paths and variables in code."""
        of_skills = (each for each in self.candidates(span, is_name) if each.noun != "agent")
        return (each for each in of_skills if not self.is_look_alike(each))

    def candidates(
        self, span: Span, is_name: Callable[[str], bool] | None = None
    ) -> Iterator[Mention]:
        """With agents, and with the look-alikes, which a rule tells last, as that takes a parse."""
        text = self._document.text
        is_known = is_name or (lambda name: self.skill(name) is not None)
        preloaded = list_items(self._document.frontmatter, "skills")
        for item in preloaded:
            if item.span.of(text) == item.text and span.touches(item.span.start):
                yield Mention(item.span, composed(item.text), noun="skill")
        for mention in find_mentions(text, span, is_known):
            if not any(item.span == mention.span for item in preloaded):
                yield mention
        if is_markdown(self._path):
            yield from find_worded_mentions(text, span)

    def skill(self, name: str) -> Skill | None:
        """What the name means here: a skill beside this file, its plugin's, its project's, any."""
        lookups, source = self._lookups, self._path
        plugin_name, _, own_name = name.rpartition(":")
        if plugin_name:
            for skill in sorted(lookups.all_named(own_name), key=_library_first):
                plugin = self._plugin_of(skill.identity)
                if plugin and plugin_name in plugin.names:
                    return skill
        named = lookups.all_named(name)
        if len(named) < 2:
            return next(iter(named), None)
        beside = [s for s in named if is_within(source, os.path.dirname(s.placement.directory))]
        beside.sort(key=lambda skill: _shared_length(skill.identity, source), reverse=True)
        folder = lookups.workspace_folder(source)
        in_project = (s for s in named if s.placement.root.scope == "project")
        own = [s for s in in_project if any(p.root.folder == folder for p in s.placements)]
        served = [skill for skill in named if skill.status == "active"]
        return [*beside, *self._in_own_plugin(named), *own, *served, *named][0]

    def _in_own_plugin(self, skills: tuple[Skill, ...]) -> Iterator[Skill]:
        # A repository that is a plugin also has files for those who work on it.
        is_for_developers = f"{os.sep}.claude{os.sep}" in self._path
        if is_for_developers or os.path.basename(self._path) in INSTRUCTION_FILES:
            return
        if own := self._plugin_of(self._path):
            for skill in sorted(skills, key=_library_first):
                if (theirs := self._plugin_of(skill.identity)) and theirs.root == own.root:
                    yield skill

    def _plugin_of(self, path: str) -> OwningPlugin | None:
        return self._lookups.derived(_plugin_of, path)

    def is_look_alike(self, mention: Mention) -> bool:
        if mention.sign == "Skill(" or mention.noun:
            return False
        document, sign = self._document, mention.sign
        text, start, end = document.text, mention.span.start - len(sign), mention.span.end
        before = text[max(document.lines.span_at(start).start, start - 40) : start]
        if sign == "$" and mention.name in declared_arguments(document):
            return True
        if sign == "$" and _USED_AS_A_VARIABLE.match(text, end):
            return True
        if sign == "/" and (_HTTP_VERB.search(before) or _PLACE_NOUN.match(text, end)):
            return True
        if not sign and self._names_an_agent(mention.name):
            return True
        if self._path.endswith(".json"):
            prose = (Span(*found.span()) for found in _JSON_PROSE.finditer(text))
            return ":" not in mention.name and not any(each.touches(start) for each in prose)

        code = document.body.code_at(start) if is_markdown(self._path) else None
        if isinstance(code, CodeBlock):
            is_prose = code.language in PROSE_BLOCKS
            is_quoted = not sign and before.endswith(('"', "'"))
            opens_line = not before.strip(" \t>") and (is_prose or sign == "/")
            if not (opens_line or is_quoted or (is_prose and ":" in mention.name)):
                return True
        elif code and text[code.start : start].strip("` ") and not (sign and ":" in mention.name):
            return True
        if sign == "/" and self._is_a_path(mention.name):
            has_arguments = code is not None and _ARGUMENT.match(text, end)
            is_used = _USE_BEFORE.search(before) and not _USED_AS_A_PLACE.match(text, end)
            is_called = _COMMAND_BEFORE.search(before) or _COMMAND_AFTER.match(text, end)
            return not (has_arguments or is_used or is_called)
        return False

    def _is_a_path(self, name: str) -> bool:
        """Whether `/name` could also be a folder of the system, or start from the project."""
        if name in _SYSTEM_FOLDERS:
            return True
        project = self._lookups.workspace_folder(self._path)
        if project is None or not self._lookups.exists(path := os.path.join(project, name)):
            return False
        return not self._lookups.skill_at(os.path.join(path, SKILL_FILE))

    def _names_an_agent(self, name: str) -> bool:
        """A plugin's agents are written as `plugin:name` too."""
        skill = self.skill(name)
        plugin = self._plugin_of(skill.identity) if skill else None
        agent = f"{name.rpartition(':')[2]}.md"
        return plugin is not None and self._lookups.exists(
            os.path.join(plugin.root, "agents", agent)
        )


def own_name(mention: Mention, text: str) -> Span:
    """The skill's name, without the plugin's before it."""
    start, end = mention.span
    return Span(max(start, text.rfind(":", start, end) + 1), end)


def _plugin_of(lookups: Lookups, path: str) -> OwningPlugin | None:
    return plugin_of(path, lookups)


def _library_first(skill: Skill) -> bool:
    """A sort key: a plugin's source in the workspace goes before its installed copy."""
    return skill.placement.root.scope != "library"


def _shared_length(path: str, other: str) -> int:
    return len(os.path.commonpath([path, other])) if path[:2] == other[:2] else 0
