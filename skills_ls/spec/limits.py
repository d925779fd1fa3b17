"""The specification's limits, and our own."""

SKILL_FILE = "SKILL.md"

NAME_LENGTH = 64
DESCRIPTION_LENGTH = 1024
COMPATIBILITY_LENGTH = 500

FILE_BYTES = 4 << 20
FRONTMATTER_BYTES = 64 << 10
FRONTMATTER_DEPTH = 64
FRONTMATTER_NODES = 10_000
MANIFEST_VALUES = 200_000
ROOT_DEPTH = 6
SCAN_FOLDERS = 200_000
BUNDLE_ENTRIES = 10_000
SCRIPT_CHARACTERS = 500_000
FINDINGS_PER_RULE = 100
LISTED_RESOURCES = 200
RESOURCE_BYTES = 16 << 20
ARCHIVE_BYTES = 512 << 20
ARCHIVE_ENTRIES = 50_000

# Version control, dependencies and tool caches.
NEVER_ENTERED = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj", ".bzr"),
        *("node_modules", "bower_components", ".pnpm-store", ".yarn"),
        *(".venv", "site-packages", "__pypackages__", "__pycache__", ".tox", ".nox"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache"),
    }
)
VIRTUAL_ENVIRONMENT_MARK = "pyvenv.cfg"
# Only these are skipped beside the mark. Else one empty file would hide a plugin from its reviewer.
VIRTUAL_ENVIRONMENT_FOLDERS = frozenset({"lib", "Lib", "lib64", "include", "Include", "share"})

HISTORY_COMMITS = 5000
"""How many of a repository's newest commits are searched for the paths that it has lost."""


def is_skill_file(name: str) -> bool:
    """Whether this file name is `SKILL.md` in any letter case."""
    return name.lower() == "skill.md"
