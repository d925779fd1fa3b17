"""The real loaders' answers, kept so that the ordinary tests need no loader."""

import json
from pathlib import Path

from tests.oracle.contents import Case

RECORDED = Path(__file__).parent / "recorded"
CORPUS_SKILLS = 1028


def read(assistant):
    return json.loads((RECORDED / f"{assistant}.json").read_bytes())


def write(assistant, record):
    """A line for each part, which keeps the file short and its figures easy to compare."""
    parts = (f'"{key}": {json.dumps(part, ensure_ascii=False)}' for key, part in record.items())
    text = "{\n" + ",\n".join(sorted(parts, key=len)) + "\n}\n"
    (RECORDED / f"{assistant}.json").write_bytes(text.encode())


def sample():
    """Generated files whose text is stored, so that the generator is free to change."""
    rows = map(json.loads, (RECORDED / "sample.jsonl").read_bytes().splitlines())
    return [Case(folder, text.encode()) for folder, text in rows]
