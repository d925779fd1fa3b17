"""The folders that `skills-ls trust` has recorded: `{"version": 1, "folders": [...]}`."""

import json
import os

from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text, write_atomically

FORMAT_VERSION = 1


class TrustListError(Exception):
    """The list cannot be read. It is then never written either, so nothing in it is lost."""


def read_trusted(environment: Environment) -> list[str]:
    path = _list_path(environment)
    try:
        stored = json.loads(read_text(path))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, RecursionError) as error:
        raise TrustListError(f"{path} cannot be read ({explain(error)})") from error
    match stored:
        case {"version": version} if version != FORMAT_VERSION:
            raise TrustListError(f"{path} is from another release of skills-ls")
        case {"version": _, "folders": [*folders]} if all(isinstance(f, str) for f in folders):
            return [folder for folder in folders if os.path.isabs(folder)]
    raise TrustListError(f"{path} is not a list of trusted folders")


def set_trusted(environment: Environment, folder: str, trusted: bool) -> bool:
    """Record or revoke trust in a real path, and say whether that changed the list."""
    from filelock import FileLock  # 17 ms of every start, though few write the list

    path = _list_path(environment)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with FileLock(f"{path}.lock", timeout=30):
        before = set(read_trusted(environment))
        after = before | {folder} if trusted else before - {folder}
        if after != before:
            stored = {"version": FORMAT_VERSION, "folders": sorted(after)}
            write_atomically(path, f"{json.dumps(stored, indent=2)}\n".encode())
    return after != before


def _list_path(environment: Environment) -> str:
    return os.path.join(environment.config_folder, "trusted.json")
