"""Which bundled files are the skill's own scripts."""

from skills_ls.index.checked import CheckedFile
from skills_ls.syntax.scripts.python import PythonScript, read_python

_NOT_RUN = ("assets/", "references/", "reference/", "docs/", "resources/")


def is_own_script(file: CheckedFile, *suffixes: str) -> bool:
    """Not a sample, a tool's settings, or code that is there to be read or copied."""
    is_shown = file.is_sample or file.own_path.startswith(_NOT_RUN)
    is_a_tools = ".config." in file.own_path
    return file.path.endswith(suffixes) and not (is_shown or is_a_tools or file.document.fault)


def own_python(file: CheckedFile) -> PythonScript | None:
    return read_python(file.document.text) if is_own_script(file, ".py") else None
