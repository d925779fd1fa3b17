"""Tells a path that clearly means a bundled file from an example, an output or a project's file."""

import posixpath
import re
from functools import cached_property

from skills_ls.index.subject import Subject
from skills_ls.rules.body.fences import Pairing, pair_fences
from skills_ls.rules.bundle.context import SHELLS, Context, context_of, lines_above
from skills_ls.syntax.references import PathReference
from skills_ls.text.words import composed

STANDARD_FOLDERS = ("scripts", "references", "reference", "assets")

# A project is as likely to have these as a skill is.
_PROJECT_FOLDERS = frozenset(
    {"src", "lib", "app", "docs", "test", "tests", "config", "data", "output", "public", "agents"}
)
_RUNTIME_DATA = (".log", ".jsonl", ".db", ".sqlite", ".lock", ".pid", ".tmp", ".bak", ".env")
_MENTIONS_IN_A_GUIDE = 5
_PLAIN_BLOCKS = SHELLS | {"", "text", "txt", "powershell", "pwsh", "bat", "cmd"}
_MOST_MENTIONS_READ = 20

_STAND_IN = (
    r"[{}<>$*\[\]|…]|\.\.\.|XX|YYYY|NN|[a-z_-]N\.|(?i:path[-_/]to|(?:^|/)(?:(?:your|my|some)[-_]"
    r"|(?:foo|bar|baz|xxx|name|file[-_]?name|(?:script|skill|topic)[-_]name)\.))"
)
_HOST = r"www\.|[\w.@-]+\.(?:com|org|net|io|dev|ai|kr)(?:/|$)"
_POINTER = r"(?i)(?:\b(?:see|read|load|open|consult|refer to|copy|use)\b|参[考见])[^.|]{0,30}\Z"
_RUNNER = (
    r"(?i)(?:\b(?:python[\d.]*|node|bash|sh|zsh|ruby|perl|bun|tsx|pwsh|source|run|execute|call)"
    r"(?: +-[\w-]+| +the(?: \w+)?| +script)*:?|运行|执行)[ `\"'*]*\Z"
)
_KOREAN_USE = r"\W{0,3}(?:파일|스크립트)?(?:[을를로]|으로)? ?(?:실행|참고|참조|읽|사용)"
_OPTIONAL = (
    r"(?i)\bif (?:it |one |they )?(?:exists?|present|available)\b|\bif\b.*\bexists\b|\boptional\b"
    r"|있으면|있다면"
)
_WORKS_ELSEWHERE = (
    r"\b(?:[Ff]rom|[Ii]n|[Aa]t|to) (?:inside )?(?:the|that|your) "
    r"(?:(?:repo|repository|project|workspace)(?:'s)? root|root of|clone)"
    r"|git clone |(?:저장소|프로젝트) 루트"
)


