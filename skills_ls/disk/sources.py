"""Finds the synced copies of `sources`. It only reads; `fetching` writes.

Each source has a folder in `<data folder>/sources`. That holds its copies, which never change, and
`current.json`, which names the one in use: `{"version": 1, "source", "revision", "copy"}`.
Once `skills-ls link` has linked one of its skills, the link `current` there leads to that copy too.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skills_ls.config.settings import GitSource, Source
from skills_ls.disk.credentials import without_credentials, without_login
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text
from skills_ls.disk.links import is_folder_link, make_link, remove_link
from skills_ls.index.placement import Root
from skills_ls.index.summary import fingerprint
from skills_ls.text.paths import relative

FORMAT_VERSION = 1
RECORD_FILE = "current.json"
CURRENT_LINK = "current"

_COPY = re.compile(r"[0-9a-f]+/(?!\.)[\w.-]+")


class Record(NamedTuple):
    revision: str
    """The commit, or `sha256:` and the archive's hash."""
    copy: str
    """`<id>/<name>`, below the source's folder."""


class SourceError(Exception):
    """The message is a clause, and holds no credentials."""


def source_roots(
    sources: Iterable[Source], environment: Environment, problems: list[str]
) -> Iterator[Root]:
    for source in sources:
        folder = folder_of(source, environment)
        try:
            if record := read_record(folder):
                yield Root(path_of(record, folder), "extra")
            else:
                problems.append(f"{describe(source)} is not synced yet; run `skills-ls sync`")
        except SourceError as error:
            problems.append(f"{describe(source)}: {error}")


def read_record(folder: str) -> Record | None:
    """None where a sync would mend things. Raises SourceError where it must not try."""
    path = os.path.join(folder, RECORD_FILE)
    try:
        stored = json.loads(read_text(path))
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return None
    except OSError as error:
        raise SourceError(f"{path} cannot be read ({explain(error)})") from error
    match stored:
        case {"version": version} if version != FORMAT_VERSION:
            raise SourceError(f"{path} is from another release of skills-ls")
        case {"revision": str(revision), "copy": str(copy)} if _COPY.fullmatch(copy):
            record = Record(revision, copy)
            return record if os.path.isdir(path_of(record, folder)) else None
    return None


def folder_of(source: Source, environment: Environment) -> str:
    """The same whoever logs in, so that a new token keeps the copy."""
    if isinstance(source, GitSource):
        identity = ["git", without_login(source.git), source.ref, source.path]
    else:
        identity = ["archive", source.archive, source.path]
    key = fingerprint(json.dumps(identity).encode())[:16]
    return os.path.join(environment.data_folder, "sources", key)


def path_of(record: Record, folder: str) -> str:
    return os.path.join(folder, *record.copy.split("/"))


def lasting_path(path: str, folder: str) -> str:
    """A path in the source's copy, as it will still be after the next sync."""
    _, *below = relative(path, folder).split("/")
    return os.path.join(folder, CURRENT_LINK, *below)


def address(source: Source) -> str:
    return without_credentials(source.git) if isinstance(source, GitSource) else source.archive


def describe(source: Source) -> str:
    ref = source.ref if isinstance(source, GitSource) else None
    details = ", ".join(filter(None, (ref, source.path and f"{source.path}/")))
    return f"{address(source)} ({details})" if details else address(source)


def keep_current(folder: str) -> None:
    """Lead the source's link `current` to the copy in use. Raises OSError."""
    if not (record := read_record(folder)):
        return
    link, copy = os.path.join(folder, CURRENT_LINK), os.path.join(folder, copy_id(record))
    if os.path.realpath(link) == os.path.realpath(copy):
        return
    make_link(new := f"{link}.{os.urandom(4).hex()}", copy, folder)
    if os.name == "nt" and is_folder_link(link):  # which replaces no link to a folder
        remove_link(link)
    os.replace(new, link)


def copy_id(record: Record) -> str:
    return record.copy.partition("/")[0]
