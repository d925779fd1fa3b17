"""How a report for a code host names a file."""

import os

from skills_ls.disk.repository import project_lineage
from skills_ls.text.paths import is_within, relative


def path_in_repository(path: str) -> str:
    """From the root of the current repository, which is how a code host finds a file."""
    top = project_lineage(os.getcwd())[-1]
    return relative(path, top) if is_within(path, top) else path
