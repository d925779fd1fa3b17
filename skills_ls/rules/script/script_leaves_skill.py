import os
import re
from collections.abc import Iterator

from skills_ls.assistants import PROJECT_ROOTS
from skills_ls.index.checked import CheckedFile
from skills_ls.index.plugins import publications
from skills_ls.rules.bundle.paths import shown_path
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.script.reading import is_own_script, own_python
from skills_ls.syntax.scripts.search_path import added_folders
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_on_drive_of, is_within, relative

_JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts")
_JAVASCRIPT_IMPORT = re.compile(
    r"""(?m)^(?:import |export |\} |(?:const|let|var) )(?!type )[^\r\n"']{0,200}?"""
    r"""(?:from |require\()["'](\.\./[^"'\r\n]+)["']"""
)


def check(file: CheckedFile) -> Iterator[Finding]:
    if (skill := file.resolver.skill) is None:
        return
    for span, target in (*_python_imports(file), *_javascript_imports(file)):
        if not is_within(target, skill) and not _travels_along(file, skill, target):
            place = shown_path(relative(target, skill))
            yield Finding(span, f"This imports {place}, which is not installed with the skill")


def _python_imports(file: CheckedFile) -> Iterator[tuple[Span, str]]:
    """Those that only a folder added to `sys.path` provides."""
    if "sys.path" not in file.document.text or not (script := own_python(file)):
        return
    added = filter(None, added_folders(script, file.path))
    folders = [os.path.dirname(file.path), *(f for f in added if is_on_drive_of(f, file.path))]
    reported = set()
    for span, module, is_optional in script.imports:
        paths = (os.path.join(each, name) for each in folders for name in (module, f"{module}.py"))
        target = None if is_optional else next(filter(file.lookups.exists, paths), None)
        if target and target not in reported:
            reported.add(target)
            yield span, target


def _javascript_imports(file: CheckedFile) -> Iterator[tuple[Span, str]]:
    if is_own_script(file, *_JAVASCRIPT) and "../" in file.document.text:
        for found in _JAVASCRIPT_IMPORT.finditer(file.document.text):
            target = os.path.normpath(os.path.join(os.path.dirname(file.path), found[1]))
            yield Span(*found.span(1)), target


def _travels_along(file: CheckedFile, skill: str, target: str) -> bool:
    """A plugin is installed whole, and a project's own skill stays in its project."""
    slashed = skill.replace(os.sep, "/")
    if any(f"/{root}/" in slashed for root in PROJECT_ROOTS):
        return True
    publishers = publications(file.plugins, skill).values()
    return any(is_within(target, each.plugin.root) for each in publishers)


def _importing(path: str) -> Example:
    script = f'import {{ fill }} from "{path}";\n'
    files = {"skills/pdf/SKILL.md": pdf_skill() + "Run `node scripts/fill.mjs`.\n"}
    return Example(script, files, path="skills/pdf/scripts/fill.mjs")


RULE = Rule(
    id="script-leaves-skill",
    severity="warning",
    doc="""A bundled script imports code from outside the skill's folder.

It works in the author's repository. An installer or an archive takes only the skill's folder, and
then the import fails. Checked are Python modules that are reached through `sys.path`, and relative
imports in JavaScript. A plugin's skill may import from its plugin, and a project's own skill from
its project.""",
    check=check,
    bad=_importing("../../../lib/forms.mjs"),
    good=_importing("../lib/forms.mjs"),
    reads=("bundled",),
)
