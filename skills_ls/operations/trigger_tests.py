"""The `triggerTests` operation: each skill's trigger tests, and where they stand."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from glob import escape, glob
from typing import Annotated, Any, TypedDict

from skills_ls.disk.bundles import list_bundle
from skills_ls.disk.files import read_document, read_text
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.operations.request import About, Path, Request, existing
from skills_ls.syntax.compose import compose
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.trigger_tests import read_trigger_tests
from skills_ls.syntax.values import to_json
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import is_within, relative
from skills_ls.workspace.selection import skills_under
from skills_ls.workspace.state import Workspace


class TriggerCase(TypedDict):
    query: str
    shouldTrigger: bool
    path: str
    """From the skill's folder."""
    line: int


class SkillTests(TypedDict):
    name: str
    location: str
    cases: list[TriggerCase]
    problems: list[str]


class TriggerTestsResult(TypedDict):
    skills: list[SkillTests]


@dataclass(frozen=True)
class TriggerTests(Request[TriggerTestsResult]):
    """The trigger tests of the skills at `location`, or in the workspace. None is run."""

    location: Annotated[Path | None, About("a skill, or a folder of them", "PATH")] = None

    needs_library = True

    def run(self, workspace: Workspace) -> TriggerTestsResult:
        snapshot = self.view(workspace.snapshot)
        paths = [existing(self.location)] if self.location else list(snapshot.plan.folders)
        files = sorted({file for found in skills_under(snapshot, paths).values() for file in found})
        return {"skills": [tests for _, tests in tests_of(snapshot, files)]}


def tests_of(snapshot: Snapshot, files: list[str]) -> Iterator[tuple[Skill, SkillTests]]:
    """Only the skills that have some."""
    for skill in filter(None, (snapshot.at(os.path.realpath(file)) for file in files)):
        location = well_formed(skill.placement.location)
        tests: SkillTests = {"name": skill.name, "location": location, "cases": [], "problems": []}
        _add_own(skill.placement.directory, tests)
        tests["cases"] += _of_plugin(skill)
        # A request that two files share is asked once.
        unique = {(case["query"], case["shouldTrigger"]): case for case in tests["cases"]}
        tests["cases"] = list(unique.values())
        if tests["cases"] or tests["problems"]:
            yield skill, tests


def _add_own(folder: str, tests: SkillTests) -> None:
    bundle = list_bundle(folder)
    inner_skills = tuple(f[: -len("SKILL.md")] for f in bundle.files if f.endswith("/SKILL.md"))
    for path in bundle.files:
        if not path.endswith(".json") or path in bundle.leaving or path.startswith(inner_skills):
            continue
        try:
            document = Document(read_text(os.path.join(folder, path)))
        except (OSError, UnicodeDecodeError):
            if "trigger" in path:
                tests["problems"].append(well_formed(f"{path}: It cannot be read as UTF-8 text"))
            continue
        cases, faults = read_trigger_tests(path, document.text) or ([], [])
        for query, should_trigger, span in cases:
            line = document.lines.line_of(span.start) + 1
            tests["cases"].append(_case(query, should_trigger, path, line))
        for span, message in faults:
            line = document.lines.line_of(span.start) + 1
            tests["problems"].append(well_formed(f"{path}:{line}: {message}"))


def _of_plugin(skill: Skill) -> Iterator[TriggerCase]:
    """The cases of `claude plugin eval` that have a grader on the use of this skill."""
    folder = skill.placement.directory
    plugin, skills = os.path.split(os.path.dirname(folder))
    if skills != "skills":
        return
    for case in sorted(glob(os.path.join(escape(plugin), "evals", "*", ""))):
        files = glob(os.path.join(escape(case), "graders", "*.md"))
        prompt, manifest = os.path.join(case, "prompt.md"), os.path.join(case, "case.yaml")
        if not all(is_within(os.path.realpath(f), plugin) for f in (*files, prompt, manifest)):
            continue
        settings, asked = _yaml(read_document(manifest).text), read_document(prompt)
        query, source = asked.body_span.of(asked.text).strip(), prompt
        line = asked.lines.line_of(asked.body_span.start) + 1
        match settings:
            case {"execution": {"prompt": str(written)}} if not query:
                query, source, line = written.strip(), manifest, 1
        headers = (read_document(file).frontmatter for file in sorted(files))
        graders = [_yaml(header.fences.content.of(header.source)) for header in headers if header]
        graders += settings["graders"] if isinstance(settings.get("graders"), list) else []
        is_alone = len(glob(os.path.join(escape(plugin), "skills", "*", "SKILL.md"))) == 1
        for grader in graders if query else ():
            if (expected := _expectation(grader, skill.name, is_alone)) is not None:
                yield _case(query, expected, relative(source, folder), line)


def _expectation(grader: Any, name: str, is_alone: bool) -> bool | None:
    """None if it says nothing of this skill."""
    match grader:
        case {"type": "tool_used", "tool": "Skill"}:
            # The pattern is a stranger's, so it is searched for the name and never run.
            pattern = str(grader.get("input_match", "")).replace("\\-", "-")
            is_named = name.rpartition(":")[2] in re.findall(r"[\w-]+", pattern)
            if str(grader.get("max")) == "0":
                return False if is_named or not pattern else None
            is_meant = is_named or (is_alone and not pattern)
            return True if is_meant and str(grader.get("min", 1)) != "0" else None
    return None


def _yaml(text: str) -> dict[str, Any]:
    root = compose(text, 0)
    value = to_json(root) if isinstance(root, Mapping) else None
    return value if isinstance(value, dict) else {}


def _case(query: str, should_trigger: bool, path: str, line: int) -> TriggerCase:
    return {
        "query": well_formed(query),
        "shouldTrigger": should_trigger,
        "path": well_formed(path),
        "line": line,
    }
