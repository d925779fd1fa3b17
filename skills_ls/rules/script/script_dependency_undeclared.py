import json
import os
import re
from collections.abc import Iterator

from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import with_script
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.script.reading import own_python
from skills_ls.spec.python_packages import PACKAGE_OF_MODULE, STANDARD_MODULES
from skills_ls.syntax.scripts.python import PythonScript
from skills_ls.syntax.scripts.search_path import added_folders
from skills_ls.text.edits import Fix, Span, insert
from skills_ls.text.lines import next_line_start
from skills_ls.text.paths import is_within
from skills_ls.text.words import series

_DECLARING = re.compile(
    r"(?i)(?:.*/)?(?:[^/]*requirements[^/]*|pyproject[^/]*|setup\.\w+|Pipfile|environment\.ya?ml"
    r"|(?:install|bootstrap)[^/]*|[^/]*\.md)"
)
_DECLARING_WORDS = ("install", "require", "dependenc")
_AROUND_A_SKILL = ("requirements.txt", "pyproject.toml")
_METADATA = "# /// script"
_MOST_FILES = 50


def check(file: CheckedFile) -> Iterator[Finding]:
    script, bundle = own_python(file), file.resolver.bundle
    if not (script and bundle) or _METADATA in script.text:
        return
    needed: dict[str, Span] = {}
    for span, module, is_optional in script.imports:
        if not (is_optional or module in STANDARD_MODULES or _is_local(file, bundle, module)):
            needed.setdefault(module, span)
    if not needed:
        return
    added = added_folders(script, file.path)
    if not all(folder and is_within(folder, bundle.directory) for folder in added):
        return  # any of them may come from there
    missing = list(needed)
    for text in _declarations(file, bundle):
        words = text.lower().replace("_", "-")
        if not (missing := [each for each in missing if _package(each) not in words]):
            return
    names = series([shown(_package(module)) for module in missing])
    message = f"Nothing in the skill declares or mentions {names}, which this script needs"
    yield Finding(needed[missing[0]], message, (_declare(file, script, list(needed)),))


def _package(module: str) -> str:
    return PACKAGE_OF_MODULE.get(module, module).lower().replace("_", "-")


def _is_local(file: CheckedFile, bundle: Bundle, module: str) -> bool:
    names = (module, f"{module}.py")
    if module == os.path.basename(bundle.directory) or not bundle.complete:
        return True
    if any(path.rpartition("/")[2] in names for path in (*bundle.files, *bundle.folders)):
        return True
    return any(file.resolver.find("project", name) for name in names)


def _declarations(file: CheckedFile, bundle: Bundle) -> Iterator[str]:
    """Each text in which a package may be named."""
    lines = file.document.text.lower().splitlines()
    yield "\n".join(line for line in lines if any(word in line for word in _DECLARING_WORDS))
    own = [bundle.absolute(path) for path in bundle.files if _DECLARING.fullmatch(path)]
    own.sort(key=lambda path: path.endswith(".md"))
    folders = filter(None, (file.resolver.plugin, *file.resolver.projects))
    around = [os.path.join(folder, name) for folder in folders for name in _AROUND_A_SKILL]
    for path in filter(None, (file.owner, *around, *own[:_MOST_FILES])):
        yield file.lookups.text(path) or ""


def _declare(file: CheckedFile, script: PythonScript, modules: list[str]) -> Fix:
    """As PEP 723 has it, below a `#!` line and one that names the encoding."""
    start = script.lines.span(0).start
    while re.match(r"#!|#.*coding[:=]", script.lines.span_at(start).of(script.text)):
        start = next_line_start(script.text, start)
    packages = json.dumps(sorted(set(map(_package, modules))), ensure_ascii=False)
    block = file.document.newline.join([_METADATA, f"# dependencies = {packages}", "# ///", ""])
    return Fix("Declare the packages as inline script metadata", (insert(start, block),))


RULE = Rule(
    id="script-dependency-undeclared",
    severity="info",
    doc="""A bundled Python script imports a package that nothing declares or mentions.

On another machine it ends with `ModuleNotFoundError`, and the model has to guess what to install.
Name the package in `compatibility`, in the body or in a `requirements.txt`, or declare it as
[inline script metadata](https://peps.python.org/pep-0723/), which `uv run` installs. The fix
guesses most packages' names from their modules, so check them. An import in a `try`
or under an `if` is left alone.""",
    check=check,
    bad=with_script("import pypdf\n"),
    good=with_script("import pypdf\n", "Install pypdf, and run `python scripts/fill.py`."),
    fix="Adds inline script metadata",
    reads=("bundled",),
)
