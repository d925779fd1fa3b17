"""Whether the body expects a path to be in the skill's folder.

`roles.py` says what each mention is for. This weighs those roles against the folder's content: the
less a path looks like one of the skill's own, the more the text has to say.
"""

import posixpath
import re
from functools import cached_property

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.fences import Pairing, pair_fences
from skills_ls.rules.bundle.paths import STANDARD_FOLDERS, without_link_text
from skills_ls.rules.bundle.roles import PathMention, Role
from skills_ls.syntax.references import PathReference
from skills_ls.text.words import composed

# Usual in skills, though the specification does not name them.
USUAL_FOLDERS = ("examples", "templates", "resources")
# A project is as likely to have these as a skill is.
_PROJECT_FOLDERS = frozenset(
    {"src", "lib", "app", "docs", "test", "tests", "config", "data", "output", "public", "agents"}
)
RUNTIME_DATA = (".log", ".jsonl", ".db", ".sqlite", ".lock", ".pid", ".tmp", ".bak", ".env")
_MENTIONS_IN_A_GUIDE = 5
_REAL_PER_MISSING = 4
_MOST_MENTIONS_READ = 20

_PATTERN_SIGNS = r"[{}<>$*\[\]|…]|\.\.\."
_NUMBER_STAND_IN = r"YYYY|(?<![A-Z])(?:NN+|XX+)(?![A-Z])|[a-z_-]N\."
_NAME_STAND_IN = (
    r"(?i)path[-_/]to[-_/]|(?:^|/)(?:(?:your|my|some)[-_]"
    r"|(?:foo|bar|baz|xxx|name|topic|file[-_]?name|(?:script|skill|topic)[-_]name)\.)"
)
_HOST = r"www\.|[\w.@-]+\.(?:com|org|net|io|dev|ai|kr)(?:/|$)"
_WORKS_ELSEWHERE = (
    r"\b(?:[Ff]rom|[Ii]n|[Aa]t|to) (?:inside )?(?:the |that |your )?"
    r"(?:(?:repo|repository|project|workspace)(?:'s)? root|root of|clone)"
    r"|git clone |(?:저장소|프로젝트) 루트"
)

_USED: frozenset[Role] = frozenset({"run", "read", "listed"})
_ANY: frozenset[Role] = _USED | {"named"}
_NONE: frozenset[Role] = frozenset()


class ExpectedFiles:
    """Lives for one run of a rule, and finds out what it needs of the whole body only once."""

    def __init__(self, skill: CheckedSkill) -> None:
        self._skill = skill
        self._bundle = skill.bundle

    def mentions(self, references: list[PathReference]) -> list[PathReference]:
        """The mentions of one path that mean a bundled file, the surest first; or none."""
        path = references[0].path
        is_explicit = any(found.is_link or found.is_prefixed for found in references)
        # Most paths stop here, before any Markdown or shell is parsed.
        if not (is_explicit or self._may_be_own(path)) or is_stand_in(path):
            return []
        references = without_link_text(self._skill.document, references)
        first = references[:_MOST_MENTIONS_READ]
        mentions = [PathMention(self._skill, found, self._fences) for found in first]
        if any(mention.role == "output" for mention in mentions):
            return []
        if not (sure := self._link(mentions) or self._plain_mention(mentions)):
            return []
        passed_over = [each.reference for each in mentions if each.role == "elsewhere"]
        return [sure, *(found for found in references if found not in (sure, *passed_over))]

    def _link(self, mentions: list[PathMention]) -> PathReference | None:
        links = (mention.reference for mention in mentions if mention.role == "linked")
        return next(filter(self._is_file_link, links), None)

    def _is_file_link(self, link: PathReference) -> bool:
        """Not `[text](url)` or a web address that lacks its scheme."""
        top, slash, _ = link.path.partition("/")
        is_path = (
            posixpath.splitext(link.path)[1][1:2].isalpha()
            or top in STANDARD_FOLDERS
            or (slash and self._bundle.find(top))
            or link.span.of(self._skill.document.text).startswith("./")
        )
        return bool(is_path) and not re.match(_HOST, link.path)

    def _plain_mention(self, mentions: list[PathMention]) -> PathReference | None:
        if not mentions:
            return None
        path = mentions[0].reference.path
        if path.endswith(RUNTIME_DATA) or path in self._paths_from_subfolders:
            return None
        if prefixed := next((each for each in mentions if each.role == "prefixed"), None):
            return prefixed.reference
        roles = self._convincing_roles(path, mentions)
        sure = next((each.reference for each in mentions if each.role in roles), None)
        return sure if sure and not self._skill.project_has(path) else None

    def _may_be_own(self, path: str) -> bool:
        top, slash, _ = path.partition("/")
        if not slash or top.startswith("."):
            return False
        return top in (*STANDARD_FOLDERS, *USUAL_FOLDERS) or bool(self._bundle.find(top))

    def _convincing_roles(self, path: str, mentions: list[PathMention]) -> frozenset[Role]:
        top = path.partition("/")[0]
        if not self._may_be_own(path):
            return _NONE
        if self._bundle.find(top):
            return self._roles_within_own_folder(path)
        if self._teaches_skills:
            return _NONE
        if top.startswith("reference"):  # projects seldom have such a folder
            return _ANY
        if any(mention.role == "elsewhere" for mention in mentions):
            return _NONE
        if top in USUAL_FOLDERS:
            return frozenset({"read"})
        return _NONE if self._works_elsewhere else _USED

    def _roles_within_own_folder(self, path: str) -> frozenset[Role]:
        top = path.partition("/")[0]
        if self._teaches_skills:
            return self._roles_in_guide(top)
        if top in STANDARD_FOLDERS:
            return _ANY
        has_its_kind = _kind(path) in self._kinds
        if top in _PROJECT_FOLDERS:
            return _USED if has_its_kind else _NONE
        return _ANY if has_its_kind else _USED

    def _roles_in_guide(self, top: str) -> frozenset[Role]:
        """A guide means its own files where nearly all that it names in a folder are there."""
        named = {
            each.path for each in self._skill.own_references if each.path.startswith(f"{top}/")
        }
        real = sum(1 for path in named if self._bundle.find(path))
        if real >= _REAL_PER_MISSING * (len(named) - real):
            return _ANY
        return frozenset({"run", "read"} if real else {"run"})

    @cached_property
    def _fences(self) -> Pairing:
        return pair_fences(self._skill.document)

    @cached_property
    def _teaches_skills(self) -> bool:
        """A guide to writing skills is full of the paths of imagined ones."""
        skill = self._skill
        is_topic = re.search(r"(?i)\bskills\b|\b(?:a|new) skill\b", skill.summary.pitch)
        return bool(is_topic) and skill.document.text.count("SKILL.md") >= _MENTIONS_IN_A_GUIDE

    @cached_property
    def _works_elsewhere(self) -> bool:
        return bool(re.search(_WORKS_ELSEWHERE, self._skill.document.text))

    @cached_property
    def _kinds(self) -> set[tuple[str, str]]:
        return {_kind(composed(file)) for file in self._bundle.files}

    @cached_property
    def _paths_from_subfolders(self) -> set[str]:
        """Bundled files as seen from a subfolder, which the text may have moved to."""
        files = map(composed, self._bundle.files)
        return {file.partition("/")[2] for file in files if file.count("/") > 1}


def is_stand_in(path: str) -> bool:
    return any(re.search(sign, path) for sign in (_PATTERN_SIGNS, _NUMBER_STAND_IN, _NAME_STAND_IN))


def _kind(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1]
