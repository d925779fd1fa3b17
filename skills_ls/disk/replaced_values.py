"""The values that `disable` wrote over in an assistant's settings, kept for `enable` to put back.

`replaced.json` in the data folder is `{"version": 1, "files": {<settings file>: {<name>: value}}}`.
"""

import json
import os

from skills_ls.disk.environment import Environment
from skills_ls.disk.files import read_text, write_atomically

FORMAT_VERSION = 1


def replaced_value(environment: Environment, file: str, name: str) -> str | None:
    return _read(environment).get(file, {}).get(name)


def note_replaced(environment: Environment, file: str, name: str, value: str | None) -> None:
    """None forgets it. Raises OSError."""
    files = _read(environment)
    names = files.setdefault(file, {})
    if names.get(name) == value:
        return
    if value is None:
        del names[name]
    else:
        names[name] = value
    stored = {"version": FORMAT_VERSION, "files": {f: each for f, each in files.items() if each}}
    write_atomically(_path(environment), f"{json.dumps(stored, indent=2)}\n".encode())


def _read(environment: Environment) -> dict[str, dict[str, str]]:
    path = _path(environment)
    try:
        stored = json.loads(read_text(path))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": 1, "files": dict(files)} if all(map(_is_texts, files.values())):
            return files
    raise OSError(f"{path} is damaged, or is from another release of skills-ls")


def _is_texts(names: object) -> bool:
    return isinstance(names, dict) and all(isinstance(value, str) for value in names.values())


def _path(environment: Environment) -> str:
    return os.path.join(environment.data_folder, "replaced.json")
