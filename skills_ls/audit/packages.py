"""The packages that a command installs or runs."""

import re
from collections.abc import Iterator, Sequence

from skills_ls.audit.stand_ins import MARK

_INSTALL = (
    r"(?:pip[\d.]*|pipx|pipenv|uv pip|uv tool|conda|mamba|micromamba|npm|pnpm|bun|brew|port|cargo"
    r"|apt|apt-get|dnf|yum|zypper|snap|gem|go|winget|choco|scoop|expo|clawhub|clawdhub|dotnet tool"
    r"|gh extension|gemini extensions|(?:claude |copilot |openclaw |helm |/)plugins?) install"
    r"|(?:npm|pnpm|bun) i|(?:npm|pnpm|bun|yarn|yarn global|uv|poetry|pixi|apk|cargo) add|go get"
    r"|pacman -Syu?|pacman -S|composer require|dotnet add package|Install-Module"
)
_RUN = (
    r"npx|bunx|uvx|nextflow run|pipx run|uv tool run"
    r"|(?:pnpm|yarn) dlx|npm (?:exec|create)|docker (?:run|pull)"
)
_FROM_MANIFEST = {
    r"(?:npm|pnpm|yarn|bun) (?:install|i|ci)": "package.json",
    r"uv sync|poetry install": "pyproject.toml",
    r"bundle install": "Gemfile",
}
# Options whose value is no package.
_WITH_VALUE = frozenset(
    {"-c", "--channel", "-i", "--index-url", "--extra-index-url", "--index", "-f", "--find-links"}
    | {"-n", "--name", "--python", "--target", "-t", "--prefix", "--registry", "--features"}
    | {"--script", "--optional", "--extra", "--platform", "--scope", "-s", "--ref"}
    | {"--version", "--source", "--group", "--filter", "--tag", "--branch", "--only-binary"}
    | {"--profile", "--rev", "--root", "--bin", "--example", "--target-dir", "--rename", "--jobs"}
)
_WITH_VALUE_IN_DOCKER = frozenset(
    {"-e", "--env", "-v", "--volume", "-p", "-w", "-u", "--user", "--name", "--gpus", "--network"}
    | {"--env-file", "--platform", "--entrypoint", "--mount", "--shm-size", "--runtime", "-m"}
)
_NAME = r"(?:git\+|github:|https?://)\S+|@?[A-Za-z0-9][\w./+-]*"
_NO_NAME = r"[\d.]+|package(?:[-_]?name)?|pkg|and|or|the|to|in|for|with|is|if|it|a"

_ADDS_SKILL = rf"(?:^| )skills(?:@\S+)? add (?:-\S+ )*(?!{MARK}(?: |$))([\w@][\w./:@-]+)"
_WITH = r" --with[ =](\S+)"

PACKAGE_PATTERNS = (_INSTALL, _RUN, _ADDS_SKILL, _WITH, *_FROM_MANIFEST)
"""A command that names a package matches one of these."""
COMMAND_START = rf"(?:{_INSTALL}|{_RUN})(?= )"


def packages_of(words: Sequence[str]) -> Iterator[str]:
    line = " ".join(word.replace(" ", "_") for word in words)
    line = re.sub(
        r"^(?:python[\d.]*|py) -m |(?<=^apt-get )(?:-\w+ )+|(?<=^apt )(?:-\w+ )+", "", line
    )
    if install := re.match(rf"(?:{_INSTALL})(?= |$)", line):
        if operands := list(_operands(line[install.end() :].split(), _WITH_VALUE)):
            yield from filter(None, map(_name, operands))
            return
    elif run := re.match(rf"(?:{_RUN})(?= )", line):
        with_value = _WITH_VALUE_IN_DOCKER if words[0] == "docker" else _WITH_VALUE
        operands = list(_operands(line[run.end() :].split(), with_value))
        if operands and (name := _name(operands[0])):
            yield name
            if operands[1:2] == ["install"]:  # what it runs may be an installer too
                yield from packages_of([name, *operands[1:]])
    if skill := re.search(_ADDS_SKILL, line):
        yield skill[1]
    if words[0] in ("uv", "uvx"):
        for listed in re.findall(_WITH, line):
            yield from filter(None, map(_name, listed.split(",")))
    for command, manifest in _FROM_MANIFEST.items():
        if re.match(rf"(?:{command})(?= |$)", line):
            yield f"(those in {manifest})"


def _operands(words: list[str], with_value: frozenset[str]) -> Iterator[str]:
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before not in with_value:
            yield word


def _name(operand: str) -> str | None:
    """Without its version or extras. None for a stand-in or a variable."""
    if re.match(r"\.(?:$|\[)", operand):
        return "(the project in the current folder)"
    found = re.match(_NAME, operand)
    if not found or re.fullmatch(_NO_NAME, name := found[0].rstrip(".")):
        return None
    return f"(those in {name})" if name.endswith(".txt") else name