class Claims:
    """Lives for one run of a rule, and finds out what it needs of the whole body only once."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._document = subject.document

    def first(self, references: list[PathReference]) -> PathReference | None:
        """Of the mentions of one path, the first that says the skill bundles it."""
        path = references[0].path
        references = references[:_MOST_MENTIONS_READ]
        certain = [found for found in references if found.is_link or found.based]
        if not (certain or self._is_in_skill_folder(path)) or re.search(_STAND_IN, path):
            return None
        for found in certain:
            if found.is_link and self._is_file_link(found):
                return found
        if path.endswith(_RUNTIME_DATA) or path in self._tails:
            return None
        contexts = [context_of(self._document, found.span) for found in references]
        if any(context.is_output for context in contexts):
            return None
        for found, context in zip(references, contexts, strict=True):
            if not found.is_link and self._is_claim(found, context):
                return found if found.based or not self._subject.project_has(path) else None
        return None

    def _is_in_skill_folder(self, path: str) -> bool:
        top, slash, _ = path.partition("/")
        if not slash or top in _PROJECT_FOLDERS or top.startswith("."):
            return False
        return top in STANDARD_FOLDERS or _kind(path) in self._kinds

    def _is_file_link(self, link: PathReference) -> bool:
        top, slash, _ = link.path.partition("/")
        is_path = (
            posixpath.splitext(link.path)[1][1:2].isalpha()
            or top in STANDARD_FOLDERS
            or (slash and self._subject.bundle.find(top))
            or link.span.of(self._document.text).startswith("./")
        )
        if not is_path or re.match(_HOST, link.path):
            return False
        return not self._fences.holds(link.span.start)

    def _is_claim(self, found: PathReference, context: Context) -> bool:
        before, after, language = context
        top = found.path.partition("/")[0]
        has_folder = self._subject.bundle.find(top)
        is_command = language in SHELLS and not before.strip(" \t$")
        is_run = top == "scripts" and (is_command or re.search(_RUNNER, before))
        if before.rfind("<!--") > before.rfind("-->"):
            return False
        if context.is_example and not (is_run and has_folder):
            return False
        is_spilled = language is None and self._fences.holds(found.span.start)
        if is_spilled or language in ("markdown", "md"):
            return False
        if found.based:
            return True
        if self._teaches_skills and not (is_run and has_folder):
            return False
        is_pointed_to = re.search(_POINTER, before) or re.match(_KOREAN_USE, after)
        if language is not None and language not in _PLAIN_BLOCKS and not is_pointed_to:
            return False
        if self._is_elsewhere(found, context):
            return False
        is_guide = top.startswith("reference")
        if has_folder or (is_guide and self._subject.bundle.files):
            return True
        # Without the folder, the path may well be the project's.
        if self._works_elsewhere:
            return False
        is_listed = re.fullmatch(r"\s*[-*+] [*`]*", before) and re.match(r"[*`]* ?[-—:]", after)
        return bool(is_guide or is_pointed_to or is_run or is_listed)

    def _is_elsewhere(self, found: PathReference, context: Context) -> bool:
        """In the user's project, in another skill, or still to be written."""
        before, after, language = context
        above = lines_above(self._document, found.span.start, 6)
        if language is not None:
            # A script that installs the skill lies outside it.
            is_outside = f"--skill {self._subject.name}" in after
            is_sample = re.match(r":\d", after) or re.search(r" --?\w[\w-]*[ =]\Z", before)
            if is_outside or (is_sample and not re.search(_RUNNER, before)):
                return True
            return _is_moved_or_spelt_out(before, after, above)
        wrapped = above[0] if above and not before.strip(" `*") else ""
        whole = context._replace(before=f"{wrapped} {before}")
        sentence = whole.sentence
        if whole.is_in_project or re.search(_OPTIONAL, whole.clause):
            return True
        if re.search(r"(?:(?<!skill)'s|\w:(?!\s)|\b[Aa]n? )[ `]*\Z", sentence):
            return True
        names = re.findall(r"[`*]([\w-]+)[`*]|([\w-]+) skill", f"{sentence} {after[:60]}")
        others = {quoted or plain for quoted, plain in names} - {self._subject.name}
        if any(map(self._subject.snapshot.named, others)):
            return True
        if not re.match(r"\s*[-*+] ", before):
            return False
        lead = next((line for line in above if line.strip() and line.lstrip()[0] not in "-+"), "")
        lead_in = Context(lead, "", None)
        is_made = lead_in.is_output or re.search(r"\b(?:Create|Generate|Write)\b", lead_in.sentence)
        return lead.rstrip("* ").endswith(":") and bool(is_made or lead_in.is_example)

    @cached_property
    def _fences(self) -> Pairing:
        return pair_fences(self._document)

    @cached_property
    def _teaches_skills(self) -> bool:
        """A guide to writing skills is full of the paths of imagined ones."""
        is_topic = re.search(r"(?i)\bskills\b|\b(?:a|new) skill\b", self._subject.summary.pitch)
        return bool(is_topic) and self._document.text.count("SKILL.md") >= _MENTIONS_IN_A_GUIDE

    @cached_property
    def _works_elsewhere(self) -> bool:
        return bool(re.search(_WORKS_ELSEWHERE, self._document.text))

    @cached_property
    def _kinds(self) -> set[tuple[str, str]]:
        return {_kind(composed(file)) for file in self._subject.bundle.files}

    @cached_property
    def _tails(self) -> set[str]:
        """Bundled files as seen from a subfolder, which the text may have moved to."""
        files = map(composed, self._subject.bundle.files)
        return {file.partition("/")[2] for file in files if file.count("/") > 1}


def _kind(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1]


def _is_moved_or_spelt_out(before: str, after: str, above: list[str]) -> bool:
    """Whether a code block changes folder first, or is the file's content under its name."""
    if before.strip() in ("#", "//") and not after.strip():
        return True
    for line in (before, *above):
        if line.lstrip().startswith(("```", "~~~")):
            break
        if folder := re.search(r"\bcd +(\S+)", line):
            return not re.search(r"(?i)skill|baseDir", folder[1])
    return False
